import { plural } from '../../../base/text.ts';
import type { Graph } from '../../graph/graph.ts';
import { typeOfId } from '../../graph/ids.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { findMoves } from '../notes/find-moves.ts';
import { safeMoves } from '../notes/moves.ts';
import { planTidying } from '../notes/orphans.ts';
import { countBy } from '../reports/page.ts';
import type { Done, Session } from '../session.ts';

export interface RefreshRequest {
  cleanupOrphans?: boolean;
  orphanNodeType?: string;
}

const sizeOf = (graph: Graph): object => ({ nodes: graph.nodes.size, edges: graph.edgeCount });

export async function refreshNotes(
  session: Session,
  { cleanupOrphans = false, orphanNodeType = 'all' }: RefreshRequest,
): Promise<Done<{ refresh: { renamed: { from: string; to: string }[] }; cleanup?: { removedNodeIds: string[] } }>> {
  const before = session.latest?.graph;
  session.builder.forgetSettings();
  session.inspectedHashes.clear();
  const catalog = await session.catalog();
  const { graph, working } = catalog;
  const found = await findMoves(catalog);
  const sortOut = (current: Catalog) => {
    const { store, unwritten } = current.working;
    const known = new Map(unwritten ? [] : [...found].filter(([from]) => store.entries.has(from)));
    // Cleaning up never deletes a note whose file has only moved: it joins the note that is there.
    const moves = cleanupOrphans ? known : safeMoves(store, known);
    const left = current.where('orphan').flatMap(({ id }) => (moves.has(id) ? [] : id));
    const removed = left.filter((id) => cleanupOrphans && ['all', typeOfId(id)].includes(orphanNodeType));
    return { moves, left, removed, set: planTidying(current.working, moves, removed, new Date()) };
  };
  const foreseen = sortOut(catalog);
  const { moves, left, removed } =
    foreseen.set.changes.length > 0 ? await session.write(async () => sortOut(await session.catalog(graph))) : foreseen;

  const warning = working.unwritten ? 'The store is in conflict: call merge_annotations.' : undefined;
  const refresh = {
    status: 'rebuilt',
    configReloaded: true,
    builtAt: new Date().toISOString(),
    before: sizeOf(before ?? graph),
    after: sizeOf(graph),
    filesParsed: session.builder.parsed,
    annotations: {
      total: working.store.entries.size,
      orphaned: left.length,
      orphanedByType: countBy(left, typeOfId),
      warning,
    },
    renamed: [...moves].map(([from, to]) => ({ from, to })),
  };
  const cleanup = cleanupOrphans
    ? { mode: 'remove', removed: removed.length, removedNodeIds: removed, removedByType: countBy(removed, typeOfId) }
    : undefined;
  const counts = [
    plural(graph.nodes.size, 'node'),
    `${plural(moves.size, 'note')} moved`,
    `${plural(left.length, 'orphan')}${cleanup ? `, ${removed.length} removed` : ''}`,
  ];
  return { result: { refresh, cleanup }, summary: `${counts.join(', ')}.${warning ? ` ${warning}` : ''}` };
}
