import { diffArrays } from 'diff';
import { equal, isObject, type Json, keysOfAll, type MaybeJson, objectFrom, own } from '../../../base/json.ts';
import { compareText } from '../../../base/text.ts';
import { WHOLE_ENTRY } from '../store/field-path.ts';
import { SIDES, type Side } from '../store/markers.ts';
import { isTruncated, type Review } from './review.ts';

const MAX_EDITS = 1000;

/** A part is one list item, map key or sentence that a person can select. */
export interface Part {
  from: Side | 'both';
  value: Json;
  /** The key is set for a part of a map. Only one part can be selected for each key. */
  key?: string;
}

/** Holds the parts of both sides. The selected parts are always saved in this order. */
export interface Combination {
  kind: 'list' | 'map' | 'text';
  parts: Part[];
}

function sequenceParts(ours: Json[], theirs: Json[]): Part[] {
  // The lists are ordered by value and not by side, so that a merge and a rebase give the same order.
  const oursFirst = compareText(JSON.stringify(ours), JSON.stringify(theirs)) < 0;
  const first = oursFirst ? ours : theirs;
  const second = oursFirst ? theirs : ours;
  const runs = diffArrays(first, second, { comparator: equal, maxEditLength: MAX_EDITS }) ?? [
    { value: first, removed: true, added: false },
    { value: second, removed: false, added: true },
  ];
  const [inFirst, inSecond] = [first, second].map((list) => new Set(list.map((item) => JSON.stringify(item))));
  return runs.flatMap(({ value: values, added, removed }) =>
    values.flatMap((value): Part[] => {
      // An item that one side only moved is still shared, and appears once.
      const isShared = (added ? inFirst : inSecond)?.has(JSON.stringify(value));
      if (isShared) return added ? [] : [{ from: 'both', value }];
      return [{ from: removed === oursFirst ? 'ours' : 'theirs', value }];
    }),
  );
}

function mapParts(maps: Record<Side, MaybeJson>): Part[] {
  return keysOfAll(maps.ours, maps.theirs)
    .sort()
    .flatMap((key): Part[] => {
      const shared = own(maps.ours, key);
      if (shared !== undefined && equal(shared, own(maps.theirs, key))) return [{ from: 'both', key, value: shared }];
      return SIDES.flatMap((from) => {
        const value = own(maps[from], key);
        return value === undefined ? [] : [{ from, key, value }];
      });
    });
}

const sentencesOf = (text: string): string[] =>
  text
    .trim()
    .split(/(?<=[.!?])\s+(?=[^\p{Ll}])/u)
    .filter(Boolean);

/** Splits the sides into parts. Returns `undefined` unless both sides are complete values of the same type. */
export function combinationFor(review: Review): Combination | undefined {
  if (review.field === WHOLE_ENTRY || SIDES.some((side) => !review[side] || isTruncated(review[side])))
    return undefined;
  const ours = review.ours?.value;
  const theirs = review.theirs?.value;
  const ourList = ours === undefined ? [] : ours;
  const theirList = theirs === undefined ? [] : theirs;
  if (Array.isArray(ourList) && Array.isArray(theirList))
    return { kind: 'list', parts: sequenceParts(ourList, theirList) };
  if (typeof ours === 'string' && typeof theirs === 'string') {
    return { kind: 'text', parts: sequenceParts(sentencesOf(ours), sentencesOf(theirs)) };
  }
  const areMaps = [ours, theirs].every((value) => value === undefined || isObject(value));
  return areMaps ? { kind: 'map', parts: mapParts({ ours, theirs }) } : undefined;
}

/** Returns the selection with one part added or removed. */
export function withPartToggled({ parts }: Combination, taken: number[], index: number): number[] {
  if (taken.includes(index)) return taken.filter((other) => other !== index);
  const key = parts[index]?.key;
  return [...taken.filter((other) => key === undefined || parts[other]?.key !== key), index];
}

export function combinedValue({ kind, parts }: Combination, taken: number[]): MaybeJson {
  const chosen = parts.filter((_part, index) => taken.includes(index));
  if (chosen.length === 0) return undefined;
  const values = chosen.map(({ value }) => value);
  if (kind === 'map') return objectFrom(chosen.map(({ key = '', value }) => [key, value]));
  return kind === 'list' ? values : values.join(' ');
}
