import { isSimple } from '../base/safe-text.ts';
import { fit, type Line, type Size } from './line.ts';
import { TONES } from './theme.ts';

export interface Rect extends Size {
  x: number;
  y: number;
}

/** Rows for one rectangle. A string is a row that Ink has styled already. Later blocks cover earlier ones. */
export interface Block extends Rect {
  rows: (Line | string)[];
}

interface Segment {
  x: number;
  width: number;
  styled: string;
  /** Terminals disagree about the width of some characters, so nothing may rely on where these end. */
  isUncertain: boolean;
}

const moveTo = (x: number, y: number): string => `\x1b[${y + 1};${x + 1}H`;

function segmentOf(row: Line | string, x: number, width: number): Segment {
  if (typeof row === 'string') return { x, width, styled: row, isUncertain: true };
  const line = fit(row, width);
  const styled = line.map(({ text, tone = 'plain' }) => TONES[tone](text)).join('');
  return { x, width, styled, isUncertain: !line.every(({ text }) => isSimple(text)) };
}

function repaint(y: number, segments: Segment[], old: Segment[] | undefined): string {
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

  /** After the terminal was resized or used by another program. */
  forget(): void {
    this.shown = [];
  }

  paint(blocks: Block[], screen: Size): string {
    const next = Array.from({ length: screen.height }, (): Segment[] => []);
    for (const { x, y, width, height, rows } of blocks) {
      const shownWidth = Math.min(width, screen.width - x);
      for (let at = 0; at < height && shownWidth > 0 && x >= 0; at++)
        next[y + at]?.push(segmentOf(rows[at] ?? [], x, shownWidth));
    }
    const output = next.map((segments, y) => repaint(y, segments, this.shown[y])).join('');
    this.shown = next;
    return output && `\x1b[?2026h${output}\x1b[?2026l`;
  }
}
