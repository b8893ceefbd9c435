import { isSimple } from '../../base/safe-text.ts';
import { fit, isSameLine, type Line, type Size } from '../text/line.ts';
import { paint } from '../theme.ts';

export interface Rect extends Size {
  x: number;
  y: number;
}

/** The rows of one rectangle. A string is a row that Ink has already styled. Later blocks cover earlier ones. */
export interface Block extends Rect {
  rows: (Line | string)[];
}

interface Segment {
  x: number;
  width: number;
  row: Line | string;
  styled: string;
  /** Terminals disagree about the width of some characters, so the column at which this segment ends is not known. */
  isUncertain: boolean;
}

const BLANK: Line = [];

const moveTo = (x: number, y: number): string => `\x1b[${y + 1};${x + 1}H`;

const styledText = (line: Line): string => line.reduce((all, { text, tone }) => all + paint(text, tone), '');

const isSameRow = (a: Line | string, b: Line | string): boolean =>
  a === b || (typeof a !== 'string' && typeof b !== 'string' && isSameLine(a, b));

/** Styles one row of a block. It reuses `old`, the previous frame's segment, if the row is unchanged, as most are. */
function segmentOf(row: Line | string, x: number, width: number, old: Segment | undefined): Segment {
  if (old?.x === x && old.width === width && isSameRow(old.row, row)) return old;
  if (typeof row === 'string') return { x, width, row, styled: row, isUncertain: true };
  const length = row.reduce((sum, { text }) => sum + text.length, 0);
  if (length <= width && row.every(({ text }) => isSimple(text)))
    return { x, width, row, styled: styledText(row) + ' '.repeat(width - length), isUncertain: false };
  const line = fit(row, width);
  return { x, width, row, styled: styledText(line), isUncertain: !line.every(({ text }) => isSimple(text)) };
}

function repaint(y: number, segments: Segment[], old: Segment[] | undefined): string {
  if (old?.length === segments.length && segments.every((segment, at) => segment === old[at])) return '';
  const sameShape =
    old?.length === segments.length &&
    segments.every(({ x, width }, at) => old[at]?.x === x && old[at].width === width);
  let output = sameShape ? '' : `${moveTo(0, y)}\x1b[2K`;
  let cursor = sameShape ? -1 : 0;
  const written: Segment[] = [];
  for (const [at, segment] of segments.entries()) {
    const { x, width, styled, isUncertain } = segment;
    const isOverwritten = written.some(
      (other) => other.x < x + width && x < other.x + other.width + Number(other.isUncertain),
    );
    if (sameShape && styled === old[at]?.styled && !isOverwritten) continue;
    output += (cursor === x ? '' : moveTo(x, y)) + (isUncertain ? `\x1b[${width}X` : '') + styled;
    cursor = isUncertain ? -1 : x + width;
    written.push(segment);
  }
  return output;
}

/** Turns frames into the few bytes that change the last frame into the next. It never clears the screen. */
export class Painter {
  private shown: Segment[][] = [];

  /** Makes the next frame repaint everything. Call it after the terminal was resized or used by another program. */
  invalidate(): void {
    this.shown = [];
  }

  paint(blocks: Block[], screen: Size): string {
    const next = Array.from({ length: screen.height }, (): Segment[] => []);
    for (const { x, y, width, height, rows } of blocks) {
      const shownWidth = Math.min(width, screen.width - x);
      for (let at = 0; at < height && shownWidth > 0 && x >= 0; at++) {
        const segments = next[y + at];
        segments?.push(segmentOf(rows[at] ?? BLANK, x, shownWidth, this.shown[y + at]?.[segments.length]));
      }
    }
    const output = next.map((segments, y) => repaint(y, segments, this.shown[y])).join('');
    this.shown = next;
    return output && `\x1b[?2026h${output}\x1b[?2026l`;
  }
}
