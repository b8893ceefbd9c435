import { attemptAsync, TendError } from '../../../base/errors.ts';
import { withCommas } from '../../../base/text.ts';
import { withinTime } from '../../../base/time-limit.ts';
import { patternOf } from '../../../fault/viewer/conditions.ts';
import { isSamePlace, type Place, type Selection } from '../../../fault/viewer/selection.ts';
import { type Line, plainOf, type Tone } from '../../../ui/text/line.ts';
import { markRanges } from '../../../ui/text/matches.ts';

const LINE_LIMIT_MS = 30;
const MAX_REMEMBERED = 1000;

/** Marks a pattern's matches in the lines on the screen. It runs while the pattern is typed, so it gives up on a slow one. */
export class Highlighter {
  private pattern: RegExp | undefined;
  private readonly known = new Map<string, { start: number; end: number }[]>();

  constructor(query: string) {
    this.pattern = query ? patternOf(query, 'g') : undefined;
  }

  mark(line: Line, tone: Tone): Line {
    const { pattern, known } = this;
    if (!pattern) return line;
    const text = plainOf(line);
    const find = () =>
      Array.from(text.matchAll(pattern), ({ index, 0: found }) => ({ start: index, end: index + found.length }));
    const ranges = known.get(text) ?? withinTime(LINE_LIMIT_MS, find)?.value.filter(({ start, end }) => end > start);
    if (known.size > MAX_REMEMBERED) known.clear();
    if (ranges) known.set(text, ranges);
    else this.pattern = undefined;
    return markRanges([line], ranges ?? [], () => tone)[0] ?? line;
  }
}

/** Goes from one of some lines to the next, such as the matches of a search or the errors. */
export class Hops {
  readonly lines: Selection;
  /** The latest hop ended here. */
  latest: Place | undefined;

  constructor(lines: Selection) {
    this.lines = lines;
  }

  /** Returns the nearest line in one direction, or nothing if there is none or the lines have been closed meanwhile. */
  async next(from: Place, step: 1 | -1, { wraps = false, includesStart = false }): Promise<Place | undefined> {
    const { lines, latest } = this;
    const start = latest && isSamePlace(from, latest) ? latest : from;
    const offsets = step > 0 === includesStart ? start.offsets : lines.past(start);
    const nearest = (edge: number[]): Promise<Place | undefined> =>
      lines.known(() => (step > 0 ? lines.firstFrom(edge) : lines.lastBefore(edge)));
    const found = await attemptAsync(
      nearest(offsets).then((place) => place ?? (wraps ? nearest(step > 0 ? lines.starts : lines.ends) : undefined)),
    );
    // The view reports a scan that has stopped, whether or not a key waits for it.
    if (found instanceof TendError) return undefined;
    this.latest = found ?? latest;
    return found;
  }

  /** Returns a phrase such as "2 of 5", or how far the count has come. */
  position(current: Place | undefined): string {
    const { lines, latest } = this;
    const count = withCommas(lines.count);
    if (lines.progress < 1) return `${count} so far, ${Math.floor(100 * lines.progress)}% searched`;
    const before = latest && isSamePlace(latest, current) ? lines.countBefore(latest.offsets) : undefined;
    return before === undefined ? `${count} found` : `${withCommas(before + 1)} of ${count}`;
  }
}
