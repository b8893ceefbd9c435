import { plural } from '../../base/text.ts';
import { Scroller } from '../../ui/stores/scroller.ts';

/** This says which rows of a request are on the screen, and how many rows its heading and commands take. */
export interface ShownRows {
  width: number;
  top: number;
  height: number;
  rowsToRead: number;
}

export function describeUnseen(count: number): string | undefined {
  if (count === 0) return undefined;
  return `Not all is read: ${count === Infinity ? 'the commands have' : plural(count, 'line has', 'lines have')} not been on screen`;
}

/** Records which rows of one request's commands have been drawn. Jumping past a row does not count. */
export class SeenRows {
  readonly requestId: string;
  readonly scroller = new Scroller();
  unseen = Infinity;
  private width = 0;
  private seen = new Set<number>();

  constructor(requestId: string) {
    this.requestId = requestId;
  }

  /** Returns how many rows will still be unseen once this is on the screen. */
  unseenAfter(shown: ShownRows): number {
    return this.unseen === 0 ? 0 : shown.rowsToRead - this.seenAfter(shown).size;
  }

  note(shown: ShownRows): void {
    this.unseen = this.unseenAfter(shown);
    this.seen = this.seenAfter(shown);
    this.width = shown.width;
  }

  private seenAfter({ width, top, height, rowsToRead }: ShownRows): Set<number> {
    // At another width the commands break into other rows.
    const seen = new Set(width === this.width ? this.seen : []);
    for (let row = top; row < Math.min(rowsToRead, top + height); row++) seen.add(row);
    return seen;
  }
}
