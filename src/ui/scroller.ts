import type { Line } from './line.ts';

/** The rows of a pane that are in view, and where they lie among all of them. */
export interface Viewport {
  rows: Line[];
  top: number;
  total: number;
}

/** A step in rows, in pages, or to an end. */
export type Motion = 'up' | 'down' | 'pageUp' | 'pageDown' | 'first' | 'last';

export function stepOf(motion: Motion, pageHeight: number): number {
  const page = Math.max(1, pageHeight - 1);
  return { up: -1, down: 1, pageUp: -page, pageDown: page, first: -1e9, last: 1e9 }[motion];
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(highest, value));
}

/** Tracks how far one pane is scrolled. Only the visible rows are ever built. */
export class Scroller {
  height = 1;
  /** The index of the first visible row. */
  top = 0;
  private isMoved = false;
  private lastTop = 0;

  reset(): void {
    this.isMoved = false;
  }

  jumpTo(row: number): void {
    this.isMoved = true;
    this.top = row;
  }

  move(motion: Motion): void {
    this.isMoved = true;
    this.top = clamp(this.top + stepOf(motion, this.height), 0, this.lastTop);
  }

  /** Returns where a motion takes the cursor in a list of `count` rows. */
  cursorAfterMotion(cursor: number, motion: Motion, count: number): number {
    return clamp(cursor + stepOf(motion, this.height), 0, count - 1);
  }

  /** Returns the visible rows. Until the person scrolls, the pane is positioned so that `initialRow` is in view. */
  viewOf(rows: Line[], height: number, initialRow = 0): Viewport {
    return this.lazyView(rows.length, height, (at) => rows[at] ?? [], initialRow);
  }

  /** Returns the visible rows as `viewOf` does, but builds each of them on demand with `rowAt`. */
  lazyView(total: number, height: number, rowAt: (index: number) => Line, initialRow = 0): Viewport {
    if (!this.isMoved) this.top = initialRow < height - 1 ? 0 : initialRow - Math.floor(height / 3);
    this.height = height;
    this.lastTop = Math.max(0, total - height);
    const top = clamp(this.top, 0, this.lastTop);
    this.top = top;
    return { rows: Array.from({ length: Math.min(height, total - top) }, (_, at) => rowAt(top + at)), top, total };
  }

  /** Returns the visible rows, after scrolling just enough to show the cursor and one row on each side of it. */
  viewAroundCursor(total: number, height: number, rowAt: (index: number) => Line, cursor: number): Viewport {
    const margin = height > 2 ? 1 : 0;
    this.isMoved = true;
    this.top = clamp(this.top, cursor + margin - height + 1, cursor - margin);
    return this.lazyView(total, height, rowAt);
  }
}
