import { shortName } from '../../graph/ids.ts';
import { moduleKindOf, recommendedFields } from '../editing/quality.ts';
import { annotationOf } from '../editing/write.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { isInScope } from '../freshness/find.ts';
import { explainStatus, type QueueItem, queueOf, type StaleKind } from '../freshness/queue.ts';
import { countBy, type Paging, pageOf } from './page.ts';

const TOP_EXPORTS = 10;
const HINT =
  'Inspect each item, then write its annotation. Written items leave the queue, so ask again from offset 0. A content-stale annotation ' +
  'turns fresh only when all of its storedFields are submitted; for a propagation-stale one that still holds, refreshImportBaseline is enough.';

export interface QueueQuery extends Paging {
  scope?: string;
  staleKind?: StaleKind;
}

export interface QueueCounts {
  stale: number;
  unannotated: number;
  staleContent: number;
  stalePropagation: number;
}

export function queueCounts(items: QueueItem[]): QueueCounts {
  const { content = 0, propagation = 0, unknown = 0 } = countBy(items, ({ staleKind }) => staleKind);
  return { stale: content + propagation, unannotated: unknown, staleContent: content, stalePropagation: propagation };
}

export function queueInScope(catalog: Catalog, scopes: string[]): QueueItem[] {
  return queueOf(catalog).filter(
    ({ nodeStatus: status }) => scopes.length === 0 || scopes.some((scope) => isInScope(catalog, status, scope)),
  );
}

export interface ItemSummary {
  nodeId: string;
  status: string;
  staleKind: StaleKind | undefined;
  moduleKind: string;
  reason: string;
}

export function summaryOfItem({ nodeStatus: status, staleKind }: QueueItem): ItemSummary {
  return {
    nodeId: status.id,
    status: status.state,
    staleKind,
    moduleKind: moduleKindOf(status),
    reason: explainStatus(status),
  };
}

function describeItem({ graph, domains }: Catalog, item: QueueItem): ItemSummary & object {
  const { nodeStatus: status, staleKind, priority, depth, phase } = item;
  const { id, node, file, entry, triggers } = status;
  const exports = node ? graph.exportsOf(node) : [];
  const context = {
    exportCount: exports.length,
    topExports: exports.slice(0, TOP_EXPORTS).map(({ name, kind, signature }) => ({ name, kind, signature })),
    downstreamCount: node?.importers.length ?? 0,
    totalLines: node?.lines ?? 0,
    dependencyDepth: depth,
    annotationPhase: phase,
    upstreamTriggers: triggers.length > 0 ? triggers.map((imported) => imported.id) : undefined,
    staleKind,
  };
  const storedFields = entry && Object.keys(annotationOf(status));
  const details = {
    label: shortName(id),
    file,
    domains: domains.list.flatMap(({ name, members }) => (node && members.has(node) ? name : [])),
    priority,
    recommendedFields: recommendedFields(status),
    storedFields,
    context,
  };
  return { ...summaryOfItem(item), ...details };
}

export interface QueueReport {
  needsWork: number;
  totalRemaining: number;
  nextOffset: number | undefined;
  items: ItemSummary[];
  [key: string]: unknown;
}

export function queueReport(
  catalog: Catalog,
  query: QueueQuery,
  mode: 'queue' | 'derived-review' = 'queue',
): QueueReport {
  const all = queueInScope(catalog, query.scope === undefined ? [] : [query.scope]);
  const wanted = all.filter(({ staleKind }) => !query.staleKind || staleKind === query.staleKind);
  const { items, offset, truncation, nextOffset } = pageOf(wanted, query);
  return {
    returned: items.length,
    offset,
    mode,
    totalRemaining: wanted.length,
    needsWork: all.length,
    truncation,
    nextOffset,
    counts: queueCounts(all),
    byType: countBy(wanted, ({ phase }) => phase),
    hint: wanted.length > 0 ? HINT : 'Nothing here needs work.',
    items: items.map((item) => describeItem(catalog, item)),
  };
}
