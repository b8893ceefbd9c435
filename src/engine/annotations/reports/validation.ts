import { TendError } from '../../../base/errors.ts';
import { firstConflictLine } from '../../../base/git/conflict-markers.ts';
import { own } from '../../../base/json.ts';
import { plural } from '../../../base/text.ts';
import { typeOfId } from '../../graph/ids.ts';
import { invalidEntries } from '../check.ts';
import { certainInconsistencies } from '../editing/consistency.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { queueOf } from '../freshness/queue.ts';
import { missingChangesWarning } from '../merge/outcomes.ts';
import { listReviews } from '../review/list.ts';
import type { WorkingStore } from '../working-store.ts';
import { countBy } from './page.ts';
import { queueCounts, queueInScope, summaryOfItem } from './queue.ts';

const SAMPLE = 10;
const MAX_CONSUMER_RISKS = 3;

export interface NextAction {
  tool?: string;
  args?: object;
  reason: string;
}

export interface MergeStatus {
  filePath: string | undefined;
  file: { exists: boolean; parseOk: boolean; hasConflictMarkers: boolean; annotationCount?: number; error?: string };
  indexUnmerged?: boolean;
  reviews?: number;
  nextActions: NextAction[];
}

/** Returns the result of `get_annotation_merge_status`. It takes the error if the store could not be read. */
export function mergeStatus(working: WorkingStore | TendError): MergeStatus {
  if (working instanceof TendError) {
    const file = {
      exists: true,
      parseOk: false,
      hasConflictMarkers: Boolean(working.rule?.endsWith('conflict-markers')),
      error: working.message,
    };
    return {
      filePath: working.place?.file,
      file,
      nextActions: [{ reason: `A person has to repair the store. ${working.message}` }],
    };
  }
  const { path, text, store, unwritten, isUnmerged } = working;
  const hasConflictMarkers = firstConflictLine(text ?? '') !== undefined;
  const [invalid] = invalidEntries(working);
  const error = hasConflictMarkers
    ? `${path} holds conflict markers.`
    : invalid && `${invalid.id}: ${invalid.problem}.`;
  const reviews = listReviews(working);
  const marked = [...new Set(reviews.map(({ nodeId }) => nodeId))];
  const missing = isUnmerged && missingChangesWarning(working);
  const nextActions: NextAction[] = unwritten
    ? [
        {
          tool: 'merge_annotations',
          args: {},
          reason: 'The store is in conflict. Resolve the conflicts in the code first, then merge the store.',
        },
      ]
    : [
        ...(missing
          ? [{ reason: `${missing}. A person can merge both sides with \`tend annotations merge --from-index\`.` }]
          : []),
        ...(isUnmerged ? [{ reason: `Git still lists the store as unmerged: git add ${path}` }] : []),
        ...(invalid ? [{ reason: `Correct the invalid entry ${error}` }] : []),
        ...marked.slice(0, SAMPLE).map((nodeId) => ({
          tool: 'inspect_node',
          args: { nodeId },
          reason: 'Read both sides, then write each marked field.',
        })),
      ];
  const annotationCount = hasConflictMarkers ? undefined : store.entries.size;
  const file = { exists: text !== undefined, parseOk: !error, hasConflictMarkers, annotationCount, error };
  return { filePath: path, file, indexUnmerged: isUnmerged || undefined, reviews: reviews.length, nextActions };
}

function consumerScopeDensity(catalog: Catalog): object {
  const counts = [...catalog.statuses.values()].map(({ id, entry }) => {
    const risks = Array.isArray(entry?.annotation.risks) ? entry.annotation.risks : [];
    return { id, all: risks.length, consumer: risks.filter((risk) => own(risk, 'scope') === 'consumer').length };
  });
  const sum = (key: 'all' | 'consumer'): number => counts.reduce((total, count) => total + count[key], 0);
  const denseNodes = counts.filter(({ consumer }) => consumer > MAX_CONSUMER_RISKS).map(({ id }) => id);
  const isDense = denseNodes.length > 0 || sum('consumer') > sum('all') / 2;
  return { consumerRisks: sum('consumer'), totalRisks: sum('all'), denseNodes: denseNodes.slice(0, SAMPLE), isDense };
}

export interface Validation {
  status: 'clean' | 'needs-review';
  counts: Record<string, number>;
  [key: string]: unknown;
}

/** Returns the result of `validate_annotations`. Unlike in repovine, a scope never hides a conflict or a review. */
export function validation(catalog: Catalog | TendError, scopes: string[] = [], limit = SAMPLE): Validation {
  if (catalog instanceof TendError) {
    const status = mergeStatus(catalog);
    return {
      status: 'needs-review',
      mergeStatus: status,
      counts: { annotations: 0, mergeReview: 0 },
      nextActions: status.nextActions,
    };
  }
  const { working } = catalog;
  const status = mergeStatus(working);
  const queue = queueOf(catalog);
  const scoped = queueInScope(catalog, scopes);
  const orphans = catalog.where('orphan');
  const counts = {
    annotations: working.store.entries.size,
    orphaned: orphans.length,
    ...queueCounts(queue),
    mergeReview: new Set(listReviews(working).map(({ nodeId }) => nodeId)).size,
    inconsistent: [...catalog.statuses.values()].filter(
      (nodeStatus) => certainInconsistencies(catalog, nodeStatus).length > 0,
    ).length,
  };
  const isSound = status.file.parseOk && !working.unwritten && counts.mergeReview === 0;
  const isCurrent = scopes.length > 0 ? scoped.length === 0 : counts.orphaned + counts.stale === 0;
  const toView = (view: string, reason: string): NextAction => ({
    tool: 'get_annotation_status',
    args: { view },
    reason,
  });
  return {
    status: isSound && isCurrent ? 'clean' : 'needs-review',
    mergeStatus: status,
    counts,
    consumerScopeDensity: consumerScopeDensity(catalog),
    carrierLinkGaps: [],
    riskScopeCandidates: [],
    needsWork: queue.length,
    ...(scopes.length > 0 && { scope: scopes, needsWorkInScope: scoped.length, scopedClean: scoped.length === 0 }),
    orphanedByType: orphans.length > 0 ? countBy(orphans, ({ id }) => typeOfId(id)) : undefined,
    queueSample: scoped.slice(0, limit).map(summaryOfItem),
    nextActions: [
      ...status.nextActions,
      ...(orphans.length > 0
        ? [
            toView(
              'orphans',
              `${plural(orphans.length, 'annotation has', 'annotations have')} no file. refresh_context follows renames.`,
            ),
          ]
        : []),
      ...(scoped.length > 0 ? [toView('queue', `${plural(scoped.length, 'node needs', 'nodes need')} work.`)] : []),
    ],
  };
}
