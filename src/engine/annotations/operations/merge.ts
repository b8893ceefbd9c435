import { plural } from '../../../base/text.ts';
import { missingChangesWarning } from '../merge/outcomes.ts';
import { type MergeReport, mergeReport } from '../merge/report.ts';
import { planMerge } from '../merge/write.ts';
import { moveChanges, movesInMerge, safeMoves } from '../notes/moves.ts';
import { listReviews } from '../review/list.ts';
import type { Done, Session } from '../session.ts';
import { setEntry } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';

/** What is left to do for a store that has this many open reviews. */
export function nextStep(reviews: number, working: WorkingStore): string {
  const { path, isUnmerged } = working;
  const missing = isUnmerged && missingChangesWarning(working);
  if (missing) return `${missing}: \`tend annotations merge --from-index\` merges both sides.`;
  if (reviews > 0) return `${plural(reviews, 'field')} to review: run \`tend review\`.`;
  return isUnmerged ? `Nothing left to review: stage ${path}.` : 'Nothing left to review.';
}

export async function mergeNotes(
  session: Session,
  fromIndex: boolean,
): Promise<Done<{ merge: MergeReport }> & { reviews: number }> {
  const { working, moves, set } = await session.write(async () => {
    const current = await session.store({ fromIndex, toWrite: true });
    const { path, store, git, unwritten } = current;
    const merge = planMerge(current);
    // A driver cannot see renames, so the store that it wrote may hold notes under old ids.
    const renamed = unwritten
      ? new Map<string, string>()
      : safeMoves(store, await movesInMerge(session.repo, git.operation, [store]));
    const moved = moveChanges(path, store, renamed, new Date());
    for (const { id, after } of moved) setEntry(store, id, after);
    return { working: current, moves: renamed, set: { ...merge, changes: [...merge.changes, ...moved] } };
  });
  const report = mergeReport(working, set.changes.length > 0, session.isDryRun);
  const reviews = listReviews(working).length;
  const { autoMerged, added, deleted, unchanged } = report;
  const tidied =
    moves.size > 0
      ? `, ${plural(moves.size, 'note')} moved`
      : set.changes.length > 0
        ? ', only its layout changes'
        : '';
  const counts = working.unwritten
    ? `${autoMerged} merged, ${added} added, ${deleted} deleted, ${unchanged} unchanged`
    : `no conflict${tidied}`;
  const message = `${working.path}: ${counts}. ${nextStep(reviews, working)}`;
  return { result: { merge: { ...report, message } }, summary: message, reviews };
}
