import { attempt, isExpected, refusal, TendError } from '../../base/errors.ts';
import { plainText } from '../../base/text.ts';
import {
  asProse,
  describeValue,
  fromProse,
  type Notation,
  notationToEdit,
} from '../../engine/annotations/review/prose.ts';
import type { Review } from '../../engine/annotations/review/review.ts';
import { applyKey, createTextField, textOf } from '../../ui/input/text-field.ts';
import { editDraft } from '../shared/editing.ts';
import type { Typing } from '../workbench.ts';
import { saveValue } from './answering.ts';
import { fieldLabel, idOf } from './items.ts';
import { resultOf, withDraft } from './results.ts';
import type { ReviewStore } from './store.ts';

const MAX_INLINE_LENGTH = 160;
const SUFFIXES: Record<Notation, string> = { text: 'txt', list: 'md', map: 'txt', json: 'json' };

function textToEdit({ state }: ReviewStore, review: Review): { text: string; notation: Notation } {
  const { value, refused } = resultOf(state, review);
  const notation = notationToEdit(review.field, value ?? review.ours?.value ?? review.theirs?.value);
  return refused ?? { text: asProse(value, notation), notation };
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
    else if (!isExpected(error) || store.snapshot.reviews.some((open) => idOf(open) === idOf(review))) throw error;
    else {
      // The review is gone, and its result pane with it.
      const path = store.workbench.drafts.create(`${fieldLabel(review)}.${SUFFIXES[notation]}`, text);
      throw refusal(`Someone else resolved this review meanwhile, so nothing was written. Your text is in ${path}`);
    }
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
  const { drafts, editing } = store.state;
  const texts = [...drafts.values()]
    .filter(({ kind }) => kind === 'draft')
    .map(({ value, refused }) => refused?.text ?? (value === undefined ? '' : describeValue(value)));
  const isEdited = editing && textOf(editing.field) !== textToEdit(store, editing.review).text;
  return [...texts, ...(isEdited ? [textOf(editing.field)] : [])].filter(Boolean);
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
