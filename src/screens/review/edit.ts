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
import { applyKey, createTextField, textOf } from '../../ui/text-field.ts';
import { editDraft } from '../files.ts';
import type { Typing } from '../screen.ts';
import { saveValue } from './answer.ts';
import { fieldLabel, idOf } from './items.ts';
import type { ReviewModel } from './model.ts';
import { resultOf, withDraft } from './state.ts';

const MAX_INLINE_LENGTH = 160;
const SUFFIXES: Record<Notation, string> = { text: 'txt', list: 'md', map: 'txt', json: 'json' };

function textToEdit({ state }: ReviewModel, review: Review): { text: string; notation: Notation } {
  const { value, refused } = resultOf(state, review);
  const notation = notationToEdit(review.field, value ?? review.ours?.value ?? review.theirs?.value);
  return refused ?? { text: asProse(value, notation), notation };
}

/** Whatever stops the save, the text stays in the result pane. */
async function saveEdit(model: ReviewModel, review: Review, text: string, notation: Notation): Promise<void> {
  const value = attempt(() => fromProse(review.field, text, notation));
  const keepDraft = (error: Error): void =>
    model.update(
      withDraft(model.state, review, {
        kind: 'draft',
        value: undefined,
        refused: { text: plainText(text).trimEnd(), notation, reason: error.message },
      }),
    );
  if (value instanceof TendError) return keepDraft(value);
  model.update(withDraft(model.state, review, { kind: 'draft', value }));
  if (value === undefined) return model.workbench.notify('Empty, so not saved: a removes the value');
  try {
    await saveValue(model, review, value);
  } catch (error) {
    if (error instanceof TendError && error.rule === 'invalid-value') keepDraft(error);
    else if (!isExpected(error) || model.snapshot.reviews.some((open) => idOf(open) === idOf(review))) throw error;
    else {
      // The review is gone, and its result pane with it.
      const path = model.workbench.drafts.create(`${fieldLabel(review)}.${SUFFIXES[notation]}`, text);
      throw refusal(`Someone else settled this review meanwhile, so nothing was written. Your text is in ${path}`);
    }
  }
}

export async function editInEditor(model: ReviewModel, review: Review): Promise<void> {
  const { text, notation } = textToEdit(model, review);
  const { workbench } = model;
  const edited = await editDraft(workbench, idOf(review), `${fieldLabel(review)}.${SUFFIXES[notation]}`, text);
  try {
    if (plainText(edited).trim() === plainText(text).trim()) workbench.notify('Not changed, so not saved');
    else await saveEdit(model, review, edited, notation);
  } finally {
    // The text is now saved, or it is the review's draft, which `typedTexts` keeps.
    workbench.drafts.drop(idOf(review));
  }
}

/** In the result pane for one line, and in the editor for anything longer. */
export function edit(model: ReviewModel, review: Review): unknown {
  const { text, notation } = textToEdit(model, review);
  if (notation !== 'text' || text.includes('\n') || text.length > MAX_INLINE_LENGTH) return editInEditor(model, review);
  return model.update({ editing: { review, field: createTextField(text) } });
}

/** Returns the texts of the drafts, and that of the field which is being edited. */
export function typedTexts(model: ReviewModel): string[] {
  const { drafts, editing } = model.state;
  const texts = [...drafts.values()]
    .filter(({ kind }) => kind === 'draft')
    .map(({ value, refused }) => refused?.text ?? (value === undefined ? '' : describeValue(value)));
  const isEdited = editing && textOf(editing.field) !== textToEdit(model, editing.review).text;
  return [...texts, ...(isEdited ? [textOf(editing.field)] : [])].filter(Boolean);
}

export function inlineEditing(model: ReviewModel): Typing | undefined {
  const { editing } = model.state;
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
        const isChanged = text !== textToEdit(model, review).text;
        return model.update(
          isChanged
            ? withDraft(model.state, review, { kind: 'draft', value: text.trim() || undefined })
            : { editing: undefined },
        );
      }
      if (key.name !== 'enter') return model.update({ editing: { review, field: applyKey(field, key) } });
      return key.batched ? model.workbench.notify('Press Enter again to save') : saveEdit(model, review, text, 'text');
    },
  };
}
