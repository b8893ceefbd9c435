import { own } from '../../base/json.ts';
import { compareText } from '../../base/text.ts';
import { type CheckedOutcome, outcomesOf } from '../../engine/annotations/merge/outcomes.ts';
import { describeValue } from '../../engine/annotations/review/prose.ts';
import type { Review } from '../../engine/annotations/review/review.ts';
import { WHOLE_ENTRY } from '../../engine/annotations/store/field-path.ts';
import { entryOf } from '../../engine/annotations/store/store.ts';
import type { WorkingStore } from '../../engine/annotations/working-store.ts';

/** An item is a row of the list: a review, or an annotation that was merged without one. */
export interface Item {
  /** The id stays the same when the store is read again. */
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
  return field === WHOLE_ENTRY ? 'whole annotation' : field;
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

/** Returns everything that the item's row and panes say, for the filter. */
export function textOfItem({ nodeId, label, review }: Item, working: WorkingStore | undefined): string {
  const values = review
    ? [review.ours?.value, review.theirs?.value, review.base?.value, review.live]
    : [own(working && entryOf(working.store, nodeId), 'annotation')];
  return [nodeId, label, ...values.flatMap((value) => (value === undefined ? [] : describeValue(value)))].join('\n');
}
