import { fit, type Line, span } from './line.ts';
import type { Pane } from './pane.ts';
import { clamp, type Scroller } from './scroller.ts';

/** Renders a row of a list. The cursor is an arrow as well as a highlight, and stays visible without the focus. */
export function listRow(content: Line, width: number, isSelected: boolean, hasFocus = true): Line {
  if (!isSelected) return [span('  '), ...content];
  const tone = hasFocus ? 'selected' : 'strong';
  return fit(
    [span('› '), ...content].map(({ text }) => span(text, tone)),
    width,
    span(' ', tone),
  );
}

export function listPane<Item>(
  title: Pane['title'],
  items: Item[],
  rowOf: (item: Item, width: number) => Line,
  cursor: number,
  scroller: Scroller,
  hasFocus: boolean,
): Pane {
  const body: Pane['body'] = ({ width, height }) =>
    scroller.viewAroundCursor(
      items.length,
      height,
      (at) => listRow(rowOf(items[at] as Item, width - 2), width, at === cursor, hasFocus),
      cursor,
    );
  return { title, hasFocus, body };
}

/** Returns the cursor's index after a list has changed. It stays on its item, or moves to the next one that remains. */
export function cursorAfter(cursor: number, before: { id: string }[], after: { id: string }[]): number {
  const positions = new Map(after.map(({ id }, at) => [id, at]));
  const survivor = before.slice(cursor).find(({ id }) => positions.has(id));
  return (survivor && positions.get(survivor.id)) ?? clamp(cursor, 0, after.length - 1);
}

/** Returns the index of the first wanted item, or 0 if there is none. */
export const cursorOn = <Item>(items: Item[], isWanted: (item: Item) => unknown): number =>
  Math.max(0, items.findIndex(isWanted));
