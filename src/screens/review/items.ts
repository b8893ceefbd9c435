import { compareText } from '../../base/text.ts';
import { type CheckedOutcome, outcomesOf } from '../../engine/annotations/merge/outcomes.ts';
import type { Review } from '../../engine/annotations/review/review.ts';
import { WHOLE_ENTRY } from '../../engine/annotations/store/field-path.ts';
import type { WorkingStore } from '../../engine/annotations/working-store.ts';

/** A row of the list: a question, or something that was merged without one. */
export interface Item {
  /** The same from one reading of the store to the next. */
  id: string;
  nodeId: string;
  label: string;
  review?: Review;
  outcome?: CheckedOutcome;
}

export function idOf({ nodeId, field }: Review): string {
  return `${nodeId}\n${field}`;
}

export function fieldLabel({ field }: Review): string {
  return field === WHOLE_ENTRY ? 'whole note' : field;
}

export function reviewItem(review: Review): Item {
  return { id: idOf(review), nodeId: review.nodeId, label: fieldLabel(review), review };
}

export function mergedItems(working: WorkingStore | undefined): Item[] {
  return (working ? outcomesOf(working) : [])
    .filter(({ automatic, isMissing }) => automatic || isMissing)
    .sort((a, b) => Number(b.isMissing) - Number(a.isMissing) || compareText(a.id, b.id))
    .map((outcome) => ({
      id: outcome.id,
      nodeId: outcome.id,
      label: `${outcome.isMissing ? 'NOT IN THE FILE: ' : ''}${outcome.kind} by ${outcome.by}`,
      outcome,
    }));
}
