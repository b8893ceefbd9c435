import { depthOf, isSamePlace, offsetOf, type Place } from '../../../fault/viewer/selection.ts';
import type { Viewport } from '../../../ui/stores/scroller.ts';
import {
  dropColumns,
  fit,
  type Line,
  type Size,
  span,
  type Tone,
  takeColumns,
  widthOf,
} from '../../../ui/text/line.ts';
import { wrap } from '../../../ui/text/wrap.ts';
import { isInRange } from './marks.ts';
import type { LogView } from './view.ts';
import type { InView } from './window.ts';

/** A session's wrapped lines are indented by the width of their time stamps. */
const HANGING = 9;
/** One column is for the cursor, and one for a mark or a signature. */
const SIGNS = 2;
const MAX_NAME_WIDTH = 20;
const USUAL_LINE_BYTES = 100;
const NAME_TONES: Tone[] = ['accent', 'theirs', 'string', 'ours'];

/** Turns a view's lines into the rows of its pane. */
export class LogRows {
  /** The text is scrolled this far to the right. */
  column = 0;
  private readonly view: LogView;
  private readonly known = new Map<string, Line[]>();
  private version = -1;
  private widths = { number: 0, name: 0 };

  constructor(view: LogView) {
    this.view = view;
  }

  /** Returns the width that the gutter leaves for the text. */
  textWidth(width: number): number {
    this.keepUp();
    return Math.max(4, width - SIGNS - this.widths.number - this.widths.name);
  }

  /** Returns the rows of a line, without the gutter. */
  rowsOf(place: Place, width: number): Line[] {
    const room = this.textWidth(width);
    const key = `${place.log} ${offsetOf(place)} ${room}`;
    const rows = this.known.get(key) ?? this.layOut(place, room);
    this.known.set(key, rows);
    return rows;
  }

  viewport({ spots, cursorAt }: InView, { width, height }: Size, hasFocus: boolean): Viewport {
    const { view } = this;
    const cursor = spots[cursorAt]?.place;
    const range = view.marks.rangeTo(cursor);
    const rows = spots.map(({ place, row }) => {
      const isChosen = range ? isInRange(place, range) : isSamePlace(place, cursor);
      const text = this.rowsOf(place, width)[row] ?? [];
      return [
        span(isChosen && hasFocus ? '▌' : ' ', 'accent'),
        ...(row === 0 ? this.gutter(place) : [span(' '.repeat(width - this.textWidth(width) - 1))]),
        ...(range && isChosen ? text.map((each) => span(each.text, 'selected')) : text),
      ];
    });
    // The scroll bar goes by bytes, which are known before any line is counted.
    const [first, last] = [spots[0], spots.at(-1)];
    if (!first || !last) return { rows, top: 0, total: 0 };
    const { shown } = view;
    const above = first.row > 0 || shown.neighbour(first.place, -1) ? depthOf(first.place) + 1 : 0;
    const below = shown.neighbour(last.place, 1) ? depthOf({ offsets: shown.ends }) - depthOf(last.place) : 0;
    const inView = Math.max(1, depthOf({ offsets: shown.past(last.place) }) - depthOf(first.place));
    const hidden = Math.ceil(((above + below) / inView) * height);
    return { rows, top: hidden && (hidden * above) / (above + below), total: height + hidden };
  }

  private keepUp(): void {
    const { version, logs, all, showsNumbers } = this.view;
    if (version === this.version) return;
    this.version = version;
    this.known.clear();
    const most = all.indexes.map(({ count, bytesLeft }) => count + Math.ceil(bytesLeft / USUAL_LINE_BYTES) + 1);
    this.widths = {
      number: showsNumbers ? String(Math.max(...most)).length + 1 : 0,
      name: logs.length > 1 ? Math.min(MAX_NAME_WIDTH, Math.max(...logs.map(({ name }) => widthOf(name)))) + 1 : 0,
    };
  }

  private gutter(place: Place): Line {
    const { view, widths } = this;
    const number = widths.number > 0 ? `${view.numberOf(place) ?? ''} `.padStart(widths.number) : '';
    const name = span(view.logs[place.log]?.name ?? '', NAME_TONES[place.log % NAME_TONES.length]);
    const sign = view.faultAt(place) ? span('◆', 'title') : span(' ');
    return [
      view.marks.has(place) ? span('*', 'match') : sign,
      span(number, 'dim'),
      ...(widths.name > 0 ? [...fit([name], widths.name - 1), span(' ')] : []),
    ];
  }

  private layOut(place: Place, width: number): Line[] {
    const { view } = this;
    const line = view.markedLineAt(place);
    if (!view.options.wraps) return [dropColumns(line, this.column)];
    const hangs = view.looks[place.log]?.session && view.options.isFolded && line.length > 0 && width > 3 * HANGING;
    if (!hangs) return wrap(line, width);
    return wrap(dropColumns(line, HANGING), width - HANGING).map((row, index) => [
      ...(index === 0 ? takeColumns(line, HANGING) : [span(' '.repeat(HANGING))]),
      ...row,
    ]);
  }
}
