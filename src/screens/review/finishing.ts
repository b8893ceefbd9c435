import { relative } from 'node:path';
import { refusal } from '../../base/errors.ts';
import { abortOf, saveBeforeDiscarding, skipOf } from '../../base/git/abort.ts';
import { type Continuation, continuationOf, continueOperation } from '../../base/git/continue.ts';
import { positionOf } from '../../base/git/heads.ts';
import { describeOperation } from '../../base/git/operation.ts';
import { capitalized, plural } from '../../base/text.ts';
import { forgetOriginals } from '../../engine/conflicts/originals.ts';
import { runInTerminal } from '../../ui/terminal/editor.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { stepLine } from './lists.tsx';
import type { ReviewStore } from './store.ts';

/** Returns git's next step, once nothing is unmerged. */
export function nextStepOf({ snapshot: { repo, git } }: ReviewStore): Continuation | undefined {
  return git.operation && git.unmerged.length === 0 ? continuationOf(repo, git.operation) : undefined;
}

export function abortStepOf({ snapshot: { git } }: ReviewStore): Continuation | undefined {
  return git.operation && abortOf(git.operation);
}

export function skipStepOf({ snapshot: { repo, git } }: ReviewStore): Continuation | undefined {
  return git.operation && skipOf(repo, git.operation);
}

const commandOf = ({ args }: Continuation): string => `git ${args.join(' ')}`;

/** Asks whether to take one of git's steps. It throws if git has moved on while the question was open. */
async function confirm(
  { workbench, snapshot }: ReviewStore,
  { label }: Continuation,
  text: Line,
  refuse: string,
): Promise<boolean> {
  if (!(await workbench.ask({ title: `${capitalized(label)}?`, text, choices: [refuse, capitalized(label)] })))
    return false;
  if ((await positionOf(snapshot.repo)) !== snapshot.git.position)
    throw refusal('Git has moved on since you were asked, so nothing was done. Look again.');
  return true;
}

/** Runs the step, and loads the next stop if there is one. */
async function run(store: ReviewStore, step: Continuation): Promise<void> {
  const { workbench } = store;
  const { repo, git } = store.snapshot;
  const { status, stdout, stderr } = await continueOperation(repo, step, (args) =>
    workbench.handOff(() => runInTerminal('git', args, repo.root)),
  );
  // A hook or a passphrase prompt may have drawn on the terminal.
  workbench.repaint();
  await workbench.disk.refresh();
  store.showOpen(() => true);
  const { position, unmerged, operation } = store.snapshot.git;
  const hasMoved = position !== git.position || operation?.kind === 'am';
  if (hasMoved) forgetOriginals(repo, position);
  if (status === 0 || (hasMoved && (unmerged.length > 0 || operation?.isUnapplied))) return;
  throw refusal(
    `\`${commandOf(step)}\` failed with status ${status}.\n\n${`${stdout}${stderr}`.replaceAll('\r', '\n').trim()}`,
  );
}

export function remainingText({ remaining }: ReviewStore): Line {
  return remaining.flatMap((step) => [...stepLine(step), span('\n')]);
}

export async function offerNextStep(store: ReviewStore): Promise<void> {
  const { workbench, snapshot, remaining } = store;
  const step = nextStepOf(store);
  if (!step) return;
  const open = snapshot.reviews.length;
  const text = [
    span(`Nothing is unmerged. This runs \`${commandOf(step)}\`.`),
    span(
      open > 0 ? `\n${plural(open, 'review stays', 'reviews stay')} open in the store, to resolve later.` : '',
      'bad',
    ),
    span(workbench.disk.canStage ? '\nThe store has changes that are not staged, and they are left out.' : '', 'bad'),
    ...(remaining.length > 0 ? [span('\n\nStill to come:\n'), ...remainingText(store)] : []),
  ];
  if (!(await confirm(store, step, text, 'Not now'))) return;
  await run(store, step);
  const { operation } = store.snapshot.git;
  workbench.notify(
    operation ? `Git stopped again: ${describeOperation(operation)}` : `The ${step.args[0]} is done`,
    'good',
  );
}

/** Offers an abort or a skip, and copies what it would discard before it runs. */
export async function offerToDiscard(store: ReviewStore, step: Continuation): Promise<void> {
  const { repo, git } = store.snapshot;
  const subject = step.args[1] === '--skip' && git.operation?.theirs.commit?.subject;
  const text = [
    span(subject ? `"${subject}" is left out.\n` : '', 'strong'),
    span(
      `This runs \`${commandOf(step)}\`, which discards your answers and the open hunks. Every changed file is copied first.`,
    ),
  ];
  if (!(await confirm(store, step, text, 'Cancel'))) return;
  const folder = await saveBeforeDiscarding(repo, git);
  await run(store, step);
  store.workbench.notify(`The copies are in ${relative(repo.root, folder)}`, 'good');
}
