import { clip, type Line, span } from './line.ts';
import { wrap } from './wrap.ts';

/** A longer line is cut, because it is not meant to be read, and it would be wrapped again for each of its rows. */
const MAX_COLUMNS = 2000;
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

function measure(lines: string[], width: number): WrappedLines {
  const rowsOf = (line: Line): Line[] => wrap(clip(line, MAX_COLUMNS), width);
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
