import { Journal } from '../../../base/changes/journal.ts';
import { branchAt } from '../../../base/git/branch-names.ts';
import { headsAt } from '../../../base/git/heads.ts';
import { findCommit } from '../../../base/git/objects.ts';
import type { Origin, SideLabel } from '../../../base/git/operation.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { type Review, reviewsIn } from '../review/review.ts';
import { splitMarkers } from '../store/markers.ts';
import { counterOf } from '../store/schema.ts';
import { entryOf } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';

/** An undo record has the commits of a merge that is over, but not the names of its branches. */
async function originAt(repo: Repo, position: string): Promise<Origin | undefined> {
  const { head, merged, replayed, picked } = headsAt(position);
  const incoming = merged.at(-1) ?? replayed ?? picked;
  if (!head || !incoming) return undefined;
  const label = async (id: string, role: string): Promise<SideLabel> => ({
    name: await branchAt(repo, id),
    role,
    commit: await findCommit(repo, id),
  });
  const [ours, theirs] = merged.length > 0 ? ['merged into', 'merged in'] : ['replayed onto', 'replayed commit'];
  return { ours: await label(head, ours), theirs: await label(incoming, theirs) };
}

/** Returns the reviews that the undo records show as answered, as they were asked, newest first. */
export async function pastAnswers({ repo, git, path, store, origin }: WorkingStore): Promise<Review[]> {
  const origins = new Map([[git.position, origin]]);
  const answers: Review[] = [];
  for (const { files, position } of new Journal(repo).newestFirst()) {
    for (const { id, before, after } of files.find((file) => file.path === path)?.entries ?? []) {
      const current = entryOf(store, id);
      // Each answer raises the counter, so a lower one means that its merge was aborted or is on another branch.
      const stands =
        after === undefined ? current === undefined : counterOf(current, 'pass') >= counterOf(after, 'pass');
      const stillOpen = splitMarkers(after).markers;
      const answered = reviewsIn(id, JSON.stringify(before)).filter(({ field }) => stands && !stillOpen.has(field));
      if (answered.length > 0 && !origins.has(position)) origins.set(position, await originAt(repo, position));
      answers.push(...answered.map((review) => ({ ...review, origin: origins.get(position) })));
    }
  }
  // A review that was reopened after its merge has its origin only in the record of its first answer.
  const known = new Map(answers.flatMap((answer) => (answer.origin ? [[answer.key, answer.origin] as const] : [])));
  return answers.map((answer) => ({ ...answer, origin: known.get(answer.key) }));
}
