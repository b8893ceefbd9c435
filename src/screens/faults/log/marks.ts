import { depthOf, isSamePlace, offsetOf, type Place } from '../../../fault/viewer/selection.ts';

const keyOf = (place: Place): string => `${place.log} ${offsetOf(place)}`;

/** Holds the lines that a person has marked, and the start of the range that they are choosing. */
export class Marks {
  rangeStart: Place | undefined;
  private readonly marked = new Map<string, Place>();

  get inOrder(): Place[] {
    return [...this.marked.values()].sort((a, b) => depthOf(a) - depthOf(b));
  }

  has(place: Place): boolean {
    return this.marked.has(keyOf(place));
  }

  toggle(place: Place): void {
    if (!this.marked.delete(keyOf(place))) this.marked.set(keyOf(place), place);
  }

  keepOnly(isKept: (place: Place) => boolean): void {
    for (const [key, place] of this.marked) if (!isKept(place)) this.marked.delete(key);
    this.rangeStart = undefined;
  }

  /** Returns the mark after the place, round the end if need be. */
  after(place: Place): Place | undefined {
    const { inOrder } = this;
    return inOrder.find((mark) => !isSamePlace(mark, place) && depthOf(mark) > depthOf(place)) ?? inOrder[0];
  }

  /** Returns the first and the last line of the range that reaches to the cursor. */
  rangeTo(cursor: Place | undefined): [first: Place, last: Place] | undefined {
    const { rangeStart: start } = this;
    if (!start || !cursor) return undefined;
    return depthOf(start) <= depthOf(cursor) ? [start, cursor] : [cursor, start];
  }
}

export function isInRange(place: Place, [first, last]: [Place, Place]): boolean {
  const [offset, from = 0, to = 0] = [offsetOf(place), first.offsets[place.log], last.offsets[place.log]];
  return offset >= from && (offset < to || isSamePlace(place, last));
}
