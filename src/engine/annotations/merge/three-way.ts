import { equal, isObject, keysOfAll, type MaybeJson, objectFrom, own } from '../../../base/json.ts';
import { collapseSpace } from '../../../base/text.ts';
import type { Side, Version } from '../store/markers.ts';

export type Trio<Value = MaybeJson> = Record<Version, Value>;

/** A value that the two sides changed in ways that only a person can reconcile. */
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
  // Texts that first differ inside a word need no closer look.
  return /\s/.test(a.charAt(at) + b.charAt(at)) && collapseSpace(a) === collapseSpace(b);
}

/** The side whose value stands because the other changed nothing, or only white space. */
export function standingSide({ base, ours, theirs }: Trio, newer: Side): Side | undefined {
  if (equal(ours, theirs)) return newer;
  if (equal(base, ours)) return 'theirs';
  if (equal(base, theirs)) return 'ours';
  if (sameWords(ours, theirs)) return newer;
  if (sameWords(base, ours)) return 'theirs';
  return sameWords(base, theirs) ? 'ours' : undefined;
}

/** The keys of the three objects, in an order that does not depend on which side is called ours. */
export function keysOfTrio(objects: Trio, newer: Side): string[] {
  return keysOfAll(objects.base, objects[otherSide(newer)], objects[newer]);
}

/** Merges objects key by key, at any depth. Gives nothing if one value clashes. */
export function mergeCleanly(values: Trio, newer: Side): { value: MaybeJson } | undefined {
  const side = standingSide(values, newer);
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

/** What the note says while a clash waits: the newer side's value, and an edit rather than a deletion. */
export function draftOf(values: Trio, newer: Side): MaybeJson {
  return values[newer] === undefined ? values[otherSide(newer)] : values[newer];
}
