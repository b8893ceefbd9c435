import { join } from 'node:path';
import { stampOf } from '../../../base/files.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { isObject, type MaybeJson, own } from '../../../base/json.ts';
import type { Graph, GraphNode } from '../../graph/graph.ts';
import { hashesOf } from '../../graph/hash.ts';
import { moduleOfExport, namesFile, olderSpelling } from '../../graph/ids.ts';
import { invalidSetting, readSetting } from '../../graph/settings.ts';
import { sourceBytes } from '../../graph/sources.ts';
import { counterOf, type Entry, entryProblem } from '../store/schema.ts';
import { entryOf } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';

export type Freshness = 'fresh' | 'stale' | 'unannotated' | 'not-comparable' | 'orphan';
export type StaleReason = 'content' | 'no-baseline' | 'schema' | 'propagation';

/** A node, a note, or both, and how far the note can be trusted. */
export interface Standing {
  /** As the store spells it. */
  id: string;
  /** None for an id that the scan does not give, even if it has a file. */
  node: GraphNode | undefined;
  file: string | undefined;
  /** The file's hash first, then those it would have with other line endings. */
  hashes: string[] | undefined;
  /** None for an invalid entry too. */
  entry: Entry | undefined;
  state: Freshness;
  reason?: StaleReason;
  /** The imports whose change makes the note stale. */
  triggers: GraphNode[];
}

const DEFAULT_REACH = 32;

function readPropagationSettings(repo: Repo): { reach: number; denied: MaybeJson[] } {
  const reach = readSetting(repo, 'annotations.propagation.consumerReachMaxDepth') ?? DEFAULT_REACH;
  const denied = readSetting(repo, 'annotations.propagation.hubModulesDeny') ?? [];
  if (typeof reach !== 'number') throw invalidSetting('annotations.propagation.consumerReachMaxDepth', 'a number');
  if (!Array.isArray(denied)) throw invalidSetting('annotations.propagation.hubModulesDeny', 'a list of ids');
  return { reach, denied };
}

/** Entrypoints and what lies within `hops` below them. A barrel's re-exports lead on, as its imports do. */
function reachedFromEntrypoints(graph: Graph, hops: number): Set<GraphNode> {
  const depths = new Map([...graph.nodes.values()].filter(({ isEntrypoint }) => isEntrypoint).map((node) => [node, 0]));
  for (const [node, depth] of depths) {
    if (depth < hops)
      for (const next of [...node.imports, ...node.uses]) if (!depths.has(next)) depths.set(next, depth + 1);
  }
  return new Set(depths.keys());
}

function ownVerdict(
  { id, file, hashes, entry }: Omit<Standing, 'state' | 'triggers'>,
  { sources }: Graph,
): Pick<Standing, 'state' | 'reason'> {
  if (!entry) return { state: 'unannotated' };
  if (!hashes)
    return { state: file === undefined && namesFile(id) && !sources.mayBeOutOfSight(id) ? 'orphan' : 'not-comparable' };
  if (entry.contentHash === 'unknown') return { state: 'stale', reason: 'no-baseline' };
  if (!hashes.includes(entry.contentHash)) return { state: 'stale', reason: 'content' };
  return counterOf(entry, 'schemaVersion') < 1 ? { state: 'stale', reason: 'schema' } : { state: 'fresh' };
}

/** The hash of an import at the time when the note was written. */
export function baselineOf(entry: Entry | undefined, { id }: GraphNode): string | undefined {
  const hash = own(entry?.importBaseline, id) ?? own(entry?.importBaseline, olderSpelling(id) ?? id);
  return typeof hash === 'string' ? hash : undefined;
}

/** The store and the graph together. */
export class Catalog {
  readonly working: WorkingStore;
  readonly graph: Graph;
  /** By id. */
  readonly standings = new Map<string, Standing>();
  readonly reached: Set<GraphNode>;
  private readonly outsideFiles: string[];
  private readonly outsideStamp: string;
  private readonly byNode = new Map<GraphNode, Standing>();

  constructor(working: WorkingStore, graph: Graph) {
    this.working = working;
    this.graph = graph;
    const { entries } = working.store;
    for (const node of graph.nodes.values()) {
      const older = olderSpelling(node.id);
      const standing = this.judge(older && entries.has(older) && !entries.has(node.id) ? older : node.id, node);
      this.standings.set(standing.id, standing);
      this.byNode.set(node, standing);
    }
    for (const id of entries.keys()) {
      const standing = this.standings.get(id) ?? this.judge(id, undefined);
      if (standing.entry) this.standings.set(id, standing);
    }
    this.outsideFiles = [...this.standings.values()].flatMap(({ node, file }) =>
      node || !file ? [] : join(working.repo.root, file),
    );
    this.outsideStamp = stampOf(this.outsideFiles);
    const { reach, denied } = readPropagationSettings(working.repo);
    this.reached = reachedFromEntrypoints(graph, reach);
    this.propagate(denied);
  }

  /** Whether a file that has a note but is no node has changed. The graph does not watch those. */
  get isOutdated(): boolean {
    return stampOf(this.outsideFiles) !== this.outsideStamp;
  }

  standingOf(node: GraphNode): Standing {
    return this.byNode.get(node) ?? this.judge(node.id, node);
  }

  where(state: Freshness): Standing[] {
    return [...this.standings.values()].filter((standing) => standing.state === state);
  }

  /** The standing that an id has, or would have. */
  judge(id: string, node: GraphNode | undefined): Standing {
    const stored = entryOf(this.working.store, id);
    const entry = entryProblem(id, stored) === undefined ? (stored as Entry) : undefined;
    const file = node?.file ?? (namesFile(id) ? this.graph.sources.fileOf(id) : undefined);
    const text =
      node || file === undefined || moduleOfExport(id)
        ? undefined
        : sourceBytes(this.working.repo, file)?.toString('utf8');
    const facts = { id, node, file, entry, hashes: node?.hashes ?? (text === undefined ? undefined : hashesOf(text)) };
    return { ...facts, ...ownVerdict(facts, this.graph), triggers: [] };
  }

  /** The names in `keyExports`, with a default export under the one name that the graph has for it. */
  describedExports({ entry, node }: Standing): string[] {
    const localName = node?.outline.exports.find(({ name }) => name === 'default')?.localName;
    const isAlsoNamed = node?.outline.exports.some(({ name }) => name === localName);
    const names = isObject(entry?.annotation.keyExports) ? Object.keys(entry.annotation.keyExports) : [];
    return names.map((name) => (name === localName && !isAlsoNamed ? 'default' : name));
  }

  private hasChangedSurface(node: GraphNode): boolean {
    const standing = this.standingOf(node);
    if (standing.reason !== 'content' && standing.reason !== 'no-baseline') return false;
    const [described, current] = [new Set(this.describedExports(standing)), this.graph.exportsOf(node)];
    return (
      described.size > 0 && (described.size !== current.length || current.some(({ name }) => !described.has(name)))
    );
  }

  /** Staleness travels one hop, from an import that is not what the note's baseline says. */
  private propagate(denied: MaybeJson[]): void {
    for (const [node, standing] of this.byNode) {
      if (standing.state !== 'fresh') continue;
      const drifted = node.imports.filter(
        (imported) => !imported.hashes.includes(baselineOf(standing.entry, imported) ?? ''),
      );
      standing.triggers = this.reached.has(node)
        ? drifted
        : drifted.filter((imported) => !denied.includes(imported.id) && this.hasChangedSurface(imported));
      if (standing.triggers.length > 0) Object.assign(standing, { state: 'stale', reason: 'propagation' });
    }
  }
}
