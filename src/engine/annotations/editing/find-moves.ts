import { hashText } from '../../graph/hash.ts';
import { splitModuleId } from '../../graph/ids.ts';
import { textWithHash } from '../../graph/old-texts.ts';
import { recentRenames, renamedId } from '../../graph/renames.ts';
import type { Catalog, NodeStatus } from '../freshness/catalog.ts';
import type { Moves } from './moves.ts';

/**
 * When a package disappears, these limit how many of its annotations are looked up in git, and for how many candidate
 * packages.
 */
const MAX_SAMPLES = 3;
const MAX_SUCCESSORS = 3;

function groupBy<Item>(items: Item[], keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}

type Pair = { orphan: NodeStatus; target: NodeStatus };

/** Returns whether any of these annotations was written for some version of the file that it is paired with. */
async function areRelated({ working }: Catalog, pairs: Pair[]): Promise<boolean> {
  const nonEmpty = pairs.filter(({ orphan }) => orphan.entry?.contentHash !== hashText(''));
  if (nonEmpty.some(({ orphan, target }) => target.hashes?.includes(orphan.entry?.contentHash ?? ''))) return true;
  for (const { orphan, target } of nonEmpty.slice(0, MAX_SAMPLES)) {
    if ((await textWithHash(working.repo, target.file ?? '', orphan.entry?.contentHash ?? '')) !== undefined)
      return true;
  }
  return false;
}

/**
 * Finds the moves caused by renaming a package or its folder, which gives its modules new ids but keeps their paths in
 * the package.
 */
async function movesOfPackages(catalog: Catalog, orphans: NodeStatus[]): Promise<Moves> {
  const moves: Moves = new Map();
  const stranded = orphans.filter(({ id }) => catalog.graph.sources.pathsOf(id).length === 0);
  const modules = stranded.length > 0 ? [...catalog.statuses.values()].filter(({ node }) => node) : [];
  const byPath = groupBy(modules, ({ id }) => splitModuleId(id)?.slice(1) ?? []);
  for (const members of groupBy(stranded, ({ id }) => splitModuleId(id)?.slice(0, 1) ?? []).values()) {
    const pairs = members.flatMap((orphan) =>
      (byPath.get(splitModuleId(orphan.id)?.[1] ?? '') ?? []).map((target) => ({ orphan, target })),
    );
    const successors = [...groupBy(pairs, ({ target }) => splitModuleId(target.id)?.slice(0, 1) ?? []).values()];
    const unannotated = (group: Pair[]): number => group.filter(({ target }) => !target.entry).length;
    for (const group of successors.sort((a, b) => unannotated(b) - unannotated(a)).slice(0, MAX_SUCCESSORS)) {
      if (unannotated(group) === 0 || !(await areRelated(catalog, group))) continue;
      for (const { orphan, target } of group) moves.set(orphan.id, target.id);
      break;
    }
  }
  return moves;
}

/** Returns the new id of each annotation whose file was renamed, or now belongs to another package. */
export async function findMoves(catalog: Catalog): Promise<Moves> {
  const { graph, working } = catalog;
  const moves: Moves = new Map();
  for (const { id, node, file } of catalog.statuses.values()) {
    const successor = !node && id.startsWith('mod:') ? graph.nodeAt(file) : undefined;
    if (successor) moves.set(id, catalog.statusOf(successor).id);
  }
  const orphans = catalog.where('orphan');
  if (orphans.length === 0) return moves;

  const renames = await recentRenames(working.repo, graph.sources, [
    ...new Set(orphans.flatMap(({ id }) => graph.sources.pathsOf(id))),
  ]);
  const inPackages = await movesOfPackages(catalog, orphans);
  // Empty and one-line files are skipped, because they are often identical by chance.
  const byHash = groupBy(catalog.where('unannotated'), ({ node }) => (node && node.lines > 1 ? node.hashes : []));
  for (const { id, entry } of orphans) {
    const [identical, secondIdentical] = byHash.get(entry?.contentHash ?? '') ?? [];
    const target =
      renamedId(id, renames, graph.sources) ?? inPackages.get(id) ?? (secondIdentical ? undefined : identical?.id);
    const node = graph.nodes.get(target ?? '');
    if (target) moves.set(id, node ? catalog.statusOf(node).id : target);
  }
  return moves;
}
