import type { Line } from './line.ts';

/** The rows of a pane that are in view, and where they lie among all of them. */
export interface Window {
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

/** How far one pane is scrolled. Only visible rows are ever built. */
export class Scroller {
  height = 1;
  /** The first row in view. */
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

  /** Where a cursor among `count` rows of this pane goes. */
  moved(cursor: number, motion: Motion, count: number): number {
    return clamp(cursor + stepOf(motion, this.height), 0, count - 1);
  }

  /** Until it is scrolled by hand, the pane starts where `interesting` is in view. */
  over(rows: Line[], height: number, interesting = 0): Window {
    return this.showing(rows.length, height, (at) => rows[at] ?? [], interesting);
  }

  showing(total: number, height: number, rowAt: (index: number) => Line, interesting = 0): Window {
    if (!this.isMoved) this.top = interesting < height - 1 ? 0 : interesting - Math.floor(height / 3);
    this.height = height;
    this.lastTop = Math.max(0, total - height);
    const top = clamp(this.top, 0, this.lastTop);
    this.top = top;
    return { rows: Array.from({ length: Math.min(height, total - top) }, (_, at) => rowAt(top + at)), top, total };
  }

  /** Scrolls just enough to keep a cursor, and the row on each side of it, in view. */
  following(total: number, height: number, rowAt: (index: number) => Line, cursor: number): Window {
    const margin = height > 2 ? 1 : 0;
    this.isMoved = true;
    this.top = clamp(this.top, cursor + margin - height + 1, cursor - margin);
    return this.showing(total, height, rowAt);
  }
}
