import { equal, isObject, keysOfAll, type MaybeJson, objectFrom, own } from '../../../base/json.ts';
import { collapseSpace } from '../../../base/text.ts';
import type { Side, Version } from '../store/markers.ts';

export type Trio<Value = MaybeJson> = Record<Version, Value>;

/** A clash is a value that the two sides changed in ways that only a person can reconcile. */
export interface Clash extends Trio {
  path: string;
}

export function mapTrio<From, To>(
  { base, ours, theirs }: Trio<From>,
  map: (value: From, version: Version) => To,
): Trio<To> {
  return { base: map(base, 'base'), ours: map(ours, 'ours'), theirs: map(theirs, 'theirs') };
}

export function otherSide(side: Side): Side {
  return side === 'ours' ? 'theirs' : 'ours';
}

function sameWords(a: MaybeJson, b: MaybeJson): boolean {
  if (typeof a !== 'string' || typeof b !== 'string') return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  // Texts whose first difference is inside a word cannot differ only in white space, so the slow comparison is skipped.
  return /\s/.test(a.charAt(at) + b.charAt(at)) && collapseSpace(a) === collapseSpace(b);
}

/** Returns the side whose value wins because the other side changed nothing, or only white space. */
export function winningSide({ base, ours, theirs }: Trio, newer: Side): Side | undefined {
  if (equal(ours, theirs)) return newer;
  if (equal(base, ours)) return 'theirs';
  if (equal(base, theirs)) return 'ours';
  if (sameWords(ours, theirs)) return newer;
  if (sameWords(base, ours)) return 'theirs';
  return sameWords(base, theirs) ? 'ours' : undefined;
}

/** Returns the keys of the three objects, in an order that does not depend on which side is called ours. */
export function keysOfTrio(objects: Trio, newer: Side): string[] {
  return keysOfAll(objects.base, objects[otherSide(newer)], objects[newer]);
}

/** Merges objects key by key, at any depth. Returns `undefined` if any value clashes. */
export function mergeCleanly(values: Trio, newer: Side): { value: MaybeJson } | undefined {
  const side = winningSide(values, newer);
  if (side) return { value: values[side] };
  const { base = {}, ours, theirs } = values;
  if (![base, ours, theirs].every(isObject)) return undefined;
  const merged = keysOfTrio(values, newer).map(
    (key) =>
      [
        key,
        mergeCleanly(
          mapTrio(values, (object) => own(object, key)),
          newer,
        ),
      ] as const,
  );
  if (merged.some(([, result]) => !result)) return undefined;
  return { value: objectFrom(merged.map(([key, result]) => [key, result?.value])) };
}

/**
 * Returns the value that is stored while a review is open. It is the newer side's, unless that side deleted the value.
 */
export function draftOf(values: Trio, newer: Side): MaybeJson {
  return values[newer] === undefined ? values[otherSide(newer)] : values[newer];
}
