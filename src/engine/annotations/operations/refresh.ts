import * as z from 'zod';
import { field, optionalSwitch } from '../../../base/operations/fields.ts';
import { defineOperation } from '../../../base/operations/operation.ts';
import { plural } from '../../../base/text.ts';
import type { Graph } from '../../graph/graph.ts';
import { typeOfId } from '../../graph/ids.ts';
import { findMoves } from '../editing/find-moves.ts';
import { safeMoves } from '../editing/moves.ts';
import { planOrphanCleanup } from '../editing/orphans.ts';
import { countBy } from '../reports/page.ts';
import { sessionOf } from '../session.ts';

const NODE_TYPES = ['all', 'domain', 'module', 'runtime-resource', 'template', 'export-symbol'] as const;

const sizeOf = (graph: Graph): object => ({ nodes: graph.nodes.size, edges: graph.edgeCount });

export const refreshAnnotations = defineOperation({
  command: 'annotations refresh',
  tool: {
    name: 'refresh_context',
    description:
      'Reads the code again, and moves the annotations of renamed files. With cleanupOrphans it also deletes those whose files are gone: look at the orphans view first.',
  },
  summary: 'Read the code again, and move the annotations of renamed files',
  example: 'tend annotations refresh --cleanup-orphans --dry-run',
  input: z.object({
    cleanupOrphans: optionalSwitch.describe('remove the annotations whose files are gone'),
    orphanNodeType: field(z.enum(NODE_TYPES).optional(), 'remove only orphans of this type', { only: 'tool' }),
  }),
  hasFixedResult: true,
  plansAgain: true,
  async plan(context, { cleanupOrphans = false, orphanNodeType = 'all' }) {
    const session = await sessionOf(context);
    const before = session.latest?.graph;
    session.builder.forgetSettings();
    session.inspectedHashes.clear();
    const catalog = await session.quickCatalog();
    const { graph, working } = catalog;
    const found = await findMoves(catalog);
    const known = new Map(working.unwritten ? [] : [...found].filter(([from]) => working.store.entries.has(from)));
    // Cleanup never deletes an annotation whose file has only moved. It is merged into the one at the new id.
    const moves = cleanupOrphans ? known : safeMoves(working.store, known);
    const left = catalog.where('orphan').flatMap(({ id }) => (moves.has(id) ? [] : id));
    const removed = left.filter((id) => cleanupOrphans && ['all', typeOfId(id)].includes(orphanNodeType));

    const warning = working.unwritten ? 'The store is in conflict: call merge_annotations.' : undefined;
    const refresh = {
      status: 'rebuilt',
      configReloaded: true,
      builtAt: context.now().toISOString(),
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
      `${plural(moves.size, 'annotation')} moved`,
      cleanup ? `${removed.length} of ${plural(left.length, 'orphan')} removed` : plural(left.length, 'orphan'),
    ];
    const advice = context.commandLine ? 'The store is in conflict: run `tend review`.' : warning;
    return {
      set: planOrphanCleanup(working, moves, removed, context.now()),
      result: { refresh, cleanup },
      summary: `${counts.join(', ')}.${warning ? ` ${advice}` : ''}`,
    };
  },
});
