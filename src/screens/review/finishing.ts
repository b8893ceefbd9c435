import type { ChangeSet } from '../../base/changes/change-set.ts';
import { refusal } from '../../base/errors.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import { type Continuation, continuationOf, continueOperation } from '../../base/git/continue.ts';
import { describeOperation, positionOf } from '../../base/git/operation.ts';
import { readGitState } from '../../base/git/state.ts';
import { capitalized, plural } from '../../base/text.ts';
import { missingChangesWarning } from '../../engine/annotations/merge/outcomes.ts';
import { planMerge, planStage } from '../../engine/annotations/merge/write.ts';
import { listReviews } from '../../engine/annotations/review/list.ts';
import { loadStore } from '../../engine/annotations/working-store.ts';
import { runInTerminal } from '../../ui/terminal/editor.ts';
import { span } from '../../ui/text/line.ts';
import { approve } from '../shared/changes.ts';
import { readSource } from '../shared/source.ts';
import type { ReviewStore } from './store.ts';

/** Returns git's next step, once nothing is unmerged. */
export function nextStepOf({ snapshot: { repo, git } }: ReviewStore): Continuation | undefined {
  return git.operation && git.unmerged.length === 0 ? continuationOf(repo, git.operation) : undefined;
}

export async function writeMerge(store: ReviewStore): Promise<void> {
  const working = await store.workbench.disk.freshStore();
  await store.workbench.apply(planMerge(working));
  store.workbench.notify(`Wrote ${working.path}`, 'good');
}

async function runNextStep(
  { workbench, snapshot: { repo } }: ReviewStore,
  step: Continuation,
): Promise<{ status: number; output: string }> {
  const { status, stdout, stderr } = await continueOperation(repo, step, (args) =>
    workbench.handOff(() => runInTerminal('git', args, repo.root)),
  );
  // A hook or a passphrase prompt may have drawn on the terminal.
  workbench.repaint();
  return { status, output: `${stdout}${stderr}`.replaceAll('\r', '\n').trim() };
}

export async function offerNextStep(store: ReviewStore): Promise<void> {
  const { workbench } = store;
  const step = nextStepOf(store);
  if (!step) return;
  const command = `git ${step.args.join(' ')}`;
  const open = store.reviews.length;
  const text = [
    span(`Nothing is unmerged. This runs \`${command}\`.`),
    span(
      open > 0 ? `\n${plural(open, 'review stays', 'reviews stay')} open in the store, to resolve later.` : '',
      'bad',
    ),
    span(workbench.disk.canStage ? '\nThe store has changes that are not staged, and they are left out.' : '', 'bad'),
  ];
  if (
    !(await workbench.ask({
      title: `${capitalized(step.label)}?`,
      text,
      choices: ['Not now', capitalized(step.label)],
    }))
  )
    return;

  const before = await positionOf(store.snapshot.repo);
  const { status, output } = await runNextStep(store, step);
  const hasMoved = before !== (await positionOf(store.snapshot.repo));
  await workbench.disk.refresh();
  store.startOver();
  store.list.select(0);
  const { operation, unmerged } = store.snapshot.git;
  if (status !== 0 && !(hasMoved && unmerged.length > 0))
    throw refusal(`\`${command}\` failed with status ${status}.\n\n${output}`);
  workbench.notify(
    operation ? `Git stopped again: ${describeOperation(operation)}` : `The ${step.args[0]} is done`,
    'good',
  );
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
  await offerNextStep(store);
}

export async function stageStore(store: ReviewStore): Promise<void> {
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

export async function stageFile(store: ReviewStore, path: string): Promise<void> {
  const line = firstConflictLine(readSource(store.snapshot.repo, path)?.lines.join('\n') ?? '');
  if (line !== undefined) throw refusal(`${path} still has a conflict marker on line ${line}.`);
  await stage(store, { title: `stage ${path}`, changes: [{ kind: 'index', path }] }, path);
}
