import stringWidth from 'string-width';
import { isSimple, visible } from '../base/safe-text.ts';

/** What a piece of text means. The painter decides how that looks. */
export type Tone =
  | 'plain'
  | 'dim'
  | 'strong'
  | 'accent'
  | 'link'
  | 'found'
  | 'title'
  | 'changed'
  | 'selected'
  | 'cursor'
  | 'good'
  | 'bad'
  | 'added'
  | 'removed';

export interface Span {
  text: string;
  tone?: Tone;
  /** If it is wrapped, its later rows start under its first. */
  hangs?: boolean;
}

export type Line = Span[];

export interface Size {
  width: number;
  height: number;
}

const segmenter = new Intl.Segmenter();
/** More code units than any cell's grapheme needs in practice. */
const UNITS_PER_CELL = 16;
const widths = new Map<string, number>();

export function span(text: string, tone?: Tone): Span {
  return { text, tone };
}

/** Of text that `visible` has been over. */
export function widthOf(text: string): number {
  if (isSimple(text)) return text.length;
  if (widths.size > 20_000) widths.clear();
  const width = widths.get(text) ?? stringWidth(text);
  widths.set(text, width);
  return width;
}

export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + widthOf(visible(text)), 0);
}

/** The longest start of the text that fits, never ending inside a grapheme. */
export function headOf(text: string, width: number): string {
  if (isSimple(text.slice(0, width + 1))) return text.slice(0, width);
  let head = '';
  let used = 0;
  for (const { segment } of segmenter.segment(text.slice(0, (width + 1) * UNITS_PER_CELL))) {
    used += widthOf(segment);
    if (used > width) break;
    head += segment;
  }
  return head;
}

export function graphemesOf(text: string): string[] {
  return isSimple(text) ? [...text] : Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** Made safe to show, and cut to the width with an ellipsis. */
export function clip(line: Line, width: number): Line {
  const safe = line.map(({ text, tone }) => span(visible(text.slice(0, (width + 1) * UNITS_PER_CELL)), tone));
  if (lineWidth(safe) <= width) return safe;
  const clipped: Line = [];
  let room = width - 1;
  for (const { text, tone } of room < 0 ? [] : safe) {
    const head = headOf(text, room);
    clipped.push(span(head === text ? text : `${head}…`, tone));
    if (head !== text) break;
    room -= widthOf(text);
  }
  return clipped;
}

/** Exactly this wide. */
export function fit(line: Line, width: number, filler: Span = span(' ')): Line {
  const clipped = clip(line, width);
  return [...clipped, span(filler.text.repeat(Math.max(0, width - lineWidth(clipped))), filler.tone)];
}

/** Keeps the end, which is what tells paths apart. */
export function clipStart(text: string, width: number): string {
  const safe = visible(text);
  if (widthOf(safe) <= width) return safe;
  const graphemes = graphemesOf(safe.slice(-width * UNITS_PER_CELL));
  let tail = '';
  while (graphemes.length > 0 && widthOf(graphemes.at(-1) + tail) < width) tail = graphemes.pop() + tail;
  return `…${tail}`;
}

/** One line at each end of a row. The left one has the right of way. */
export function spread(left: Line, right: Line, width: number): Line {
  const room = width - lineWidth(right);
  return lineWidth(left) < room ? [...fit(left, room), ...right] : left;
}

/** The remark keeps its place at the right, and the line gives way. */
export function withRemark(line: Line, remark: string, width: number): Line {
  const right = [span(remark, 'dim')];
  return spread(clip(line, width - lineWidth(right) - 1), right, width);
}
