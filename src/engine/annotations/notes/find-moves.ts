import { hashText } from '../../graph/hash.ts';
import { splitModuleId } from '../../graph/ids.ts';
import { recentRenames, renamedId } from '../../graph/renames.ts';
import type { Catalog, Standing } from '../freshness/catalog.ts';
import { textWithHash } from '../freshness/code-changes.ts';
import type { Moves } from './moves.ts';

/** How many notes of a vanished package are looked up in git, and for how many packages that could be its successor. */
const MAX_SAMPLES = 3;
const MAX_SUCCESSORS = 3;

function groupBy<Item>(items: Item[], keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}

type Pair = { orphan: Standing; target: Standing };

/** Whether one of these notes was written for some version of the file that it is paired with. */
async function areRelated({ working }: Catalog, pairs: Pair[]): Promise<boolean> {
  const telling = pairs.filter(({ orphan }) => orphan.entry?.contentHash !== hashText(''));
  if (telling.some(({ orphan, target }) => target.hashes?.includes(orphan.entry?.contentHash ?? ''))) return true;
  for (const { orphan, target } of telling.slice(0, MAX_SAMPLES)) {
    if ((await textWithHash(working.repo, target.file ?? '', orphan.entry?.contentHash ?? '')) !== undefined)
      return true;
  }
  return false;
}

/** A package that is renamed, or whose folder is, gives all of its modules new ids with the old paths. */
async function movesOfPackages(catalog: Catalog, orphans: Standing[]): Promise<Moves> {
  const moves: Moves = new Map();
  const stranded = orphans.filter(({ id }) => catalog.graph.sources.pathsOf(id).length === 0);
  const modules = stranded.length > 0 ? [...catalog.standings.values()].filter(({ node }) => node) : [];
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

/** The new id of each note whose file was renamed, or is now named by another package. */
export async function findMoves(catalog: Catalog): Promise<Moves> {
  const { graph, working, standings } = catalog;
  const moves: Moves = new Map();
  for (const { id, node, file } of standings.values()) {
    const successor = !node && id.startsWith('mod:') ? graph.nodeAt(file) : undefined;
    if (successor) moves.set(id, catalog.standingOf(successor).id);
  }
  const orphans = catalog.where('orphan');
  if (orphans.length === 0) return moves;

  const renames = await recentRenames(working.repo, graph.sources, [
    ...new Set(orphans.flatMap(({ id }) => graph.sources.pathsOf(id))),
  ]);
  const inPackages = await movesOfPackages(catalog, orphans);
  // Empty files and one-liners are alike by chance.
  const byHash = groupBy(catalog.where('unannotated'), ({ node }) => (node && node.lines > 1 ? node.hashes : []));
  for (const { id, entry } of orphans) {
    const [twin, secondTwin] = byHash.get(entry?.contentHash ?? '') ?? [];
    const target = renamedId(id, renames, graph.sources) ?? inPackages.get(id) ?? (secondTwin ? undefined : twin?.id);
    const node = graph.nodes.get(target ?? '');
    if (target) moves.set(id, node ? catalog.standingOf(node).id : target);
  }
  return moves;
}
