import { otherSide } from '../../../engine/annotations/merge/three-way.ts';
import { SIDES, type Side } from '../../../engine/annotations/store/markers.ts';
import { linesOf } from '../../../engine/conflicts/bytes.ts';
import { type Hunk, hasSameSides } from '../../../engine/conflicts/hunks.ts';
import { joinLines } from '../../../engine/conflicts/results.ts';
import type { HunkItem, Item } from '../items.ts';

/** This is a hunk whose lines the person is picking. It starts with every line of both sides. */
export interface Picking {
  hunk: Hunk;
  /** These are our lines, and then theirs. */
  lines: { from: Side; text: string; isTicked: boolean }[];
  /** The picked lines of this side go first in the result. */
  first: Side;
  cursor: number;
}

export function startPicking({ hunk }: HunkItem): Picking {
  const lines = SIDES.flatMap((from) => linesOf(hunk[from]).map((text) => ({ from, text, isTicked: true })));
  return { hunk, lines, first: 'ours', cursor: 0 };
}

/** Returns whether these are the item's lines, which they are not once the hunk has been edited. */
export function isPickingOf({ hunk }: Picking, item: Item | undefined): boolean {
  return item?.kind === 'hunk' && item.hunk.id === hunk.id && hasSameSides(item.hunk, hunk);
}

export function withLineToggled(picking: Picking): Picking {
  const lines = picking.lines.map((line, at) => (at === picking.cursor ? { ...line, isTicked: !line.isTicked } : line));
  return { ...picking, lines };
}

/** Leaves every line of one side out or, if none of them is picked, picks them all. */
export function withSideToggled(picking: Picking, side: Side): Picking {
  const isTicked = !picking.lines.some((line) => line.from === side && line.isTicked);
  return { ...picking, lines: picking.lines.map((line) => (line.from === side ? { ...line, isTicked } : line)) };
}

export function pickedText({ lines, first }: Picking, hunk: Hunk): string {
  const pickedOf = (side: Side): string[] =>
    lines.flatMap(({ from, text, isTicked }) => (from === side && isTicked ? text : []));
  return joinLines([first, otherSide(first)].flatMap(pickedOf), hunk);
}
