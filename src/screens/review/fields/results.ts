import type { MaybeJson } from '../../../base/json.ts';
import { type Combination, combinedValue } from '../../../engine/annotations/review/combine.ts';
import type { Notation } from '../../../engine/annotations/review/prose.ts';
import { idOf, isTruncated, proposalFor, type Review } from '../../../engine/annotations/review/review.ts';
import type { ReviewState } from '../state.ts';

/** A result is what the result pane shows, and what `a` saves. */
export interface Result {
  kind: 'current' | 'proposal' | 'candidate' | 'combined' | 'draft';
  value: MaybeJson;
  isCut?: boolean;
  /** This is an edit that was not saved, exactly as it was typed. */
  refused?: { text: string; notation: Notation; reason: string };
}

export interface Combining {
  review: Review;
  combination: Combination;
  taken: number[];
  cursor: number;
}

const candidateLists = new WeakMap<Review, [Result, ...Result[]]>();

/** Returns the values that are worth offering besides the two sides, the likeliest first. */
export function candidatesFor(review: Review): [Result, ...Result[]] {
  let candidates = candidateLists.get(review);
  if (!candidates) {
    const proposal = proposalFor(review);
    const others = review.others.map(
      (other): Result => ({ kind: 'candidate', value: other.value, isCut: isTruncated(other) }),
    );
    candidates = [{ kind: 'current', value: review.live }, ...others];
    if (proposal !== undefined) candidates.unshift({ kind: 'proposal', value: proposal });
    candidateLists.set(review, candidates);
  }
  return candidates;
}

/** Returns the value that the annotation holds now. */
export const standingResult = (review: Review): Result =>
  candidatesFor(review).find(({ kind }) => kind === 'current') ?? candidatesFor(review)[0];

export function resultOf({ combining, drafts }: ReviewState, review: Review): Result {
  if (combining) return { kind: 'combined', value: combinedValue(combining.combination, combining.taken) };
  return drafts.get(idOf(review)) ?? candidatesFor(review)[0];
}

export function withDraft(state: ReviewState, review: Review, draft: Result | undefined): ReviewState {
  const drafts = new Map(state.drafts);
  if (draft) drafts.set(idOf(review), draft);
  else drafts.delete(idOf(review));
  return { ...state, drafts, editing: undefined, combining: undefined };
}

export function withNextCandidate(state: ReviewState, review: Review): ReviewState {
  const candidates = candidatesFor(review);
  const next = (candidates.indexOf(resultOf(state, review)) + 1) % candidates.length;
  return withDraft(state, review, next === 0 ? undefined : candidates[next]);
}
