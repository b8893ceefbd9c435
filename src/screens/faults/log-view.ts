import { visible } from '../../base/safe-text.ts';
import { escapeRegExp } from '../../base/text.ts';
import { fittingPrefix, type Line, lineWidth, type Size, span, widthOf } from '../../ui/line.ts';
import { cursorOn } from '../../ui/list.ts';
import { type Motion, stepOf, type Viewport } from '../../ui/scroller.ts';
import { wrap } from '../../ui/wrap.ts';
import { LogReader, type LogSource } from './log-source.ts';

/** Under a session's time stamps. */
const HANGING = 9;

/** A line, and a row of it. */
interface Place {
  at: number;
  row: number;
}

/** How the person likes logs shown, whichever is on show. */
export interface LogOptions {
  wraps: boolean;
  isFolded: boolean;
  search: string;
}

function marked(line: Line, search: string): Line {
  if (!search) return line;
  const pattern = new RegExp(`(${escapeRegExp(search)})`, 'i');
  return line.flatMap(({ text, tone }) =>
    text.split(pattern).map((piece, at) => span(piece, at % 2 === 1 ? 'selected' : tone)),
  );
}

function shifted(line: Line, columns: number): Line {
  let left = columns;
  return line.map(({ text, tone }) => {
    const safe = visible(text);
    const head = left > 0 ? fittingPrefix(safe, left) : '';
    left = head === safe ? left - widthOf(head) : 0;
    return span(safe.slice(head.length), tone);
  });
}

/** A window on a growing log. It follows the end until it is scrolled back, and then stays where it is. */
export class LogView {
  readonly path: string;
  readonly reader: LogReader;
  /** The lines that have come since it stopped following. */
  newLines = 0;
  private readonly options: LogOptions;
  /** Where the window starts. None while it follows. */
  private top: Place | undefined;
  private size: Size = { width: 80, height: 20 };
  private column = 0;
  private countedTo = 0;
  private epoch = '';
  private match: number | undefined;

  constructor(path: string, options: LogOptions) {
    this.path = path;
    this.reader = new LogReader(path);
    this.options = options;
  }

  get isFollowing(): boolean {
    return this.top === undefined;
  }

  /** Looks at the file again. */
  source(): LogSource {
    const source = this.reader.source(this.options.isFolded);
    if (this.epoch !== this.reader.epoch)
      Object.assign(this, { epoch: this.reader.epoch, top: undefined, match: undefined });
    this.newLines = this.top ? this.newLines + source.count(this.countedTo, source.end) : 0;
    this.countedTo = source.end;
    return source;
  }

  window(size: Size): Viewport {
    this.size = size;
    const source = this.source();
    const top = this.top ?? this.lastTop(source);
    const rows: Line[] = [];
    let { at } = top;
    for (let skipped = top.row; at < source.end && rows.length < size.height; skipped = 0) {
      const { line, next } = source.lineAt(at);
      const own = this.rowsOf(marked(line, this.options.search));
      rows.push(...own.slice(Math.min(skipped, own.length - 1)));
      at = next;
    }
    // The scroll bar goes by position, since nobody counts the lines of a large file.
    const isWhole =
      at >= source.end && top.row === 0 && source.before(top.at) === undefined && rows.length <= size.height;
    const total = isWhole
      ? size.height
      : Math.max(size.height + 1, Math.round((source.end / Math.max(1, at - top.at)) * size.height));
    const share = this.top ? top.at / Math.max(1, source.end - (at - top.at)) : 1;
    return { rows: rows.slice(0, size.height), top: Math.min(1, share) * (total - size.height), total };
  }

  move(motion: Motion): void {
    const source = this.source();
    const last = this.lastTop(source);
    const moved =
      motion === 'first'
        ? { at: 0, row: 0 }
        : motion === 'last'
          ? last
          : this.stepped(source, this.top ?? last, stepOf(motion, this.size.height));
    this.top = moved.at > last.at || (moved.at === last.at && moved.row >= last.row) ? undefined : moved;
    this.match = undefined;
  }

  moveSideways(step: 1 | -1): void {
    const widest = this.window(this.size).rows.reduce((most, row) => Math.max(most, lineWidth(row)), 0);
    if (step < 0 || widest > this.size.width)
      this.column = Math.max(0, this.column + step * Math.ceil(this.size.width / 2));
  }

  /** Goes to the next line with the search's text, and round the end. Gives whether there is one. */
  async findNext(step: 1 | -1): Promise<boolean> {
    const source = this.source();
    const { search } = this.options;
    const here =
      this.match === undefined ? (this.top?.at ?? source.end) : step > 0 ? source.lineAt(this.match).next : this.match;
    const found =
      (await source.find(search, here, step)) ?? (await source.find(search, step > 0 ? 0 : source.end, step));
    if (found === undefined) return false;
    const line = marked(source.lineAt(found).line, search);
    const lead = lineWidth(
      line.slice(
        0,
        cursorOn(line, ({ tone }) => tone === 'selected'),
      ),
    );
    this.column = lead + search.length < this.size.width ? 0 : lead - Math.floor(this.size.width / 3);
    const row = Math.max(
      0,
      this.rowsOf(line).findIndex((each) => each.some(({ tone }) => tone === 'selected')),
    );
    this.top = this.stepped(source, { at: found, row }, -Math.floor(this.size.height / 3));
    this.match = found;
    return true;
  }

  private rowsOf(line: Line): Line[] {
    const { width } = this.size;
    if (!this.options.wraps) return [shifted(line, this.column)];
    const [first, ...rest] = line;
    const hangs = this.reader.parsed && this.options.isFolded && first && width > 3 * HANGING;
    if (!hangs) return wrap(line, width);
    const lead = span(first.text.slice(0, HANGING), first.tone);
    return wrap([span(first.text.slice(HANGING), first.tone), ...rest], width - HANGING).map((row, at) => [
      at === 0 ? lead : span(' '.repeat(HANGING)),
      ...row,
    ]);
  }

  private heightOf(source: LogSource, at: number): number {
    return this.options.wraps ? this.rowsOf(source.lineAt(at).line).length : 1;
  }

  private stepped(source: LogSource, from: Place, rows: number): Place {
    let { at } = from;
    let row = Math.min(from.row, at < source.end ? this.heightOf(source, at) - 1 : 0) + rows;
    while (row < 0) {
      const before = source.before(at);
      if (before === undefined) return { at: 0, row: 0 };
      at = before;
      row += this.heightOf(source, at);
    }
    while (at < source.end && row >= this.heightOf(source, at)) {
      row -= this.heightOf(source, at);
      at = source.lineAt(at).next;
    }
    return { at, row };
  }

  private lastTop(source: LogSource): Place {
    return this.stepped(source, { at: source.end, row: 0 }, -this.size.height);
  }
}
