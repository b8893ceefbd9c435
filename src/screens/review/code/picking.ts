import { otherSide } from '../../../engine/annotations/merge/three-way.ts';
import { SIDES, type Side } from '../../../engine/annotations/store/markers.ts';
import { linesOf } from '../../../engine/conflicts/conflict.ts';
import type { Hunk } from '../../../engine/conflicts/hunks.ts';
import { joinLines } from '../../../engine/conflicts/results.ts';
import type { HunkItem } from '../items.ts';

/** This is a hunk whose lines the person is picking. It starts with every line of both sides. */
export interface Picking {
  id: string;
  /** These are our lines, and then theirs. */
  lines: { from: Side; text: string; isTicked: boolean }[];
  /** The picked lines of this side go first in the result. */
  first: Side;
  cursor: number;
}

export function startPicking({ id, hunk }: HunkItem): Picking {
  const lines = SIDES.flatMap((from) => linesOf(hunk[from]).map((text) => ({ from, text, isTicked: true })));
  return { id, lines, first: 'ours', cursor: 0 };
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

export function pickedText({ lines, first }: Picking, { newline }: Hunk): string {
  const pickedOf = (side: Side): string[] =>
    lines.flatMap(({ from, text, isTicked }) => (from === side && isTicked ? text : []));
  return joinLines([first, otherSide(first)].flatMap(pickedOf), newline);
}
