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

/** Describes one id: its node, its annotation or both, and how far the annotation can be trusted. */
export interface NodeStatus {
  /** The id is spelled as it is in the store. */
  id: string;
  /** The node is undefined if the scan does not produce this id, even if the id has a file. */
  node: GraphNode | undefined;
  file: string | undefined;
  /** The file's hash comes first, followed by the hashes that it would have with other line endings. */
  hashes: string[] | undefined;
  /** The entry is undefined if it is missing or invalid. */
  entry: Entry | undefined;
  state: Freshness;
  reason?: StaleReason;
  /** These imports have changed, which makes the annotation stale. */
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

/**
 * Returns the entrypoints and the nodes at most `hops` edges below them. Re-exports are followed as well as imports.
 */
function reachedFromEntrypoints(graph: Graph, hops: number): Set<GraphNode> {
  const depths = new Map([...graph.nodes.values()].filter(({ isEntrypoint }) => isEntrypoint).map((node) => [node, 0]));
  for (const [node, depth] of depths) {
    if (depth < hops)
      for (const next of [...node.imports, ...node.uses]) if (!depths.has(next)) depths.set(next, depth + 1);
  }
  return new Set(depths.keys());
}

function ownFreshness(
  { id, file, hashes, entry }: Omit<NodeStatus, 'state' | 'triggers'>,
  { sources }: Graph,
): Pick<NodeStatus, 'state' | 'reason'> {
  if (!entry) return { state: 'unannotated' };
  if (!hashes)
    return {
      state: file === undefined && namesFile(id) && !sources.mayBeOutsideCheckout(id) ? 'orphan' : 'not-comparable',
    };
  if (entry.contentHash === 'unknown') return { state: 'stale', reason: 'no-baseline' };
  if (!hashes.includes(entry.contentHash)) return { state: 'stale', reason: 'content' };
  return counterOf(entry, 'schemaVersion') < 1 ? { state: 'stale', reason: 'schema' } : { state: 'fresh' };
}

/** Returns the hash that an imported module had when the annotation was written. */
export function baselineOf(entry: Entry | undefined, { id }: GraphNode): string | undefined {
  const hash = own(entry?.importBaseline, id) ?? own(entry?.importBaseline, olderSpelling(id) ?? id);
  return typeof hash === 'string' ? hash : undefined;
}

/** Joins the store with the code graph, and works out the freshness of every annotation. */
export class Catalog {
  readonly working: WorkingStore;
  readonly graph: Graph;
  /** Maps each id to its status. */
  readonly statuses = new Map<string, NodeStatus>();
  readonly reached: Set<GraphNode>;
  private readonly outsideFiles: string[];
  private readonly outsideStamp: string;
  private readonly byNode = new Map<GraphNode, NodeStatus>();

  constructor(working: WorkingStore, graph: Graph) {
    this.working = working;
    this.graph = graph;
    const { entries } = working.store;
    for (const node of graph.nodes.values()) {
      const older = olderSpelling(node.id);
      const status = this.computeStatus(older && entries.has(older) && !entries.has(node.id) ? older : node.id, node);
      this.statuses.set(status.id, status);
      this.byNode.set(node, status);
    }
    for (const id of entries.keys()) {
      const status = this.statuses.get(id) ?? this.computeStatus(id, undefined);
      if (status.entry) this.statuses.set(id, status);
    }
    this.outsideFiles = [...this.statuses.values()].flatMap(({ node, file }) =>
      node || !file ? [] : join(working.repo.root, file),
    );
    this.outsideStamp = stampOf(this.outsideFiles);
    const { reach, denied } = readPropagationSettings(working.repo);
    this.reached = reachedFromEntrypoints(graph, reach);
    this.propagate(denied);
  }

  /** Returns whether an annotated file that is not a node has changed. The graph does not watch such files. */
  get isOutdated(): boolean {
    return stampOf(this.outsideFiles) !== this.outsideStamp;
  }

  statusOf(node: GraphNode): NodeStatus {
    return this.byNode.get(node) ?? this.computeStatus(node.id, node);
  }

  where(state: Freshness): NodeStatus[] {
    return [...this.statuses.values()].filter((status) => status.state === state);
  }

  /** Computes the status of an id, whether or not the catalog lists it. */
  computeStatus(id: string, node: GraphNode | undefined): NodeStatus {
    const stored = entryOf(this.working.store, id);
    const entry = entryProblem(id, stored) === undefined ? (stored as Entry) : undefined;
    const file = node?.file ?? (namesFile(id) ? this.graph.sources.fileOf(id) : undefined);
    const text =
      node || file === undefined || moduleOfExport(id)
        ? undefined
        : sourceBytes(this.working.repo, file)?.toString('utf8');
    const facts = { id, node, file, entry, hashes: node?.hashes ?? (text === undefined ? undefined : hashesOf(text)) };
    return { ...facts, ...ownFreshness(facts, this.graph), triggers: [] };
  }

  /** Returns the names in `keyExports`. The local name of a default export becomes `default`, as it is in the graph. */
  describedExports({ entry, node }: NodeStatus): string[] {
    const localName = node?.outline.exports.find(({ name }) => name === 'default')?.localName;
    const isAlsoNamed = node?.outline.exports.some(({ name }) => name === localName);
    const names = isObject(entry?.annotation.keyExports) ? Object.keys(entry.annotation.keyExports) : [];
    return names.map((name) => (name === localName && !isAlsoNamed ? 'default' : name));
  }

  private hasChangedExports(node: GraphNode): boolean {
    const status = this.statusOf(node);
    if (status.reason !== 'content' && status.reason !== 'no-baseline') return false;
    const described = new Set(this.describedExports(status));
    const current = this.graph.exportsOf(node);
    return (
      described.size > 0 && (described.size !== current.length || current.some(({ name }) => !described.has(name)))
    );
  }

  /** Marks an annotation as stale if an import no longer matches its baseline. Staleness spreads only one hop. */
  private propagate(denied: MaybeJson[]): void {
    for (const [node, status] of this.byNode) {
      if (status.state !== 'fresh') continue;
      const changed = node.imports.filter(
        (imported) => !imported.hashes.includes(baselineOf(status.entry, imported) ?? ''),
      );
      status.triggers = this.reached.has(node)
        ? changed
        : changed.filter((imported) => !denied.includes(imported.id) && this.hasChangedExports(imported));
      if (status.triggers.length > 0) Object.assign(status, { state: 'stale', reason: 'propagation' });
    }
  }
}
