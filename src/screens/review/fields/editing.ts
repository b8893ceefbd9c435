import { attempt, isExpected, refusal, TendError } from '../../../base/errors.ts';
import { equal, type MaybeJson } from '../../../base/json.ts';
import { plainText } from '../../../base/text.ts';
import { decisionFrom, liveValueOf } from '../../../engine/annotations/review/answers.ts';
import {
  asProse,
  describeValue,
  fromProse,
  type Notation,
  notationToEdit,
} from '../../../engine/annotations/review/prose.ts';
import type { Review } from '../../../engine/annotations/review/review.ts';
import { idOf } from '../../../engine/annotations/review/review.ts';
import type { WorkingStore } from '../../../engine/annotations/working-store.ts';
import { applyKey, createTextField, textOf } from '../../../ui/input/text-field.ts';
import { editDraft } from '../../shared/editing.ts';
import type { Typing } from '../../workbench.ts';
import { fieldLabel } from '../items.ts';
import type { Overtaken } from '../state.ts';
import type { ReviewStore } from '../store.ts';
import { saveValue } from './answering.ts';
import { resultOf, withDraft } from './results.ts';

const MAX_INLINE_LENGTH = 160;
const SUFFIXES: Record<Notation, string> = { text: 'txt', list: 'md', map: 'txt', json: 'json' };

function textToEdit({ state }: ReviewStore, review: Review): { text: string; notation: Notation } {
  const { value, refused } = resultOf(state, review);
  const notation = notationToEdit(review.field, value ?? review.ours?.value ?? review.theirs?.value);
  return refused ?? { text: asProse(value, notation), notation };
}

/** If someone else wrote the field during the edit, this asks again with both texts. Returns whether that was the case. */
async function askAgain(store: ReviewStore, review: Review, value: MaybeJson, text: string): Promise<boolean> {
  const { workbench } = store;
  await workbench.disk.refresh();
  const { working, reviews } = store.snapshot;
  const isStillOpen = reviews.some((open) => idOf(open) === idOf(review));
  if (!working || ((isStillOpen || review.hasNoMarker) && equal(liveValueOf(working, review), review.live)))
    return false;
  if (!working.store.entries.has(review.nodeId)) {
    const path = workbench.drafts.create(`${fieldLabel(review)}.txt`, text);
    throw refusal(`Someone else deleted this annotation meanwhile, so nothing was written. Your text is in ${path}`);
  }
  const overtaken = new Map(store.state.overtaken).set(idOf(review), { review, value });
  store.update({ ...withDraft(store.state, review, undefined), overtaken });
  store.showOpen(({ id }) => id === idOf(review));
  workbench.notify('Someone wrote this meanwhile. Choose again.', 'bad');
  return true;
}

/** Returns the question between the person's edit and what the field holds now. */
export function overtakenReview(working: WorkingStore, { review, value }: Overtaken): Review {
  const clash = { path: review.field, base: review.live, ours: value, theirs: liveValueOf(working, review) };
  const origin = {
    ours: { name: 'your edit', role: 'not saved', commit: undefined },
    theirs: { name: 'the store', role: 'written meanwhile', commit: undefined },
  };
  return { ...decisionFrom(working, review.nodeId, clash), origin };
}

/** Saves an edit. Whatever stops that, the text stays in the result pane. */
async function saveEdit(store: ReviewStore, review: Review, text: string, notation: Notation): Promise<void> {
  const value = attempt(() => fromProse(review.field, text, notation));
  const keepDraft = (error: Error): void =>
    store.update(
      withDraft(store.state, review, {
        kind: 'draft',
        value: undefined,
        refused: { text: plainText(text).trimEnd(), notation, reason: error.message },
      }),
    );
  if (value instanceof TendError) return keepDraft(value);
  store.update(withDraft(store.state, review, { kind: 'draft', value }));
  if (value === undefined) return store.workbench.notify('An empty value is not saved. Press `a` to remove the value.');
  try {
    await saveValue(store, review, value);
  } catch (error) {
    if (error instanceof TendError && error.rule === 'invalid-value') keepDraft(error);
    else if (!isExpected(error) || !(await askAgain(store, review, value, text))) throw error;
  }
}

export async function editInEditor(store: ReviewStore, review: Review): Promise<void> {
  const { text, notation } = textToEdit(store, review);
  const { workbench } = store;
  const edited = await editDraft(workbench, idOf(review), `${fieldLabel(review)}.${SUFFIXES[notation]}`, text);
  try {
    if (plainText(edited).trim() === plainText(text).trim())
      workbench.notify('You changed nothing, so nothing was saved');
    else await saveEdit(store, review, edited, notation);
  } finally {
    // The text is now saved, or it is the review's draft, which `typedTexts` keeps.
    workbench.drafts.drop(idOf(review));
  }
}

/** Edits one line in the result pane, and anything longer in the editor. */
export function edit(store: ReviewStore, review: Review): unknown {
  const { text, notation } = textToEdit(store, review);
  if (notation !== 'text' || text.includes('\n') || text.length > MAX_INLINE_LENGTH) return editInEditor(store, review);
  return store.update({ editing: { review, field: createTextField(text) } });
}

/** Returns the texts of the drafts, and that of the field which is being edited. */
export function typedTexts(store: ReviewStore): string[] {
  const { drafts, editing, overtaken } = store.state;
  const texts = [...drafts.values()]
    .filter(({ kind }) => kind === 'draft')
    .map(({ value, refused }) => refused?.text ?? (value === undefined ? '' : describeValue(value)));
  const isEdited = editing && textOf(editing.field) !== textToEdit(store, editing.review).text;
  const waiting = [...overtaken.values()].map(({ value }) => (value === undefined ? '' : describeValue(value)));
  return [...texts, ...waiting, ...(isEdited ? [textOf(editing.field)] : [])].filter(Boolean);
}

export function inlineEditing(store: ReviewStore): Typing | undefined {
  const { editing } = store.state;
  if (!editing) return undefined;
  const { review, field } = editing;
  const text = textOf(field);
  return {
    hints: [
      ['Enter', 'save'],
      ['Esc', 'stop, and keep the draft'],
    ],
    press(key) {
      if (key.name === 'escape') {
        const isChanged = text !== textToEdit(store, review).text;
        return store.update(
          isChanged
            ? withDraft(store.state, review, { kind: 'draft', value: text.trim() || undefined })
            : { editing: undefined },
        );
      }
      if (key.name !== 'enter') return store.update({ editing: { review, field: applyKey(field, key) } });
      return key.batched
        ? store.workbench.notify('Press `Enter` again to save')
        : saveEdit(store, review, text, 'text');
    },
  };
}
