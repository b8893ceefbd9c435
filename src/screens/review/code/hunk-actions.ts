import { basename } from 'node:path';
import { attempt, isExpected, refusal, TendError, withSentences } from '../../../base/errors.ts';
import { readText } from '../../../base/files.ts';
import { withLineEndingsOf } from '../../../base/line-endings.ts';
import { plainText } from '../../../base/text.ts';
import { otherSide } from '../../../engine/annotations/merge/three-way.ts';
import type { Side } from '../../../engine/annotations/store/markers.ts';
import { asBytes, isUtf8Text, readable } from '../../../engine/conflicts/bytes.ts';
import { hunksIn } from '../../../engine/conflicts/describe.ts';
import { planAnswer, planOverride, planReopenHunk, withRange } from '../../../engine/conflicts/hunk-changes.ts';
import { hasSameSides } from '../../../engine/conflicts/hunks.ts';
import { withOneBom } from '../../../engine/conflicts/results.ts';
import { unless } from '../../../ui/input/bindings.ts';
import { codeText } from '../../../ui/syntax/highlighter.ts';
import { span } from '../../../ui/text/line.ts';
import { editDraft } from '../../shared/editing.ts';
import type { Actions } from '../item-view.ts';
import { answerName, type HunkItem, NEW_TEXT } from '../items.ts';
import { askAtThisStop, confirmOverride } from '../questions.ts';
import type { ReviewStore } from '../store.ts';
import { analysisOf, shownCandidate } from './candidates.ts';
import { shownText } from './excerpt.ts';
import { takeWholeFile } from './file-actions.ts';
import { type Picking, startPicking, withLineToggled, withSideToggled } from './picking.ts';
import { applyAnswer, applyToFile, editFile } from './saving.ts';

type Answer = NonNullable<HunkItem['answer']>;

function save(store: ReviewStore, { conflict, hunk }: HunkItem, text: string, done = 'Saved a hunk of'): Promise<void> {
  return applyAnswer(store, conflict, planAnswer(conflict, hunk, text), done);
}

/** Gives an edited text the line endings of the hunk, and a last newline unless the hunk ends a file that has none. */
function asAnswer(edited: string, start: string, { hunk }: HunkItem): string {
  const text = plainText(edited).replace(/\n$/, '');
  const lacksNewline = [hunk.ours, hunk.theirs].every((side) => !side.endsWith('\n'));
  const whole = text === '' || lacksNewline ? text : `${text}\n`;
  return withOneBom(asBytes(withLineEndingsOf(start.includes('\n') ? start : start + hunk.newline, whole)), hunk);
}

async function saveEdit(store: ReviewStore, shown: HunkItem, answer: string): Promise<void> {
  // The file may have been edited elsewhere meanwhile. The answer still fits as long as this hunk is unchanged.
  await store.workbench.disk.refresh();
  const item = store.open.find(({ id }) => id === shown.id);
  if (item?.kind !== 'hunk' || !hasSameSides(item.hunk, shown.hunk))
    throw refusal('This hunk has changed since it was shown, so nothing was written.');
  const { conflict, hunk } = item;
  const hunks = attempt(() => hunksIn(conflict, withRange(conflict.text ?? '', hunk, answer)));
  if (hunks instanceof TendError)
    throw refusal('Your edit has a part of the conflict markers, so nothing was written.');
  await save(store, item, answer);
}

/** Opens the result alone in the editor, or the hunk with its markers if there is no result yet. */
async function edit(store: ReviewStore, item: HunkItem): Promise<void> {
  const { workbench } = store;
  const { conflict, hunk, id } = item;
  const bytes = shownCandidate(store, item).text ?? conflict.text?.slice(hunk.start, hunk.end) ?? '';
  // Only the person's editor knows how to read another encoding.
  if (!isUtf8Text(bytes)) return editFile(store, conflict, hunk.line);
  const start = readable(bytes);
  const clean = plainText(start).replace(/\n$/, '');
  const draft = workbench.drafts.pathOf(id);
  const resumed = (draft && readText(draft)?.replace(/\r?\n$/, '')) ?? clean;
  const edited = await editDraft(workbench, id, basename(conflict.path), resumed);
  if (plainText(edited).replace(/\n$/, '') === clean) {
    workbench.drafts.drop(id);
    return workbench.notify('You changed nothing, so nothing was saved');
  }
  await saveEdit(store, item, asAnswer(edited, start, item)).catch((error: unknown) => {
    throw isExpected(error) ? withSentences(error, [`Your text is kept in ${workbench.drafts.pathOf(id)}`]) : error;
  });
  workbench.drafts.drop(id);
}

function showNextCandidate(store: ReviewStore, { id }: HunkItem, count: number): void {
  const { candidates } = store.state;
  store.update({ candidates: new Map(candidates).set(id, ((candidates.get(id) ?? 0) + 1) % count) });
}

async function override(store: ReviewStore, item: HunkItem, { file, range }: Answer, side: Side): Promise<void> {
  const { conflict, hunk, origin } = item;
  const remark = file.isStaged ? 'The file will have to be staged again.' : '';
  if (!(await confirmOverride(store, side, origin, `line ${range.line} of ${conflict.path}`, remark))) return;
  await applyAnswer(store, conflict, planOverride(file, range, hunk[side]), 'Changed an answer in');
}

async function reopen(store: ReviewStore, { conflict }: HunkItem, { file, range }: Answer): Promise<void> {
  const lines = codeText(shownText(file.text?.slice(range.start, range.end) ?? ''), conflict.path);
  const text = [span('The conflict takes the place of these lines, which neither side has:\n\n', 'strong'), ...lines];
  const question = { title: 'Reopen it?', text, choices: ['Cancel', 'Reopen it'], isWide: true };
  if (answerName(file, range) === NEW_TEXT && !(await askAtThisStop(store, question))) return;
  await applyToFile(store, planReopenHunk(file, range));
  store.showOpen((item) => item.kind === 'hunk' && item.subject === conflict.path && item.hunk.start === range.start);
  store.workbench.notify(`Reopened line ${range.line}`, 'good');
}

function answeredActions(store: ReviewStore, item: HunkItem, answer: Answer): Actions {
  const take = (side: Side): Actions['ours'] =>
    unless(shownCandidate(store, item).text !== item.hunk[side], `The answer is ${side} already`) ??
    (() => override(store, item, answer, side));
  return {
    ours: take('ours'),
    theirs: take('theirs'),
    reopen: () => reopen(store, item, answer),
    editInEditor: () => editFile(store, item.conflict, answer.range.line),
  };
}

function pickingActions(store: ReviewStore, picking: Picking): Actions {
  return {
    toggle: () => store.update({ picking: withLineToggled(picking) }),
    ours: () => store.update({ picking: withSideToggled(picking, 'ours') }),
    theirs: () => store.update({ picking: withSideToggled(picking, 'theirs') }),
    nextCandidate: () => store.update({ picking: { ...picking, first: otherSide(picking.first) } }),
  };
}

export function hunkActions(store: ReviewStore, item: HunkItem): Actions {
  const { conflict, hunk, answer, origin } = item;
  if (answer) return answeredActions(store, item, answer);
  const { text } = shownCandidate(store, item);
  const shared: Actions = {
    accept:
      text === undefined
        ? 'There is no result to accept yet'
        : (unless(store.focus !== 'source', 'Press `f` to see the result first') ?? (() => save(store, item, text))),
    edit: () => edit(store, item),
  };
  if (store.state.picking) return { ...shared, ...pickingActions(store, store.state.picking) };
  const take = (side: Side) => () => save(store, item, hunk[side], `Kept ${origin?.[side].name ?? side} in`);
  const count = analysisOf(store.snapshot.repo, item).candidates.length;
  return {
    ...shared,
    ours: take('ours'),
    theirs: take('theirs'),
    combine: () => store.update({ picking: startPicking(item) }, 'sides'),
    nextCandidate: unless(count > 1, 'There is no other candidate') ?? (() => showNextCandidate(store, item, count)),
    editInEditor: () => editFile(store, conflict, hunk.line),
    wholeFile: () => takeWholeFile(store, item),
  };
}
