import type { UNKNOWN } from '../../../fault/viewer/log-index.ts';
import { type Found, isPlace, type Place, type Selection } from '../../../fault/viewer/selection.ts';
import { clamp } from '../../../ui/stores/pane-store.ts';
import type { Size } from '../../../ui/text/line.ts';

/** A spot is one row of a line, which may be wrapped. */
export interface Spot {
  place: Place;
  row: number;
}

export interface Lines {
  readonly shown: Selection;
  heightOf(place: Place, width: number): number;
}

export interface InView {
  spots: Spot[];
  /** This is the index of the cursor's spot. */
  cursorAt: number;
}

/** Holds the cursor in a log, and where it stands on the screen. The rest of the view is worked out from there. */
export class LogWindow {
  size: Size = { width: 80, height: 20 };
  /** There is no cursor while the window follows the end. Its line may be hidden, and then the nearest one stands in. */
  private cursor: Spot | undefined;
  private screenRow = 0;
  private readonly lines: Lines;

  constructor(lines: Lines) {
    this.lines = lines;
  }

  get isFollowing(): boolean {
    return this.cursor === undefined;
  }

  /** This is where the cursor was put, whether or not that line is shown. */
  get anchor(): Place | undefined {
    return this.cursor?.place;
  }

  /** This is the line that keys act on. */
  get current(): Found {
    const { shown } = this.lines;
    return this.cursor ? shown.around(this.cursor.place) : shown.lastBefore(shown.ends);
  }

  inView({ width, height }: Size): InView | typeof UNKNOWN {
    const cursor = this.cursorSpot(width);
    if (typeof cursor !== 'object') return cursor ?? { spots: [], cursorAt: 0 };
    const wantedAbove = this.cursor ? Math.min(this.screenRow, height - 1) : height - 1;
    const above = this.walk(cursor, -1, height - 1, width);
    const below = this.cursor ? this.walk(cursor, 1, height - 1 - Math.min(wantedAbove, above.length), width) : [];
    const shownAbove = above.slice(0, height - 1 - below.length).reverse();
    return { spots: [...shownAbove, cursor, ...below], cursorAt: shownAbove.length };
  }

  /** Records what has been drawn, so that lines which arrive below do not move it. */
  noteShown(size: Size, { cursorAt }: InView): void {
    this.size = size;
    this.screenRow = cursorAt;
  }

  follow(): void {
    this.cursor = undefined;
  }

  /** Puts the cursor on a line, a third of the way down the screen. */
  show(place: Place, row = 0): void {
    this.cursor = { place, row };
    this.screenRow = Math.floor(this.size.height / 3);
  }

  /** Stops following, and leaves the view as it is. */
  pause(): void {
    const cursor = this.cursorSpot(this.size.width);
    if (this.cursor || typeof cursor !== 'object') return;
    this.cursor = cursor;
    this.screenRow = this.size.height - 1;
  }

  /** Moves the cursor by a line, or by a row within a line that is taller than the screen. */
  step(step: 1 | -1): void {
    const { width, height } = this.size;
    this.pause();
    const from = this.cursorSpot(width);
    if (typeof from !== 'object') return;
    const own = this.lines.heightOf(from.place, width);
    const toEdge = step > 0 ? own - from.row : from.row + 1;
    const moved = this.moveBy(from, step, own > height ? 1 : toEdge);
    const { cursor } = this;
    if (!cursor) return;
    const rows = this.lines.heightOf(cursor.place, width);
    const toFirstRow = rows > height ? 0 : cursor.row;
    cursor.row -= toFirstRow;
    this.screenRow = clamp(this.screenRow + step * moved - toFirstRow, 0, rows > height ? height - 1 : height - rows);
  }

  /** Moves the text under the cursor. */
  scrollBy(rows: number): void {
    this.pause();
    const from = this.cursorSpot(this.size.width);
    if (typeof from === 'object') this.moveBy(from, rows > 0 ? 1 : -1, Math.abs(rows));
  }

  /** Returns how many rows the cursor has moved. Past the last one, the window follows again. */
  private moveBy(from: Spot, step: 1 | -1, rows: number): number {
    const spots = this.walk(from, step, rows, this.size.width);
    const last = spots.at(-1) ?? from;
    const isPastEnd = step > 0 && spots.length < rows && !this.lines.shown.neighbour(last.place, 1);
    this.cursor = isPastEnd ? undefined : last;
    return spots.length;
  }

  private cursorSpot(width: number): Spot | undefined | typeof UNKNOWN {
    const { current: place, cursor } = this;
    if (!isPlace(place)) return place;
    const lastRow = this.lines.heightOf(place, width) - 1;
    if (!cursor) return { place, row: lastRow };
    return { place, row: place === cursor.place ? Math.min(cursor.row, lastRow) : 0 };
  }

  private walk(from: Spot, step: 1 | -1, count: number, width: number): Spot[] {
    const { lines } = this;
    const spots: Spot[] = [];
    let { place, row } = from;
    for (let rows = lines.heightOf(place, width); spots.length < count; spots.push({ place, row })) {
      row += step;
      if (row >= 0 && row < rows) continue;
      const next = lines.shown.neighbour(place, step);
      if (!isPlace(next)) break;
      place = next;
      rows = lines.heightOf(place, width);
      row = step > 0 ? 0 : rows - 1;
    }
    return spots;
  }
}
