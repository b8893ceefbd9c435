import { join } from 'node:path';
import { stampOf } from '../../../base/files.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { isObject, keysOfAll, type MaybeJson, own } from '../../../base/json.ts';
import { DOMAINS_FILE, type Domains, readDomains } from '../../graph/domains.ts';
import type { Graph, GraphNode } from '../../graph/graph.ts';
import { hashesOf } from '../../graph/hash.ts';
import { moduleOfExport, namesFile, olderSpelling } from '../../graph/ids.ts';
import type { FileVersion } from '../../graph/old-texts.ts';
import { invalidSetting, readSetting } from '../../graph/settings.ts';
import { sourceBytes } from '../../graph/sources.ts';
import { counterOf, type Entry, entryProblem } from '../store/schema.ts';
import { entryOf } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';
import { type Cause, Comparer } from './causes.ts';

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
  /** These changes make the annotation stale. One in its own file comes first. */
  causes: Cause[];
  /** The file's text has changed since the annotation was written, but only in comments or formatting. */
  hasOtherText?: boolean;
}

/** By `meaning` only a change of code counts. `exact` is repovine's rule, by which any change of the text does. */
export type FreshnessRule = 'meaning' | 'exact';

const DEFAULT_REACH = 32;

function readPropagationSettings(repo: Repo): { reach: number | undefined; denied: MaybeJson[] } {
  const reach = readSetting(repo, 'annotations.propagation.consumerReachMaxDepth') ?? undefined;
  const denied = readSetting(repo, 'annotations.propagation.hubModulesDeny') ?? [];
  if (reach !== undefined && typeof reach !== 'number')
    throw invalidSetting('annotations.propagation.consumerReachMaxDepth', 'a number');
  if (!Array.isArray(denied)) throw invalidSetting('annotations.propagation.hubModulesDeny', 'a list of ids');
  return { reach, denied };
}

/**
 * Returns the entrypoints and the nodes at most `hops` edges below them. Re-exports are followed as well as imports.
 */
export function reachedFrom(entrypoints: GraphNode[], hops = Infinity): Set<GraphNode> {
  const depths = new Map(entrypoints.map((node) => [node, 0]));
  for (const [node, depth] of depths) {
    if (depth < hops)
      for (const next of [...node.imports, ...node.uses]) if (!depths.has(next)) depths.set(next, depth + 1);
  }
  return new Set(depths.keys());
}

function ownFreshness(
  { id, file, hashes, entry }: Omit<NodeStatus, 'state' | 'triggers' | 'causes'>,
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

/** A plugin of repovine's may have given a Go, Rust or Java file another id. Its annotation stays under that id. */
function idsFromPlugins(entries: Map<string, string>, graph: Graph): Map<GraphNode, string> {
  const unknown = [...entries.keys()].filter((id) => id.startsWith('mod:') && !graph.nodes.has(id));
  return new Map(
    unknown.flatMap((id) => {
      const node = graph.nodeAt(graph.sources.fileOf(id));
      return node?.outline.names ? [[node, id] as const] : [];
    }),
  );
}

/** Joins the store with the code graph, and works out the freshness of every annotation. Make one with `judge`. */
export class Catalog {
  readonly working: WorkingStore;
  readonly graph: Graph;
  /** Maps each id to its status. */
  readonly statuses = new Map<string, NodeStatus>();
  readonly reached: Set<GraphNode>;
  readonly rule: FreshnessRule;
  /** Under repovine's rule, or its setting for the reach, a change spreads only to the modules in `reached`. */
  readonly isReachLimited: boolean;
  private readonly comparer: Comparer;
  private readonly denied: MaybeJson[];
  private isCompared = false;
  private declaredDomains: Domains | undefined;
  private readonly outsideFiles: string[];
  private readonly outsideStamp: string;
  private readonly byNode = new Map<GraphNode, NodeStatus>();

  constructor(working: WorkingStore, graph: Graph, rule: FreshnessRule) {
    this.rule = rule;
    this.comparer = new Comparer(graph);
    this.working = working;
    this.graph = graph;
    const { entries } = working.store;
    const pluginIds = idsFromPlugins(entries, graph);
    for (const node of graph.nodes.values()) {
      const older = pluginIds.get(node) ?? olderSpelling(node.id);
      const status = this.statusByHash(older && entries.has(older) && !entries.has(node.id) ? older : node.id, node);
      this.statuses.set(status.id, status);
      this.byNode.set(node, status);
    }
    for (const id of entries.keys()) {
      const status = this.statuses.get(id) ?? this.statusByHash(id, undefined);
      if (status.entry) this.statuses.set(id, status);
    }
    const outside = [...this.statuses.values()].flatMap(({ node, file }) => (node || !file ? [] : file));
    this.outsideFiles = [...outside, DOMAINS_FILE].map((file) => join(working.repo.root, file));
    this.outsideStamp = stampOf(this.outsideFiles);
    const { reach, denied } = readPropagationSettings(working.repo);
    this.reached = reachedFrom(
      [...graph.nodes.values()].filter(({ isEntrypoint }) => isEntrypoint),
      reach ?? DEFAULT_REACH,
    );
    this.isReachLimited = rule === 'exact' || reach !== undefined;
    this.denied = denied;
  }

  /** Freshness by meaning depends on these versions of files. One that has not been loaded counts as changed. */
  get comparedVersions(): FileVersion[] {
    return this.comparer.versions;
  }

  get domains(): Domains {
    this.declaredDomains ??= readDomains(this.working.repo, this.graph);
    return this.declaredDomains;
  }

  /** Returns the modules whose hashes a write records for this node. */
  baselineModules(node: GraphNode): GraphNode[] {
    return this.rule === 'exact' ? node.imports : [...this.graph.dependenciesOf(node).keys()];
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
    return this.withOwnCause(this.statusByHash(id, node));
  }

  private statusByHash(id: string, node: GraphNode | undefined): NodeStatus {
    const stored = entryOf(this.working.store, id);
    const entry = entryProblem(id, stored) === undefined ? (stored as Entry) : undefined;
    const file = node?.file ?? (namesFile(id) ? this.graph.sources.fileOf(id) : undefined);
    const text =
      node || file === undefined || moduleOfExport(id)
        ? undefined
        : sourceBytes(this.working.repo, file)?.toString('utf8');
    const hashes = node?.hashes ?? (text === undefined ? undefined : hashesOf(text));
    const { state, reason } = ownFreshness({ id, node, file, entry, hashes }, this.graph);
    return { id, node, file, entry, hashes, state, reason, triggers: [], causes: [] };
  }

  /** Adds the cause to a status whose hash differs, or makes it fresh if its code is the same. */
  private withOwnCause(status: NodeStatus): NodeStatus {
    const { node, file, entry } = status;
    if (status.state !== 'stale' || !entry || file === undefined) return status;
    const hash = status.reason === 'content' ? entry.contentHash : undefined;
    const cause = hash && node && this.rule === 'meaning' ? this.comparer.ofOwnCode(node, hash) : { file, node, hash };
    if (cause) return { ...status, causes: [cause] };
    const rest = ownFreshness({ ...status, hashes: [entry.contentHash] }, this.graph);
    return {
      ...status,
      reason: undefined,
      ...rest,
      hasOtherText: true,
      causes: rest.reason ? [{ file, node, hash: undefined }] : [],
    };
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

  private changedImports(node: GraphNode, { entry, state }: NodeStatus): Cause[] {
    const spreadsInRepovine = (imported: GraphNode): boolean =>
      this.reached.has(node) || (!this.denied.includes(imported.id) && this.hasChangedExports(imported));
    const modules = this.baselineModules(node);
    const changed = modules.flatMap((imported): Cause[] => {
      const hash = baselineOf(entry, imported);
      if (imported.hashes.includes(hash ?? '') || (this.isReachLimited && !spreadsInRepovine(imported))) return [];
      const cause = { file: imported.file, node: imported, hash };
      // repovine records fewer modules, so a missing one counts only where repovine would count it. Changed code has new imports.
      if (!hash)
        return state === 'fresh' && node.imports.includes(imported) && spreadsInRepovine(imported)
          ? [{ ...cause, doubt: 'not-recorded' }]
          : [];
      const found = this.rule === 'exact' ? cause : this.comparer.ofImport(node, imported, hash);
      return found ? [found] : [];
    });
    const canLose = state === 'fresh' && this.rule === 'meaning' && (!this.isReachLimited || this.reached.has(node));
    return entry && canLose ? [...changed, ...this.lostImports(entry, modules)] : changed;
  }

  /** The module's code is the same, so if it no longer leads to a module that it recorded, something has changed on the way. */
  private lostImports(entry: Entry, modules: GraphNode[]): Cause[] {
    const { sources, nodes } = this.graph;
    const current = new Set(modules.flatMap(({ id }) => [id, olderSpelling(id)]));
    const unrecorded = modules.filter((imported) => !baselineOf(entry, imported));
    return keysOfAll(entry.importBaseline).flatMap((lostId): Cause[] => {
      const hash = String(own(entry.importBaseline, lostId));
      // A file that was only moved, or whose package was renamed, has another id and the same hash.
      if (current.has(lostId) || !lostId.startsWith('mod:') || unrecorded.some(({ hashes }) => hashes.includes(hash)))
        return [];
      const node = nodes.get(lostId);
      if (!node) {
        const isGone = sources.fileOf(lostId) === undefined && !sources.mayBeOutsideCheckout(lostId);
        return isGone ? [{ file: lostId, node, hash: undefined, doubt: 'gone', lostId }] : [];
      }
      const cause = node.hashes.includes(hash) ? undefined : this.comparer.ofOwnCode(node, hash);
      if (cause) return [{ ...cause, doubt: cause.doubt ?? 'dropped', lostId }];
      const [next] = unrecorded;
      return next ? [{ file: next.file, node: next, hash: undefined, doubt: 'redirected', lostId }] : [];
    });
  }

  /** Compares changed modules by the rule, and marks their importers, one hop only. Until then only hashes are compared. */
  compareCode(): this {
    if (this.isCompared) return this;
    this.isCompared = true;
    for (const status of this.statuses.values()) Object.assign(status, this.withOwnCause(status));
    for (const [node, status] of this.byNode) {
      if (status.state !== 'fresh' && status.state !== 'stale') continue;
      const causes = this.changedImports(node, status);
      status.causes.push(...causes);
      if (status.state !== 'fresh' || causes.length === 0) continue;
      Object.assign(status, {
        state: 'stale',
        reason: 'propagation',
        triggers: causes.flatMap((cause) => cause.node ?? []),
      });
    }
    return this;
  }
}
