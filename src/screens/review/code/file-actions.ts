import { describeSide } from '../../../base/git/operation.ts';
import { capitalized, plural } from '../../../base/text.ts';
import { SIDES } from '../../../engine/annotations/store/markers.ts';
import type { Conflict } from '../../../engine/conflicts/conflict.ts';
import { explain } from '../../../engine/conflicts/explain.ts';
import {
  type Choice,
  planChoice,
  planMergeAgain,
  planReopenFile,
  planWholeVersion,
} from '../../../engine/conflicts/file-changes.ts';
import { planSideForAll } from '../../../engine/conflicts/hunk-changes.ts';
import { span } from '../../../ui/text/line.ts';
import { offerNextStep } from '../finishing.ts';
import type { Actions } from '../item-view.ts';
import type { FileItem, HunkItem } from '../items.ts';
import { askAtThisStop } from '../questions.ts';
import type { ReviewStore } from '../store.ts';
import { applyAnswer, applyToFile, editFile } from './saving.ts';

/** An outcome for a whole file is recorded in the index, so it is asked for as staging is. */
async function choose(
  store: ReviewStore,
  { conflict, origin }: FileItem,
  choice: Choice,
  outcome: string,
): Promise<void> {
  const { repo, git } = store.snapshot;
  const text = [span(`${conflict.path}\n`, 'strong'), span(explain(conflict, origin).sentence)];
  const choices = ['Cancel', `${capitalized(outcome)}, and stage that`];
  if (!(await askAtThisStop(store, { title: `${capitalized(outcome)}?`, text, choices }))) return;
  await applyAnswer(store, conflict, await planChoice(repo, git.position, conflict, choice), 'Resolved and staged');
  await offerNextStep(store);
}

export async function takeWholeFile(store: ReviewStore, { conflict, origin }: FileItem | HunkItem): Promise<void> {
  const { repo } = store.snapshot;
  const count = conflict.hunks.length;
  const inHunks = SIDES.map((side) => ({
    label: `Take ${side} in ${count === 1 ? 'the open hunk' : `all ${plural(count, 'open hunk')}`}`,
    plan: () => planSideForAll(conflict, side),
  }));
  const whole = SIDES.map((side) => ({
    label: `Take the whole file from ${side}`,
    plan: () => planWholeVersion(repo, conflict, side),
  }));
  const options = count > 0 ? [...inHunks, ...whole] : whole;
  const text = [
    ...SIDES.flatMap((side) => [span(side, side), span(` is ${describeSide(origin?.[side])}\n`)]),
    span('Taking the whole file also drops your edits, and the changes of the other side that had no conflict.', 'dim'),
  ];
  const choices = ['Cancel', ...options.map(({ label }) => label)];
  const chosen = options[(await askAtThisStop(store, { title: `One side for ${conflict.path}`, text, choices })) - 1];
  if (chosen) await applyAnswer(store, conflict, await chosen.plan(), 'Saved');
}

async function reopen(store: ReviewStore, conflict: Conflict): Promise<void> {
  await store.workbench.apply(await planReopenFile(store.snapshot.repo, store.snapshot.git.position, conflict));
  store.showOpen(({ subject }) => subject === conflict.path);
  store.workbench.notify(`Reopened ${conflict.path}`, 'good');
}

/** This is for a file whose hunks are not known, because its markers are broken, or rerere or another tool resolved it. */
async function startOver(store: ReviewStore, conflict: Conflict): Promise<void> {
  const text = [span(`This merges the two sides of ${conflict.path} again, in place of what the file holds now.`)];
  if (!(await askAtThisStop(store, { title: 'Reopen the file?', text, choices: ['Cancel', 'Merge it again'] }))) return;
  await applyToFile(store, await planMergeAgain(store.snapshot.repo, conflict));
  store.showOpen(({ subject }) => subject === conflict.path);
  store.workbench.notify(`Reopened ${conflict.path}`, 'good');
}

export function fileActions(store: ReviewStore, item: FileItem): Actions {
  const { conflict, origin, answer } = item;
  const edit = (): unknown => editFile(store, conflict, conflict.problem?.place?.line);
  const ofTextFile = {
    edit,
    editInEditor: edit,
    wholeFile: () => takeWholeFile(store, item),
    reopen: () => startOver(store, conflict),
  };
  if (conflict.problem) {
    const { message, rule } = conflict.problem;
    return { ours: message, theirs: message, combine: message, ...(rule && ofTextFile) };
  }
  if (conflict.state === 'done') return ofTextFile;
  const { outcomes } = explain(conflict, origin);
  // Git keeps a file with a working-tree-encoding as UTF-8, so its sides are text although the file does not look it.
  const hasText = conflict.text !== undefined || conflict.kind === 'both-modified' || conflict.kind === 'both-added';
  const actionFor = (choice: Choice): Actions['ours'] => {
    const outcome = outcomes[choice];
    if (choice === answer) return 'That is the answer already';
    return outcome ? () => choose(store, item, choice, outcome) : 'That is not an outcome of this conflict';
  };
  return {
    ours: actionFor('ours'),
    theirs: actionFor('theirs'),
    combine: actionFor('both'),
    accept: actionFor('work-tree'),
    reopen: answer && (() => reopen(store, conflict)),
    edit: hasText ? edit : 'There is no text file to edit',
  };
}
