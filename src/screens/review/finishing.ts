import { relative } from 'node:path';
import { refusal } from '../../base/errors.ts';
import { abortOf, discardedFolder, saveBeforeDiscarding, skipOf, stageLaterEdits } from '../../base/git/abort.ts';
import { type Continuation, continuationOf, continueOperation } from '../../base/git/continue.ts';
import { hasStagedChanges } from '../../base/git/index-file.ts';
import { describeOperation } from '../../base/git/operation.ts';
import { capitalized, plural } from '../../base/text.ts';
import { forgetOriginals } from '../../engine/conflicts/originals.ts';
import { runInTerminal } from '../../ui/terminal/editor.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { confirmWhatIsStaged } from './last-checks.ts';
import { stepLine } from './lists.tsx';
import { askAtThisStop } from './questions.ts';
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

function confirm(store: ReviewStore, { label }: Continuation, text: Line, refuse: string): Promise<number> {
  return askAtThisStop(store, { title: `${capitalized(label)}?`, text, choices: [refuse, capitalized(label)] });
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
  if (!step || !(await confirmWhatIsStaged(store))) return;
  const skip = step.args[0] !== 'rebase' && skipStepOf(store);
  // A rebase drops a commit that has become empty, and the others refuse to go on.
  if (skip && !(await hasStagedChanges(snapshot.repo)))
    return offerToDiscard(store, skip, 'Your answers leave nothing to commit. ');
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
export async function offerToDiscard(store: ReviewStore, step: Continuation, reason = ''): Promise<void> {
  const { repo, git } = store.snapshot;
  const subject = step.args[1] === '--skip' && git.operation?.theirs.commit?.subject;
  const text = [
    span(subject ? `"${subject}" is left out.\n` : '', 'strong'),
    span(
      `${reason}This runs \`${commandOf(step)}\`, which discards your answers and the open hunks. Every changed file is first copied to ${relative(repo.root, discardedFolder(repo))}.`,
    ),
  ];
  if (!(await confirm(store, step, text, 'Cancel'))) return;
  const folder = await saveBeforeDiscarding(repo, git);
  await stageLaterEdits(repo);
  await run(store, step);
  store.workbench.notify(
    `${step.args[1] === '--skip' ? 'Skipped' : 'Aborted'}. See ${relative(repo.root, folder)}`,
    'good',
  );
}
