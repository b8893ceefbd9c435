import { clip, dropColumns, type Line, lineWidth, plainOf, span } from './line.ts';
import { wrap } from './wrap.ts';

/** A longer line is cut, because it is not meant to be read, and it would be wrapped again for each of its rows. */
const MAX_COLUMNS = 2000;
/** In a narrower pane, indentation is drawn at half its depth. */
const NARROW = 44;
const HANG = 2;
const PLAIN_ASCII = /^[ -~]*$/;

/** This maps the lines of a file to the rows that they take, without building those rows. */
export interface WrappedLines {
  total: number;
  /** Returns the row on which a line starts. */
  rowOf(index: number): number;
  /** Returns the line that a row belongs to, and which of that line's rows it is. */
  placeOf(row: number): { index: number; part: number };
  /** Returns one row of a line, which may have been given colours. */
  partOf(line: Line, part: number): Line;
}

const known = new WeakMap<string[], { width: number; rows: WrappedLines }>();

/** Breaks a line of code into rows. The later ones are indented beyond the first, so that the code keeps its shape. */
function wrapCode(line: Line, width: number): Line[] {
  const safe = clip(line, MAX_COLUMNS);
  const depth = Math.max(0, plainOf(safe).search(/[^ ]/));
  const indent = Math.min(width < NARROW ? Math.ceil(depth / 2) : depth, width >> 1);
  const text = dropColumns(safe, depth);
  const rows = indent + lineWidth(text) <= width ? [text] : wrap(text, width - indent - HANG);
  return rows.map((row, at) => [span(' '.repeat(at === 0 ? indent : indent + HANG)), ...row]);
}

function measure(lines: string[], width: number): WrappedLines {
  const rowsOf = (line: Line): Line[] => wrapCode(line, width);
  const starts: number[] = [];
  const owners: number[] = [];
  for (const [index, text] of lines.entries()) {
    starts.push(owners.length);
    const height = text.length <= width && PLAIN_ASCII.test(text) ? 1 : rowsOf([span(text)]).length;
    for (let part = 0; part < height; part++) owners.push(index);
  }
  const rowOf = (index: number): number => starts[index] ?? owners.length;
  return {
    total: owners.length,
    rowOf,
    placeOf(row) {
      const index = owners[row] ?? lines.length;
      return { index, part: row - rowOf(index) };
    },
    partOf: (line, part) => rowsOf(line)[part] ?? [],
  };
}

export function wrappedLines(lines: string[], width: number): WrappedLines {
  const latest = known.get(lines);
  if (latest?.width === width) return latest.rows;
  const rows = measure(lines, width);
  known.set(lines, { width, rows });
  return rows;
}
