import type { ChangeSet } from '../../base/changes/change-set.ts';
import { readGitState } from '../../base/git/state.ts';
import { listed, plural } from '../../base/text.ts';
import { missingChangesWarning, outcomesOf } from '../../engine/annotations/merge/outcomes.ts';
import { planMerge, planStage } from '../../engine/annotations/merge/write.ts';
import { listReviews } from '../../engine/annotations/review/list.ts';
import { loadStore, type WorkingStore } from '../../engine/annotations/working-store.ts';
import type { Conflict } from '../../engine/conflicts/conflict.ts';
import { planStageFiles } from '../../engine/conflicts/file-changes.ts';
import { planStageEdits } from '../../engine/conflicts/staged.ts';
import { span } from '../../ui/text/line.ts';
import { approve } from '../shared/changes.ts';
import { offerNextStep } from './finishing.ts';
import { laterEdits } from './last-checks.ts';
import { askAtThisStop } from './questions.ts';
import type { ReviewStore } from './store.ts';

const NOTHING_TO_STAGE = 'Nothing to stage';

export async function writeMerge(store: ReviewStore): Promise<void> {
  const working = await store.workbench.disk.freshStore();
  await store.workbench.apply(planMerge(working));
  store.workbench.notify(`Wrote ${working.path}`, 'good');
}

/** Git keeps no record of a stash pop or a squash once the files are staged, so this is the moment to say what is left. */
async function stage(store: ReviewStore, set: ChangeSet, path: string): Promise<void> {
  const { operation } = store.snapshot.git;
  await store.workbench.apply(set);
  const leftToDo = {
    stash: 'git kept the stash, for you to drop once all is checked',
    squash: 'finish with git commit',
  }[String(operation?.kind)];
  store.workbench.notify(
    leftToDo && store.snapshot.git.unmerged.length === 0 ? `Staged; ${leftToDo}` : `Staged ${path}`,
    'good',
  );
  if (store.state.wantedList !== 'open') store.showOpen();
  await store.afterAnswer();
  await offerNextStep(store);
}

async function stageStore(store: ReviewStore): Promise<void> {
  let working = await store.workbench.disk.freshStore();
  const open = listReviews(working).length;
  const missing = working.isUnmerged && missingChangesWarning(working);
  if (open > 0 || missing) {
    const remaining = `${plural(open, 'review remains', 'reviews remain')}. The store is valid, and keeps both sides of each until someone resolves it.`;
    const text = [span(missing ? `${missing}. Staging it drops them.\n` : '', 'bad'), span(open > 0 ? remaining : '')];
    const choices: [string, string] = [
      'Cancel',
      missing ? 'Stage it anyway' : `Stage with ${plural(open, 'review')} open`,
    ];
    if (!(await store.workbench.ask({ title: `Stage ${working.path}?`, text, choices }))) return;
    working = await store.workbench.disk.freshStore();
  }
  await stage(store, planStage(working), working.path);
}

export async function mergeAgain({ workbench, snapshot: { repo } }: ReviewStore): Promise<void> {
  const set = planMerge(await loadStore(repo, await readGitState(repo), { fromIndex: true, toWrite: true }));
  if (await approve(workbench, set, 'Merge both sides again, dropping edits and answers?', 'Merge again'))
    await workbench.apply(set);
}

const doneFiles = ({ snapshot }: ReviewStore): Conflict[] => snapshot.conflicts.filter(({ state }) => state === 'done');

/** The store is staged along with files only if it is part of this merge, and there is nothing to ask about it. */
function isStoreDone({ workbench }: ReviewStore, working: WorkingStore): boolean {
  const isMerged = working.isUnmerged || (workbench.disk.canStage && outcomesOf(working).length > 0);
  return isMerged && listReviews(working).length === 0 && !(working.isUnmerged && missingChangesWarning(working));
}

export function pathsToStage(store: ReviewStore): string[] {
  const { working } = store.snapshot;
  return [
    ...doneFiles(store).map(({ path }) => path),
    ...(working && isStoreDone(store, working) ? [working.path] : []),
  ];
}

async function stageFiles(store: ReviewStore, files: Conflict[]): Promise<void> {
  const doubtful = files.flatMap(({ path, strayMarker }) => (strayMarker ? `${path}:${strayMarker}` : []));
  const text = [span(`${listed(doubtful)} looks like a conflict marker. Stage it only if that line is meant.`)];
  if (
    doubtful.length > 0 &&
    !(await askAtThisStop(store, { title: 'Stage it?', text, choices: ['Cancel', 'Stage it'] }))
  )
    return;
  const set = planStageFiles(store.snapshot.repo, files);
  const paths = files.map(({ path }) => path);
  const working = store.snapshot.working && (await store.workbench.disk.freshStore());
  if (!working || !isStoreDone(store, working)) return stage(store, set, listed(paths));
  const names = listed([...paths, working.path]);
  const ofStore = planStage(working);
  return stage(store, { ...ofStore, title: `stage ${names}`, changes: [...set.changes, ...ofStore.changes] }, names);
}

export const hasWorkToStage = (store: ReviewStore): boolean =>
  doneFiles(store).length > 0 || store.workbench.disk.canStage;

export function whyNotStage(store: ReviewStore): string | undefined {
  const { selected, snapshot } = store;
  if (doneFiles(store).length > 0) return undefined;
  if (selected?.kind === 'hunk' && selected.standing === 'open')
    return `${selected.subject} still has a conflict marker on line ${selected.hunk.line}`;
  if (selected?.kind === 'file' && selected.standing === 'open')
    return selected.conflict.problem?.message ?? 'Choose an outcome first, with `o` or `t`';
  if (snapshot.problem) return 'The store is not valid';
  // A staged file may have been edited since. Git is asked that only on the key, because it then runs filters.
  return hasWorkToStage(store) || snapshot.git.operation ? undefined : NOTHING_TO_STAGE;
}

/** Stages the files that have no hunk left or, if there are none, the store or the edits to files that were staged. */
export async function stageWhatIsDone(store: ReviewStore): Promise<void> {
  const files = doneFiles(store);
  if (files.length > 0) return stageFiles(store, files);
  if (store.workbench.disk.canStage) return stageStore(store);
  const edited = await laterEdits(store);
  if (edited.length > 0) return stage(store, planStageEdits(edited), listed(edited));
  store.workbench.notify(NOTHING_TO_STAGE);
}
