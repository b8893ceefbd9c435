import stringWidth from 'string-width';
import { isSimple, visible } from '../../base/safe-text.ts';

/** A tone says what a piece of text means. The theme decides how it looks. */
export type Tone =
  | 'plain'
  | 'dim'
  | 'strong'
  | 'accent'
  | 'title'
  | 'key'
  | 'link'
  | 'selected'
  | 'cursor'
  | 'match'
  | 'currentMatch'
  | 'good'
  | 'bad'
  | 'warning'
  | 'added'
  | 'removed'
  | 'changed'
  | 'ours'
  | 'oursChanged'
  | 'theirs'
  | 'theirsChanged'
  | 'keyword'
  | 'string'
  | 'literal';

/** Code is a text in a language that has syntax colours. */
export interface Code {
  text: string;
  language: string;
}

export interface Span {
  text: string;
  tone?: Tone;
  /** If the span wraps, its later rows are indented to the column at which it starts. */
  hangs?: boolean;
  /** The span starts at this line and column of the code, counted from 0. It keeps its own tone until the syntax colours are ready. */
  syntax?: { code: Code; line: number; column?: number };
}

export type Line = Span[];

export interface Size {
  width: number;
  height: number;
}

const segmenter = new Intl.Segmenter();
/** In practice, no grapheme needs more UTF-16 code units per cell than this. */
const UNITS_PER_CELL = 16;
const widths = new Map<string, number>();

export function span(text: string, tone?: Tone): Span {
  return { text, tone };
}

/** Returns the width in cells. The text must already be escaped by `visible`. */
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

/** Returns the longest prefix of the text that fits the width. It never splits a grapheme. */
export function fittingPrefix(text: string, width: number): string {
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

/** Escapes the line for display, and truncates it to the width with an ellipsis. */
export function clip(line: Line, width: number): Line {
  const safe = line.map(({ text, tone }) => span(visible(text.slice(0, (width + 1) * UNITS_PER_CELL)), tone));
  if (lineWidth(safe) <= width) return safe;
  const clipped: Line = [];
  let room = width - 1;
  for (const { text, tone } of room < 0 ? [] : safe) {
    const head = fittingPrefix(text, room);
    clipped.push(span(head === text ? text : `${head}…`, tone));
    if (head !== text) break;
    room -= widthOf(text);
  }
  return clipped;
}

/** Clips or pads the line to exactly this width. */
export function fit(line: Line, width: number, filler: Span = span(' ')): Line {
  const clipped = clip(line, width);
  return [...clipped, span(filler.text.repeat(Math.max(0, width - lineWidth(clipped))), filler.tone)];
}

/** Truncates the text at its start, because paths usually differ at the end. */
export function clipStart(text: string, width: number): string {
  const safe = visible(text);
  if (widthOf(safe) <= width) return safe;
  const graphemes = graphemesOf(safe.slice(-width * UNITS_PER_CELL));
  let tail = '';
  while (graphemes.length > 0 && widthOf(graphemes.at(-1) + tail) < width) tail = graphemes.pop() + tail;
  return `…${tail}`;
}

/** Puts one line at each end of a row. If both do not fit, the right one is dropped. */
export function spread(left: Line, right: Line, width: number): Line {
  const room = width - lineWidth(right);
  return lineWidth(left) < room ? [...fit(left, room), ...right] : left;
}

/** Puts a dim label at the right end of the row, and clips the line to make room for it. */
export function withRightLabel(line: Line, label: string, width: number): Line {
  const right = [span(label, 'dim')];
  return spread(clip(line, width - lineWidth(right) - 1), right, width);
}

export function plainOf(line: Line): string {
  return line.map(({ text }) => text).join('');
}

/** Escapes the line for display, and drops this many columns from its start. Half of a wide character becomes a space. */
export function dropColumns(line: Line, columns: number): Line {
  let left = columns;
  return line.map(({ text, tone }) => {
    const safe = visible(text);
    if (left <= 0) return span(safe, tone);
    const head = fittingPrefix(safe, left);
    const rest = safe.slice(head.length);
    left -= widthOf(head);
    if (left === 0 || rest === '') return span(rest, tone);
    left = 0;
    return span(` ${rest.slice(graphemesOf(rest.slice(0, 64))[0]?.length)}`, tone);
  });
}

/** Escapes the line for display, and keeps only this many columns of it, with no ellipsis. */
export function takeColumns(line: Line, columns: number): Line {
  let room = columns;
  return line.map(({ text, tone }) => {
    const safe = visible(text);
    const head = room > 0 ? fittingPrefix(safe, room) : '';
    room = head === safe ? room - widthOf(head) : 0;
    return span(head, tone);
  });
}

export function isSameLine(a: Line, b: Line): boolean {
  return a.length === b.length && a.every(({ text, tone }, index) => text === b[index]?.text && tone === b[index].tone);
}

/** A row is laid out at this width when its text is wanted for a filter or the clipboard, so that none of it is cut. */
export const UNCUT_WIDTH = 400;
