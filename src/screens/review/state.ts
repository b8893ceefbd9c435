import type { MaybeJson } from '../../base/json.ts';
import { type Combination, combinedValue } from '../../engine/annotations/review/combine.ts';
import type { Notation } from '../../engine/annotations/review/prose.ts';
import { isTruncated, proposalFor, type Review } from '../../engine/annotations/review/review.ts';
import { matches, type TextField } from '../../ui/text-field.ts';
import type { FilterState } from '../filter.ts';
import { type Item, idOf } from './items.ts';

export type PaneName = 'files' | 'list' | 'sides' | 'base' | 'result' | 'source';

/** What the result pane shows, and `a` saves. */
export interface Result {
  kind: 'current' | 'proposal' | 'candidate' | 'combined' | 'draft';
  value: MaybeJson;
  isCut?: boolean;
  /** An edit that was not saved, exactly as it was typed. */
  refused?: { text: string; notation: Notation; reason: string };
}

export interface Combining {
  review: Review;
  combination: Combination;
  taken: number[];
  cursor: number;
}

export interface ReviewState extends FilterState {
  focus: PaneName;
  cursor: number;
  fileCursor: number;
  showsMerged: boolean;
  showsBase: boolean;
  isZoomed: boolean;
  /** These two hold on to their review, whatever happens on disk meanwhile. */
  editing?: { review: Review; field: TextField };
  combining?: Combining;
  /** By review id. */
  drafts: ReadonlyMap<string, Result>;
}

export const INITIAL_STATE: ReviewState = {
  focus: 'list',
  cursor: 0,
  fileCursor: 0,
  showsMerged: false,
  showsBase: false,
  isZoomed: false,
  filter: '',
  drafts: new Map(),
};

export function filtered(items: Item[], filter: string): Item[] {
  return filter ? items.filter(({ nodeId, label }) => matches(`${nodeId} ${label}`, filter)) : items;
}

const candidateLists = new WeakMap<Review, [Result, ...Result[]]>();

/** The values worth offering besides the two sides, the likeliest first. */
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

/** Esc leaves one thing at a time, the innermost first. */
export function steppedBack(state: ReviewState, review: Review | undefined): ReviewState {
  if (state.combining) return { ...state, combining: undefined };
  if (state.isZoomed || state.focus !== 'list') return { ...state, isZoomed: false, focus: 'list' };
  if (review && state.drafts.has(idOf(review))) return withDraft(state, review, undefined);
  return state.filter ? { ...state, filter: '' } : { ...state, showsMerged: false };
}
