import { compareText } from '../../../base/text.ts';
import type { GraphNode } from '../../graph/graph.ts';
import { contradictionOf } from '../editing/consistency.ts';
import { scoreOf } from '../editing/quality.ts';
import { type Catalog, type NodeStatus, reachedFrom } from './catalog.ts';
import { describeDoubt, describeImport } from './causes.ts';

export type Phase = 'module' | 'template' | 'infra';
export type StaleKind = 'content' | 'propagation';

const PHASE_RANKS: Record<Phase, number> = { module: 5, template: 4, infra: 2 };
const STATUS_RANKS = { content: 3, propagation: 2, unannotated: 1 };

const NAMED_IMPORTS = 3;
/** Code in these folders shows or tests the product, and is not a part of it. */
const SAMPLE_FOLDER =
  /(^|\/)(playgrounds?|examples?|samples?|demos?|fixtures?|__fixtures__|benchmarks?|docs?|template-[^/]+)\//;

export interface QueueItem {
  nodeStatus: NodeStatus;
  staleKind: StaleKind | undefined;
  phase: Phase;
  depth: number;
  /** This is the priority as repovine reports it. The queue is not sorted by it. */
  priority: number;
}

export function phaseOf(id: string): Phase {
  if (id.startsWith('infra:')) return 'infra';
  return id.startsWith('template:') ? 'template' : 'module';
}

/**
 * Returns whether a node counts towards coverage and the queue. A module that the scan excludes keeps its annotation,
 * but does not count.
 */
export function isCounted({ id, node, hashes }: NodeStatus): boolean {
  return node !== undefined || (hashes !== undefined && phaseOf(id) !== 'module');
}

/**
 * Returns each node's depth: 0 if it has no imports, and otherwise one more than its deepest import. It avoids
 * recursion, because import chains can be thousands of modules long.
 */
function dependencyDepths(nodes: GraphNode[]): Map<GraphNode, number> {
  const depths = new Map<GraphNode, number>();
  for (const start of nodes) {
    const path = depths.has(start) ? [] : [{ node: start, next: 0 }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      // A module that is reached again through an import cycle has depth 0.
      if (top.next === 0) depths.set(top.node, 0);
      const imported = top.node.imports[top.next++];
      if (imported && !depths.has(imported)) path.push({ node: imported, next: 0 });
      if (imported) continue;
      depths.set(
        top.node,
        top.node.imports.reduce((deepest, other) => Math.max(deepest, 1 + (depths.get(other) ?? 0)), 0),
      );
      path.pop();
    }
  }
  return depths;
}

function urgencyOf({ node, entry }: NodeStatus): number {
  if (!node) return 0;
  const lastLine = node.outline.exports.reduce((last, { lineRange }) => Math.max(last, lineRange[1]), 0);
  return 2 * node.importers.length + node.outline.exports.length + lastLine / 200 - 3 * scoreOf(entry);
}

interface RankedItem extends QueueItem {
  rank: number;
  /** This is 2 for what an entrypoint of the product reaches, 0 for samples and 1 for the rest. */
  importance: number;
  urgency: number;
}

const queues = new WeakMap<Catalog, QueueItem[]>();

/**
 * Returns the nodes that need work. Stale ones come before unannotated ones, what the entrypoints reach before
 * the rest, and each module after its imports.
 */
export function queueOf(catalog: Catalog): QueueItem[] {
  const known = queues.get(catalog);
  if (known) return known;
  const depths = dependencyDepths([...catalog.graph.nodes.values()].sort((a, b) => compareText(a.id, b.id)));
  const inProduct = reachedFrom(
    [...catalog.graph.nodes.values()].filter(({ isEntrypoint, file }) => isEntrypoint && !SAMPLE_FOLDER.test(file)),
  );
  const ranked = [...catalog.where('stale'), ...catalog.where('unannotated')]
    .filter(isCounted)
    .map((status): RankedItem => {
      const staleKind: StaleKind | undefined =
        status.reason && (status.reason === 'propagation' ? 'propagation' : 'content');
      const phase = phaseOf(status.id);
      const depth = (status.node && depths.get(status.node)) ?? 0;
      const rank = STATUS_RANKS[staleKind ?? 'unannotated'] * 1_000_000 + PHASE_RANKS[phase] * 100_000;
      const urgency = phase === 'module' ? urgencyOf(status) : 0;
      return {
        nodeStatus: status,
        staleKind,
        phase,
        depth,
        rank,
        importance: status.node && inProduct.has(status.node) ? 2 : Number(!SAMPLE_FOLDER.test(status.file ?? '')),
        urgency,
        priority: Math.round(rank - Math.min(depth, 100) * 1000 + urgency),
      };
    });
  ranked.sort(
    (a, b) =>
      b.rank - a.rank ||
      b.importance - a.importance ||
      a.depth - b.depth ||
      b.urgency - a.urgency ||
      compareText(a.nodeStatus.id, b.nodeStatus.id),
  );
  queues.set(catalog, ranked);
  return ranked;
}

function explainImports({ entry, causes }: NodeStatus): string {
  const [first] = causes;
  if (!entry?.importBaseline || !first) return 'the annotation does not record the state of its imports';
  const named = causes.slice(0, NAMED_IMPORTS).map(describeImport).join(', ');
  const doubt = causes.every((cause) => cause.doubt) ? describeDoubt(first) : '';
  return `it imports ${named}${causes.length > NAMED_IMPORTS ? ' and more' : ''}, which changed${doubt}`;
}

/** Says why an annotation has its state, and what the code contradicts in it. */
export function explainStatus(status: NodeStatus): string {
  const contradiction = contradictionOf(status);
  if (!contradiction) return explainState(status);
  return status.state === 'fresh'
    ? `its code has not changed, yet ${contradiction}`
    : `${explainState(status)}; ${contradiction}`;
}

function explainState(status: NodeStatus): string {
  const { state, reason, causes, hasOtherText } = status;
  if (reason === 'propagation') return explainImports(status);
  const reasons = {
    content: `its ${causes[0]?.doubt ? 'text' : 'code'} changed since the annotation was written${causes[0] ? describeDoubt(causes[0]) : ''}`,
    'no-baseline': 'the annotation does not record which code it was written for',
    schema: 'the annotation has an older schema',
  };
  if (reason) return reasons[reason];
  const states = {
    fresh: `the annotation matches its code${hasOtherText ? ', although the text differs in comments or formatting' : ''}`,
    unannotated: 'it has no annotation',
    orphan: 'its file is gone',
    'not-comparable': 'it has no file to compare the annotation with',
    stale: '',
  };
  return states[state];
}
