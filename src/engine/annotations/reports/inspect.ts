import { own } from '../../../base/json.ts';
import { plural } from '../../../base/text.ts';
import { withinTime } from '../../../base/time-limit.ts';
import type { GraphNode } from '../../graph/graph.ts';
import { exportId, moduleOfExport, shortName, typeOfId } from '../../graph/ids.ts';
import { dependentsOf } from '../../graph/impact.ts';
import { sourceText } from '../../graph/sources.ts';
import { annotationOf } from '../editing/write.ts';
import type { Catalog, NodeStatus } from '../freshness/catalog.ts';
import { candidatesFor, findNode } from '../freshness/find.ts';
import { explainStatus } from '../freshness/queue.ts';
import { annotationReport } from './annotation.ts';
import { countedStatuses } from './coverage.ts';
import { pageOf } from './page.ts';

const BODY_LENGTH = 12_000;
const EXPORTS = 20;
const MAX_LINKS = 100;
const MAX_GREP_LINES = 200;
const MAX_GREP_LINE_LENGTH = 300;
const GREP_MS = 1000;
const HUB_IMPORTERS = 10;

export interface InspectQuery {
  includeBody?: boolean;
  bodyOffset?: number;
  bodyLimit?: number;
  grepBody?: string;
  exportOffset?: number;
  exportLimit?: number;
}

export interface Inspection {
  id: string;
  level: string;
  description: string;
  [key: string]: unknown;
}

/** Returns the matching lines, each with the line before and after it. The pattern runs under a time limit. */
function grep(lines: string[], source: string): object {
  let pattern: RegExp;
  try {
    pattern = new RegExp(source);
  } catch (error) {
    return { grepError: String(error) };
  }
  const hits = withinTime(GREP_MS, () => lines.map((line) => pattern.test(line)))?.value;
  if (!hits) return { grepError: `The pattern took more than ${GREP_MS} ms.` };
  const rows = lines.flatMap((text, at) =>
    hits[at - 1] || hits[at] || hits[at + 1]
      ? { line: at + 1, text: text.slice(0, MAX_GREP_LINE_LENGTH), isMatch: hits[at] }
      : [],
  );
  return {
    grepMatches: rows.slice(0, MAX_GREP_LINES),
    grepLinesLeftOut: Math.max(0, rows.length - MAX_GREP_LINES) || undefined,
  };
}

function bodyReport(
  { working, graph }: Catalog,
  { id, file }: NodeStatus,
  query: InspectQuery,
): { truncation?: object; [key: string]: unknown } {
  const { includeBody, grepBody, bodyOffset = 0, bodyLimit = BODY_LENGTH } = query;
  if (!includeBody && grepBody === undefined) return {};
  const lines = file === undefined ? undefined : sourceText(working.repo, file)?.split('\n');
  if (!lines) return { bodyError: `${id} has no file that can be read.` };
  const symbol = moduleOfExport(id)
    ? graph.nodeAt(file)?.outline.exports.find(({ name }) => id.endsWith(`/${name}`))
    : undefined;
  const text = (symbol ? lines.slice(symbol.lineRange[0] - 1, symbol.lineRange[1]) : lines).join('\n');
  const end = bodyOffset + bodyLimit;
  return {
    ...(includeBody && { body: text.slice(bodyOffset, end) }),
    ...(includeBody &&
      end < text.length && {
        truncation: { body: { shown: bodyLimit, total: text.length, more: { nextOffset: end } } },
      }),
    ...(grepBody !== undefined && grep(lines, grepBody)),
  };
}

/** Returns tags that say why a neighbouring module is worth reading. */
function tagsOf({ entry, node }: NodeStatus): string[] | undefined {
  const { risks, sideEffects } = entry?.annotation ?? {};
  const tags = Object.entries({
    risk: Array.isArray(risks) && risks.length > 0,
    boundary: Array.isArray(risks) && risks.some((risk) => own(risk, 'scope') === 'boundary'),
    effect: Array.isArray(sideEffects) && sideEffects.some((effect) => own(effect, 'kind') !== 'pure'),
    hub: (node?.importers.length ?? 0) >= HUB_IMPORTERS,
  }).flatMap(([tag, holds]) => (holds ? tag : []));
  return tags.length > 0 ? tags : undefined;
}

/** Returns each of the node's neighbours, with the node's relation to it. */
export function linksOf(node: GraphNode | undefined): { relation: string; target: GraphNode }[] {
  const lists = { imports: node?.imports, uses: node?.uses, 'imported-by': node?.importers, 'used-by': node?.users };
  return Object.entries(lists).flatMap(([relation, targets = []]) => targets.map((target) => ({ relation, target })));
}

/** Returns what is known of an export: its signature, who uses it, and the annotation of its module. */
function exportReport(catalog: Catalog, { id, file }: NodeStatus): object {
  const node = moduleOfExport(id) ? catalog.graph.nodeAt(file) : undefined;
  const symbol = node && catalog.graph.exportsOf(node).find(({ name }) => id.endsWith(`/${name}`));
  if (!node || !symbol) return {};
  const { name, signature, kind, lineRange } = symbol;
  const module = catalog.statusOf(node);
  const users = dependentsOf(catalog.graph, node, { exportName: name, maxDepth: 1 }).map((each) => each.node);
  return {
    description: `${file} exports ${signature ?? name}, which ${plural(users.length, 'module uses', 'modules use')}. The module is ${module.state}: ${explainStatus(module)}.`,
    signature,
    symbolKind: kind,
    lineRange,
    links: users
      .slice(0, MAX_LINKS)
      .map((user) => ({ targetId: catalog.statusOf(user).id, relation: 'imported-by', label: user.file })),
    module: { id: module.id, state: module.state, annotation: module.entry && annotationOf(module) },
  };
}

async function inspectNode(catalog: Catalog, status: NodeStatus, query: InspectQuery): Promise<Inspection> {
  const { id, node, file, state } = status;
  const identity = {
    id,
    level: typeOfId(id) ?? 'unknown',
    label: shortName(id),
    file,
    state,
    description: `${file ?? id} is ${state}: ${explainStatus(status)}.`,
  };
  // Someone who looks for a line does not need the rest of the module's description.
  if (query.grepBody !== undefined && !query.includeBody)
    return { ...identity, drillDown: [], links: [], affordanceCount: 0, ...bodyReport(catalog, status, query) };
  const exports = pageOf(
    node ? catalog.graph.exportsOf(node) : [],
    { offset: query.exportOffset, limit: query.exportLimit ?? EXPORTS },
    'drillDown',
  );
  const linked = pageOf(linksOf(node), { limit: MAX_LINKS }, 'links');
  const links = linked.items.map(({ relation, target }) => {
    const other = catalog.statusOf(target);
    return { targetId: other.id, relation, label: target.file, investigate: tagsOf(other) };
  });
  const body = bodyReport(catalog, status, query);
  const truncation = { ...exports.truncation, ...linked.truncation, ...body.truncation };
  return {
    ...identity,
    drillDown: exports.items.map(({ name, kind, signature, lineRange }) => ({
      id: exportId(id, name),
      label: name,
      type: 'export-symbol',
      signature,
      symbolKind: kind,
      lineRange,
    })),
    links,
    ...(await annotationReport(catalog, status)),
    ...exportReport(catalog, status),
    affordanceCount: links.filter(({ investigate }) => investigate).length,
    ...body,
    truncation: Object.keys(truncation).length > 0 ? truncation : undefined,
  };
}

/** Describes a node. If the name is a package or folder instead, it lists the nodes in it. */
export function inspect(catalog: Catalog, name: string, query: InspectQuery): Inspection | Promise<Inspection> {
  const isNode = candidatesFor(catalog, name).length > 0 || /^(mod|export):/.test(name);
  const members = isNode ? [] : countedStatuses(catalog, name).filter(({ id }) => !name.startsWith(shortName(id)));
  if (members.length === 0) return inspectNode(catalog, findNode(catalog, name), query);
  const { items, truncation } = pageOf(
    members,
    { offset: query.exportOffset, limit: query.exportLimit ?? EXPORTS },
    'drillDown',
  );
  return {
    id: name,
    level: members.length === countedStatuses(catalog).length && !name.startsWith('pkg:') ? 'root' : 'package',
    label: name,
    description: `${name} holds ${plural(members.length, 'node')}.`,
    drillDown: items.map(({ id, state }) => ({ id, label: shortName(id), type: typeOfId(id), state })),
    affordanceCount: 0,
    truncation,
  };
}
