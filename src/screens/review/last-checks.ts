import { listed } from '../../base/text.ts';
import {
  describeMarkers,
  editedSinceStaged,
  planStageEdits,
  planUnmerge,
  stagedMarkers,
} from '../../engine/conflicts/staged.ts';
import { span } from '../../ui/text/line.ts';
import { askAtThisStop } from './questions.ts';
import type { ReviewStore } from './store.ts';

/** The store is not among these, since it has a question of its own before it is staged. */
export async function laterEdits({ snapshot: { repo, git, working } }: ReviewStore): Promise<string[]> {
  return (await editedSinceStaged(repo, git)).filter((path) => path !== working?.path);
}

async function askAboutEdits(store: ReviewStore): Promise<boolean> {
  const paths = await laterEdits(store);
  if (paths.length === 0) return true;
  const mayLeaveOut = store.snapshot.git.operation?.kind !== 'rebase';
  const choice = await askAtThisStop(store, {
    title: 'Stage the later changes?',
    text: [span(`You have changed or deleted ${listed(paths)}. That is not staged, so it would not be committed.`)],
    choices: ['Not now', 'Stage them', ...(mayLeaveOut ? ['Leave them out'] : [])],
  });
  if (choice === 1) await store.workbench.apply(planStageEdits(paths));
  return choice > 0;
}

async function askAboutMarkers(store: ReviewStore): Promise<boolean> {
  const markers = await stagedMarkers(store.snapshot.repo, store.snapshot.git);
  if (markers.length === 0) return true;
  const choice = await askAtThisStop(store, {
    title: 'Reopen the conflict?',
    text: [span(`${describeMarkers(markers)}.`, 'bad')],
    choices: ['Not now', 'Reopen it', 'Commit the marker'],
  });
  if (choice === 1) {
    await store.workbench.apply(planUnmerge(markers));
    store.showOpen(() => true);
  }
  return choice === 2;
}

/** Asks about whatever would make the commit differ from the answers on the screen, and returns whether to go on. */
export async function confirmWhatIsStaged(store: ReviewStore): Promise<boolean> {
  return (await askAboutEdits(store)) && askAboutMarkers(store);
}
