import { distance } from 'fastest-levenshtein';

const MAX_LENGTH = 300;

/** Returns the names that are closest to a mistyped one, the closest first. */
export function nearest(
  typed: string,
  names: Iterable<string>,
  count: number,
  partOf = (name: string): string => name,
): string[] {
  const wanted = typed.slice(-MAX_LENGTH).toLowerCase();
  const scored = [...names].map((name) => ({ name, edits: distance(wanted, partOf(name).toLowerCase()) }));
  const near = scored.filter(({ edits }) => edits <= Math.max(2, wanted.length / 2));
  return near
    .sort((a, b) => a.edits - b.edits)
    .slice(0, count)
    .map(({ name }) => name);
}
