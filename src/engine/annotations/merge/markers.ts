import { isDeepStrictEqual } from 'node:util';
import { fingerprint, type MaybeJson } from '../../../base/json.ts';
import { valueAt } from '../store/field-path.ts';
import { decodeValue, encodeValue, type MarkerItem, type Markers, SIDES, type Side } from '../store/markers.ts';
import { type Clash, otherSide, type Trio } from './three-way.ts';

function distinct(items: MarkerItem[]): MarkerItem[] {
  return items.filter(
    (item, at) => items.findIndex(({ side, text }) => side === item.side && text === item.text) === at,
  );
}

/** Returns the markers of the reviews that are still open. A review that either side resolved stays resolved. */
export function mergeMarkers(markers: Trio<Markers>, newer: Side): Markers {
  const merged: Markers = new Map();
  for (const path of new Set([...markers.ours.keys(), ...markers.theirs.keys()])) {
    const [base, first, second] = [markers.base, markers[newer], markers[otherSide(newer)]].map((side) =>
      side.get(path),
    );
    let items: MarkerItem[] | undefined;
    if (isDeepStrictEqual(base, first)) items = second;
    else if (isDeepStrictEqual(base, second)) items = first;
    else items = distinct([...(first ?? []), ...(second ?? [])]);
    if (items) merged.set(path, items);
  }
  return merged;
}

/** Adds a review for each clash. The texts of an older review of the same path are kept as extra candidates. */
export function markClashes(open: Markers, clashes: Clash[]): Markers {
  const markers = new Map(open);
  for (const clash of clashes) {
    const items = (['ours', 'theirs', 'base'] as const).map((side) => ({
      side,
      text: encodeValue(clash.path, clash[side]),
    }));
    const older = (open.get(clash.path) ?? []).filter(
      ({ side, text }) => side !== 'base' && items.every((item) => item.text !== text),
    );
    markers.set(clash.path, [...items, ...older]);
  }
  return markers;
}

/**
 * Returns the paths whose review both sides resolved, perhaps differently. In a list, only the disputed items are
 * compared.
 */
export function answeredByBoth(markers: Trio<Markers>, entries: Trio): string[] {
  const itemsOf = (list: MaybeJson): Set<string> => new Set(Array.isArray(list) ? list.map(fingerprint) : []);
  const agreeOnList = (path: string, items: MarkerItem[]): boolean => {
    const [ours, theirs] = SIDES.map((side) => valueAt(entries[side], path));
    if (!Array.isArray(ours) || !Array.isArray(theirs)) return false;
    const asked = items.filter(({ side }) => side !== 'base').map(({ text }) => itemsOf(decodeValue(path, text)));
    const contested = asked.flatMap((list) => [...list]).filter((item) => asked.some((list) => !list.has(item)));
    const ourItems = itemsOf(ours);
    const theirItems = itemsOf(theirs);
    return contested.every((item) => ourItems.has(item) === theirItems.has(item));
  };
  return [...markers.base].flatMap(([path, items]) =>
    markers.ours.has(path) || markers.theirs.has(path) || agreeOnList(path, items) ? [] : path,
  );
}
