import { groupBy } from '../../base/groups.ts';
import type { Hunk } from './hunks.ts';

interface Reading {
  text?: string;
  hunks: Hunk[];
}

const sidesOf = ({ ours, theirs }: Hunk): string => `${ours}\0${theirs}`;

/** Pairs the hunks of a stretch that was edited: in order if their number is the same, and otherwise where the text leaves no doubt. */
function pairEdited(old: Hunk[], current: Hunk[]): (Hunk | undefined)[] {
  if (old.length === current.length) return old;
  const oldByText = groupBy(old, sidesOf);
  const currentByText = groupBy(current, sidesOf);
  return current.map((hunk) => {
    const equal = currentByText.get(sidesOf(hunk)) ?? [];
    const candidates = oldByText.get(sidesOf(hunk));
    return candidates?.length === equal.length ? candidates[equal.indexOf(hunk)] : undefined;
  });
}

/** Gives each hunk the id that it had in an earlier reading of its file. Equal hunks are told apart by where the file has changed. */
export function withKeptIds({ text = '', hunks }: Reading, { text: oldText = '', hunks: old }: Reading): Hunk[] {
  const most = Math.min(text.length, oldText.length);
  let head = 0;
  while (head < most && text.charCodeAt(head) === oldText.charCodeAt(head)) head++;
  let tail = 0;
  while (
    tail < most - head &&
    text.charCodeAt(text.length - 1 - tail) === oldText.charCodeAt(oldText.length - 1 - tail)
  )
    tail++;
  const above = Math.min(...[old, hunks].map((list) => list.filter(({ end }) => end <= head).length));
  const below = Math.min(
    old.filter(({ start }) => start >= oldText.length - tail).length,
    hunks.filter(({ start }) => start >= text.length - tail).length,
  );
  const partners = [
    ...old.slice(0, above),
    ...pairEdited(old.slice(above, old.length - below), hunks.slice(above, hunks.length - below)),
    ...old.slice(old.length - below),
  ];
  return hunks.map((hunk, at) => ({ ...hunk, id: partners[at]?.id ?? hunk.id }));
}
