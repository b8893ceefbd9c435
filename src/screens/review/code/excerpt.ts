import { linesOf, readable } from '../../../engine/conflicts/bytes.ts';
import { countNewlines, type Range } from '../../../engine/conflicts/hunks.ts';
import { codeOf, withSyntax } from '../../../ui/syntax/highlighter.ts';
import type { Content } from '../../../ui/text/content.ts';
import { type Code, type Line, plainOf, type Size, type Span, span } from '../../../ui/text/line.ts';
import { wrappedLines } from '../../../ui/text/wrapped-lines.ts';

// Draws some lines in the place of a hunk, between the lines of the file that surround it.

const CONTEXT_LINES = 40;
/** Syntax colours can go wrong if they start inside a comment, so up to this line they start at the top of the file. */
const MAX_LEAD_LINES = 1500;
/** A narrower pane has no room for line numbers. */
const WIDTH_FOR_NUMBERS = 48;
const OTHER_HUNK = '(another conflict)';

/** This is a line of the file, or the place of a hunk. */
interface OutlineRow {
  bytes: string;
  number: number;
  range?: Range;
}

export interface Surroundings {
  path: string;
  before: OutlineRow[];
  after: OutlineRow[];
  /** These lines come before the others. They are not shown. */
  lead: OutlineRow[];
}

export interface Row {
  text: Line;
  number?: number;
  /** The bar stands between the number and the text. */
  bar?: Span;
}

/** An excerpt is the rows of one pane. Its own are those from `first` up to `end`. */
export interface Excerpt {
  rows: Row[];
  plain: string[];
  first: number;
  end: number;
}

const outlines = new WeakMap<Range[], OutlineRow[]>();

function outlineOf(text: string, ranges: Range[]): OutlineRow[] {
  const rows: OutlineRow[] = [];
  let number = 1;
  const addLines = (start: number, end?: number): void => {
    for (const bytes of linesOf(text.slice(start, end))) rows.push({ bytes, number: number++ });
  };
  for (const [at, range] of ranges.entries()) {
    addLines(ranges[at - 1]?.end ?? 0, range.start);
    rows.push({ bytes: '\n', number, range });
    number += countNewlines(text, range);
  }
  addLines(ranges.at(-1)?.end ?? 0);
  return rows;
}

/** Returns the lines around `range`, which is one of `ranges`. Each of the others takes a single row. */
export function surroundingsOf(path: string, text: string, ranges: Range[], range: Range): Surroundings {
  const outline = outlines.get(ranges) ?? outlineOf(text, ranges);
  outlines.set(ranges, outline);
  const index = outline.findIndex((row) => row.range === range);
  const start = Math.max(0, index - CONTEXT_LINES);
  return {
    path,
    lead: start <= MAX_LEAD_LINES ? outline.slice(0, start) : [],
    before: outline.slice(start, index),
    after: outline.slice(index + 1, index + 1 + CONTEXT_LINES),
  };
}

/** Returns bytes as they are shown: readable, with no BOM, no CR and no last newline. */
export function shownText(bytes: string): string {
  return readable(bytes)
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .replace(/\n$/, '');
}

/** Gives the syntax colours to every piece of a line that is not marked. */
function asCode(line: Line, code: Code | undefined, index: number): Line {
  let column = 0;
  return line.map((piece) => {
    const syntax = code && !piece.tone ? { code, line: index, column } : undefined;
    column += piece.text.length;
    return { ...piece, syntax };
  });
}

/** Puts a pane's own rows between the surroundings. */
export function excerptOf({ path, lead, before, after }: Surroundings, ownRows: Row[]): Excerpt {
  const contextRow = ({ bytes, number, range }: OutlineRow): Row => ({
    text: [range ? span(OTHER_HUNK, 'dim') : span(shownText(bytes))],
    number,
  });
  const rows = [...before.map(contextRow), ...ownRows, ...after.map(contextRow)];
  const plain = rows.map(({ text }) => plainOf(text));
  const leadText = readable(lead.map(({ bytes }) => bytes).join('')).replaceAll('\r\n', '\n');
  const code = codeOf(
    leadText + rows.map(({ text }, at) => (text[0]?.tone === 'dim' ? '' : plain[at])).join('\n'),
    path,
  );
  return {
    rows: rows.map((row, at) => ({ ...row, text: asCode(row.text, code, lead.length + at) })),
    plain,
    first: before.length,
    end: before.length + ownRows.length,
  };
}

function measure({ rows, plain, first, end }: Excerpt, width: number) {
  const digits = width >= WIDTH_FOR_NUMBERS ? String(rows.at(-1)?.number ?? rows[first - 1]?.number ?? '').length : 0;
  const lines = wrappedLines(plain, width - digits - 2);
  return { digits, lines, top: lines.rowOf(first), height: lines.rowOf(end) - lines.rowOf(first) };
}

/** Returns how many rows the excerpt's own lines take. */
export const ownHeight = (excerpt: Excerpt, width: number): number => measure(excerpt, width).height;

/** Opens with the own lines in the middle. They are padded to `least` rows, so that what follows lines up with the other side. */
export function excerptContent(excerpt: Excerpt, size: Size, least = 0): Content {
  const { digits, lines, top, height } = measure(excerpt, size.width);
  const padding = Math.max(0, least - height);
  return {
    total: lines.total + padding,
    rowAt(at) {
      if (at >= top + height && at < top + height + padding) return [span(`${' '.repeat(digits)}╎`, 'dim')];
      const { index, part } = lines.placeOf(at < top + height ? at : at - padding);
      const { text = [], number = '', bar } = excerpt.rows[index] ?? {};
      const gutter = digits > 0 ? String(part === 0 ? number : '').padStart(digits) : '';
      return [span(gutter, 'dim'), bar ?? span('  '), ...lines.partOf(withSyntax(text), part)];
    },
    initialTop: top - Math.max(0, Math.ceil((size.height - height - padding) / 2)),
    source: () => excerpt.plain.slice(excerpt.first, excerpt.end).join('\n'),
  };
}
