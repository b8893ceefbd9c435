import { type Motion, type PaneStore, stepOf } from '../../ui/stores/pane-store.ts';
import type { Viewport } from '../../ui/stores/scroller.ts';
import { Store } from '../../ui/stores/store.ts';
import { dropColumns, type Line, lineWidth, plainOf, type Size, span, takeColumns } from '../../ui/text/line.ts';
import { markMatches } from '../../ui/text/matches.ts';
import { wrap } from '../../ui/text/wrap.ts';
import { LogReader, type LogSource } from './log-source.ts';

/** A session's wrapped lines are indented by the width of their time stamps. */
const HANGING = 9;

/** A place is a line of the log, and a row of that line. */
interface Place {
  at: number;
  row: number;
}

/** These say how the person likes logs shown, whichever log that is. */
export interface LogOptions {
  wraps: boolean;
  isFolded: boolean;
  search: string;
}

const isMatch = ({ tone }: Line[number]): boolean => tone === 'match' || tone === 'currentMatch';

/** Holds a window on a growing log. It follows the end until it is scrolled back, and then stays where it is. */
export class LogView extends Store implements PaneStore {
  readonly path: string;
  readonly reader: LogReader;
  /** This counts the lines that have come since it stopped following. */
  newLines = 0;
  private readonly options: LogOptions;
  private source: LogSource;
  /** This is where the window starts. It is undefined while the window follows the end. */
  private top: Place | undefined;
  private size: Size = { width: 80, height: 20 };
  private column = 0;
  private epoch: string;
  private match: number | undefined;

  constructor(path: string, options: LogOptions) {
    super();
    this.path = path;
    this.reader = new LogReader(path);
    this.options = options;
    this.source = this.reader.source(options.isFolded);
    this.epoch = this.reader.epoch;
  }

  get isFollowing(): boolean {
    return this.top === undefined;
  }

  get query(): string {
    return this.options.search;
  }

  /** Looks at the file again. */
  refresh(): void {
    const { source: before, reader } = this;
    const { isGone } = reader.file;
    this.source = reader.source(this.options.isFolded);
    if (this.epoch !== reader.epoch) {
      this.epoch = reader.epoch;
      this.top = undefined;
      this.match = undefined;
    }
    this.newLines = this.top ? this.newLines + this.source.count(before.end, this.source.end) : 0;
    if (this.source !== before || reader.file.isGone !== isGone) this.changed();
  }

  /** Takes in a change to the options. */
  redraw(): void {
    const { newLines } = this;
    this.refresh();
    this.newLines = newLines;
    this.changed();
  }

  viewOf(size: Size): Viewport {
    const { source } = this;
    const top = this.top ?? this.lastTop(size);
    const rows: Line[] = [];
    let { at } = top;
    for (let skipped = top.row; at < source.end && rows.length < size.height; skipped = 0) {
      const own = this.rowsOf(this.markedLineAt(at), size.width);
      rows.push(...own.slice(Math.min(skipped, own.length - 1)));
      at = source.lineAt(at).next;
    }
    // The scroll bar goes by position, since nobody counts the lines of a large file.
    const isWhole =
      at >= source.end && top.row === 0 && source.before(top.at) === undefined && rows.length <= size.height;
    const estimate = Math.max(size.height + 1, Math.round((source.end / Math.max(1, at - top.at)) * size.height));
    const total = isWhole ? size.height : estimate;
    const share = this.top ? top.at / Math.max(1, source.end - (at - top.at)) : 1;
    return { rows: rows.slice(0, size.height), top: Math.min(1, share) * (total - size.height), total };
  }

  /** Records the size at which the log has been drawn. Motions and searches go by it. */
  noteShown(size: Size): void {
    this.size = size;
  }

  move(motion: Motion): void {
    if (motion === 'last') this.refresh();
    if (motion === 'first') this.moveTo({ at: 0, row: 0 });
    else if (motion === 'last') this.moveTo(this.lastTop(this.size));
    else this.scrollBy(stepOf(motion, this.size.height));
  }

  scrollBy(rows: number): void {
    this.moveTo(this.stepped(this.top ?? this.lastTop(this.size), rows, this.size.width));
  }

  moveSideways(step: 1 | -1): void {
    const widest = this.viewOf(this.size).rows.reduce((most, row) => Math.max(most, lineWidth(row)), 0);
    if (step < 0 || widest > this.size.width)
      this.column = Math.max(0, this.column + step * Math.ceil(this.size.width / 2));
    this.changed();
  }

  setQuery(query: string): void {
    this.options.search = query;
    this.match = undefined;
    this.changed();
  }

  /** Goes to the next line that has the query, round the end if need be. What is folded away is searched too. */
  async findNext(wantedStep: 1 | -1): Promise<boolean> {
    this.options.isFolded = false;
    this.redraw();
    const { source, query, match, size } = this;
    // From the end of a log, the nearest match is the latest.
    const step = match === undefined && this.isFollowing ? -1 : wantedStep;
    const pastMatch = match !== undefined && step > 0 ? source.lineAt(match).next : match;
    const start = pastMatch ?? this.top?.at ?? source.end;
    const found =
      (await source.find(query, start, step)) ?? (await source.find(query, step > 0 ? 0 : source.end, step));
    if (found === undefined) return false;
    this.match = found;
    const line = this.markedLineAt(found);
    const lead = lineWidth(line.slice(0, Math.max(0, line.findIndex(isMatch))));
    this.column = lead + query.length < size.width ? 0 : lead - Math.floor(size.width / 3);
    const row = Math.max(
      0,
      this.rowsOf(line, size.width).findIndex((each) => each.some(isMatch)),
    );
    this.top = this.stepped({ at: found, row }, -Math.floor(size.height / 3), size.width);
    this.changed();
    return true;
  }

  /** A log may be of any size, so only the lines in view are copied. */
  textToCopy(): string {
    const lines: string[] = [];
    let rows = 0;
    for (let { at } = this.top ?? this.lastTop(this.size); at < this.source.end && rows < this.size.height; ) {
      const { line, next } = this.source.lineAt(at);
      lines.push(plainOf(line));
      rows += this.heightAt(at, this.size.width);
      at = next;
    }
    return lines.join('\n');
  }

  private moveTo(place: Place): void {
    const last = this.lastTop(this.size);
    this.top = place.at > last.at || (place.at === last.at && place.row >= last.row) ? undefined : place;
    if (!this.top) this.newLines = 0;
    this.match = undefined;
    this.changed();
  }

  private markedLineAt(at: number): Line {
    const { line } = this.source.lineAt(at);
    return markMatches([line], this.query, () => (at === this.match ? 'currentMatch' : 'match'))[0] ?? line;
  }

  private rowsOf(line: Line, width: number): Line[] {
    if (!this.options.wraps) return [dropColumns(line, this.column)];
    const hangs = this.reader.parsed && this.options.isFolded && line.length > 0 && width > 3 * HANGING;
    if (!hangs) return wrap(line, width);
    return wrap(dropColumns(line, HANGING), width - HANGING).map((row, index) => [
      ...(index === 0 ? takeColumns(line, HANGING) : [span(' '.repeat(HANGING))]),
      ...row,
    ]);
  }

  private heightAt(at: number, width: number): number {
    return this.options.wraps ? this.rowsOf(this.source.lineAt(at).line, width).length : 1;
  }

  private stepped(from: Place, rows: number, width: number): Place {
    const { source } = this;
    let { at } = from;
    let row = Math.min(from.row, at < source.end ? this.heightAt(at, width) - 1 : 0) + rows;
    while (row < 0) {
      const before = source.before(at);
      if (before === undefined) return { at: 0, row: 0 };
      at = before;
      row += this.heightAt(at, width);
    }
    while (at < source.end && row >= this.heightAt(at, width)) {
      row -= this.heightAt(at, width);
      at = source.lineAt(at).next;
    }
    return { at, row };
  }

  private lastTop({ width, height }: Size): Place {
    return this.stepped({ at: this.source.end, row: 0 }, -height, width);
  }
}
