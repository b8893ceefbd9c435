import type { MaybeJson } from '../../base/json.ts';
import type { Review } from '../../engine/annotations/review/review.ts';
import type { TextField } from '../../ui/input/text-field.ts';
import type { Pair } from '../../workspace/forecast.ts';
import type { Picking } from './code/picking.ts';
import type { Combining, Result } from './fields/results.ts';

export type ListName = 'open' | 'answers' | 'forecast';

/** This is an edit that could not be saved, because someone else wrote the same field meanwhile. */
export interface Overtaken {
  review: Review;
  value: MaybeJson;
}

export interface ReviewState {
  /** This is the list that the person asked for. If nothing is open, another one is shown in its place. */
  wantedList: ListName;
  /** This is the pair of the forecast whose conflicts are listed. */
  pair?: Pair;
  showsBase: boolean;
  isZoomed: boolean;
  /** Editing and combining hold on to their review, whatever happens on disk meanwhile. */
  editing?: { review: Review; field: TextField };
  combining?: Combining;
  picking?: Picking;
  /** The drafts are kept by the ids of their reviews. */
  drafts: ReadonlyMap<string, Result>;
  overtaken: ReadonlyMap<string, Overtaken>;
  /** This holds which candidate the result pane shows, by the id of the hunk. */
  candidates: ReadonlyMap<string, number>;
}

export const FIRST_STATE: ReviewState = {
  wantedList: 'open',
  showsBase: false,
  isZoomed: false,
  drafts: new Map(),
  overtaken: new Map(),
  candidates: new Map(),
};
