import { refusal } from '../../base/errors.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import { type Continuation, continuationOf, continueUnattended } from '../../base/git/continue.ts';
import { describeOperation, positionOf } from '../../base/git/operation.ts';
import { plural } from '../../base/text.ts';
import { planMerge, planStage } from '../../engine/annotations/merge/write.ts';
import { listReviews } from '../../engine/annotations/review/list.ts';
import { runInTerminal } from '../../ui/editor.ts';
import { span } from '../../ui/line.ts';
import { freshStore } from './answer.ts';
import type { ReviewModel } from './model.ts';
import { readSource } from './source.ts';

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Git's next step, once nothing is unmerged. */
export function nextStepOf({ snapshot: { repo, git } }: ReviewModel): Continuation | undefined {
  return git.operation && git.unmerged.length === 0 ? continuationOf(repo, git.operation) : undefined;
}

export async function writeMerge(model: ReviewModel): Promise<void> {
  const working = await freshStore(model);
  await model.workbench.apply(planMerge(working));
  model.workbench.notify(`Wrote ${working.path}`, 'good');
}

async function runNextStep(
  { workbench, snapshot: { repo } }: ReviewModel,
  step: Continuation,
): Promise<{ status: number; output: string }> {
  if (step.interactive)
    return { status: await workbench.handOff(() => runInTerminal('git', step.args, repo.root)), output: '' };
  const { status, stdout, stderr } = await continueUnattended(repo, step);
  // A hook or a passphrase prompt may have drawn on the terminal.
  workbench.repaint();
  return { status, output: `${stdout}${stderr}`.replaceAll('\r', '\n').trim() };
}

export async function offerNextStep(model: ReviewModel): Promise<void> {
  const { workbench } = model;
  const step = nextStepOf(model);
  if (!step) return;
  const command = `git ${step.args.join(' ')}`;
  const open = model.reviews.length;
  const text = [
    span(`Nothing is unmerged. This runs \`${command}\`.`),
    span(
      open > 0 ? `\n${plural(open, 'review stays', 'reviews stay')} open in the store, to settle later.` : '',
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

  const before = await positionOf(model.snapshot.repo);
  const { status, output } = await runNextStep(model, step);
  const hasMoved = before !== (await positionOf(model.snapshot.repo));
  await workbench.disk.refresh();
  model.update({ filter: '', showsMerged: false, isZoomed: false, focus: 'list' });
  model.update({ cursor: 0 });
  const { operation, unmerged } = model.snapshot.git;
  if (status !== 0 && !(hasMoved && unmerged.length > 0))
    throw refusal(`\`${command}\` failed with status ${status}.\n\n${output}`);
  workbench.notify(
    operation ? `Git stopped again: ${describeOperation(operation)}` : `The ${step.args[0]} is done`,
    'good',
  );
}

export async function stageStore(model: ReviewModel): Promise<void> {
  const { workbench } = model;
  let working = await freshStore(model);
  const open = listReviews(working).length;
  if (open > 0) {
    const count = plural(open, 'review');
    const text = [
      span(
        `${plural(open, 'review remains', 'reviews remain')}. The store is valid, and keeps both sides of each until someone settles it.`,
      ),
    ];
    if (
      !(await workbench.ask({ title: `Stage ${working.path}?`, text, choices: ['Cancel', `Stage with ${count} open`] }))
    )
      return;
    working = await freshStore(model);
  }
  await workbench.apply(planStage(working));
  workbench.notify(`Staged ${working.path}`, 'good');
  await offerNextStep(model);
}

export async function stageFile(model: ReviewModel, path: string): Promise<void> {
  const line = firstConflictLine(readSource(model, path)?.join('\n') ?? '');
  if (line !== undefined) throw refusal(`${path} still has a conflict marker on line ${line}.`);
  await model.workbench.apply({ title: `stage ${path}`, changes: [{ kind: 'index', path }] });
  model.workbench.notify(`Staged ${path}`, 'good');
  await offerNextStep(model);
}
