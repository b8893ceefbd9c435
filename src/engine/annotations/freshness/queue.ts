import { compareText } from '../../../base/text.ts';
import type { GraphNode } from '../../graph/graph.ts';
import { scoreOf } from '../notes/quality.ts';
import type { Catalog, Standing } from './catalog.ts';

export type Phase = 'module' | 'template' | 'infra';
export type StaleKind = 'content' | 'propagation';

const PHASE_RANKS: Record<Phase, number> = { module: 5, template: 4, infra: 2 };
const STATUS_RANKS = { content: 3, propagation: 2, unannotated: 1 };

export interface QueueItem {
  standing: Standing;
  staleKind: StaleKind | undefined;
  phase: Phase;
  depth: number;
  /** As repovine reports it. It is not the order. */
  priority: number;
}

export function phaseOf(id: string): Phase {
  return id.startsWith('infra:') ? 'infra' : id.startsWith('template:') ? 'template' : 'module';
}

/** A module that the scan leaves out keeps its note, but nobody is asked to work on it. */
export function isCounted({ id, node, hashes }: Standing): boolean {
  return node !== undefined || (hashes !== undefined && phaseOf(id) !== 'module');
}

/** 0 without imports, else one more than the deepest. Without recursion, since chains can be thousands long. */
function dependencyDepths(nodes: GraphNode[]): Map<GraphNode, number> {
  const depths = new Map<GraphNode, number>();
  for (const start of nodes) {
    const path = depths.has(start) ? [] : [{ node: start, next: 0 }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      // A module that is met again in a cycle counts 0.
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

function urgencyOf({ node, entry }: Standing): number {
  if (!node) return 0;
  const lastLine = node.outline.exports.reduce((last, { lineRange }) => Math.max(last, lineRange[1]), 0);
  return 2 * node.importers.length + node.outline.exports.length + lastLine / 200 - 3 * scoreOf(entry);
}

const queues = new WeakMap<Catalog, QueueItem[]>();

/** What needs work: stale before unannotated, and each module after those that it imports. */
export function queueOf(catalog: Catalog): QueueItem[] {
  const known = queues.get(catalog);
  if (known) return known;
  const depths = dependencyDepths([...catalog.graph.nodes.values()].sort((a, b) => compareText(a.id, b.id)));
  const ranked = [...catalog.where('stale'), ...catalog.where('unannotated')].filter(isCounted).map((standing) => {
    const staleKind: StaleKind | undefined =
      standing.reason && (standing.reason === 'propagation' ? 'propagation' : 'content');
    const phase = phaseOf(standing.id);
    const depth = (standing.node && depths.get(standing.node)) ?? 0;
    const rank = STATUS_RANKS[staleKind ?? 'unannotated'] * 1_000_000 + PHASE_RANKS[phase] * 100_000;
    const urgency = phase === 'module' ? urgencyOf(standing) : 0;
    return {
      standing,
      staleKind,
      phase,
      depth,
      rank,
      urgency,
      priority: Math.round(rank - Math.min(depth, 100) * 1000 + urgency),
    };
  });
  ranked.sort(
    (a, b) =>
      b.rank - a.rank || a.depth - b.depth || b.urgency - a.urgency || compareText(a.standing.id, b.standing.id),
  );
  queues.set(catalog, ranked);
  return ranked;
}

export function explainStanding({ state, reason, triggers, entry }: Standing): string {
  const reasons = {
    content: 'its code changed since the note was written',
    'no-baseline': 'the note does not record which code it was written for',
    schema: 'the note has an older schema',
    propagation: entry?.importBaseline
      ? `it imports ${triggers
          .slice(0, 3)
          .map(({ file }) => file)
          .join(', ')}${triggers.length > 3 ? ' and more' : ''}, which changed`
      : 'the note does not record the state of its imports',
  };
  if (reason) return reasons[reason];
  const states = {
    fresh: 'the note matches its code',
    unannotated: 'it has no note',
    orphan: 'its file is gone',
    'not-comparable': 'it has no file to compare the note with',
    stale: '',
  };
  return states[state];
}
