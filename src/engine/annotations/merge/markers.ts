import { isDeepStrictEqual } from 'node:util';
import { encodeValue, type MarkerItem, type Markers, type Side } from '../store/markers.ts';
import { type Clash, otherSide, type Trio } from './three-way.ts';

function distinct(items: MarkerItem[]): MarkerItem[] {
  return items.filter(
    (item, at) => items.findIndex(({ side, text }) => side === item.side && text === item.text) === at,
  );
}

/** The reviews that are still open: one that a side answered stays answered. */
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

/** Adds a review for each clash. The texts of an older review of that path stay, as further candidates. */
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
