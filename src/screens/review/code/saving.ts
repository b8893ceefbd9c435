import { basename } from 'node:path';
import { type ChangeSet, changesOf } from '../../../base/changes/change-set.ts';
import { ChangedSincePlanError } from '../../../base/errors.ts';
import type { Conflict } from '../../../engine/conflicts/conflict.ts';
import { keepOriginal, keepRemoved } from '../../../engine/conflicts/originals.ts';
import { openInEditor } from '../../shared/editing.ts';
import { laterEdits } from '../last-checks.ts';
import type { ReviewStore } from '../store.ts';

/** Keeps the conflict as it is now, with the other paths of its rename, so that its answers can be listed and changed. */
function remember({ snapshot: { repo, git, conflicts } }: ReviewStore, conflict: Conflict): void {
  const related = conflicts.filter(({ rename }) => rename && rename.base.path === conflict.rename?.base.path);
  for (const each of related.length > 0 ? related : [conflict]) keepOriginal(repo, git.position, each);
}

/** Applies a set that changes a conflict. If the file has moved on, the screen shows it as it is now. */
export async function applyToFile({ workbench }: ReviewStore, set: ChangeSet): Promise<void> {
  await workbench.apply(set).catch(async (error: unknown) => {
    if (error instanceof ChangedSincePlanError) await workbench.disk.refresh();
    throw error;
  });
}

function doneNotice({ snapshot }: ReviewStore, { path }: Conflict): string | undefined {
  const isDone = snapshot.conflicts.some((conflict) => conflict.path === path && conflict.state === 'done');
  return isDone ? `${basename(path)} is done. Press \`s\` to stage it.` : undefined;
}

/** Saves an answer, and offers to stage the file if that was its last hunk. `done` starts the message. */
export async function applyAnswer(store: ReviewStore, conflict: Conflict, set: ChangeSet, done: string): Promise<void> {
  const { repo, git } = store.snapshot;
  remember(store, conflict);
  for (const { path, before, after } of changesOf(set, 'file'))
    if (before !== undefined && after === undefined) keepRemoved(repo, git.position, path, before);
  await applyToFile(store, set);
  store.update({ picking: undefined });
  await store.afterAnswer();
  const { rename } = conflict;
  const newNames = rename ? [rename.ours.path, rename.theirs.path] : [];
  const hasHunksLeft = store.list.selectWhere(
    ({ subject, standing }) => standing === 'open' && newNames.includes(subject),
  );
  const saved = hasHunksLeft ? 'The name is chosen, and its hunks are next' : `${done} ${basename(conflict.path)}`;
  store.workbench.notify(doneNotice(store, conflict) ?? saved, 'good');
}

export async function editFile(store: ReviewStore, conflict: Conflict, line: number | undefined): Promise<void> {
  const showsFile = store.focus === 'source';
  const { path } = conflict;
  if (conflict.state === 'hunks') remember(store, conflict);
  await openInEditor(store.workbench, path, line);
  await store.afterAnswer();
  const isEditedLater = (await laterEdits(store)).includes(path);
  const notice = isEditedLater ? `Press \`s\` to stage ${basename(path)} again.` : doneNotice(store, conflict);
  if (!notice) return;
  // Whoever was reading the whole file goes on seeing it, and can check it before staging it.
  if (showsFile) await store.showList('answers');
  if (showsFile && store.list.selectWhere(({ subject }) => subject === conflict.path)) store.setFocus('source');
  store.workbench.notify(notice, 'good');
}
