import { hasCode, highlighter, withSyntax } from '../syntax/highlighter.ts';
import { type Line, plainOf, type Size, type Tone } from './line.ts';
import { wrap } from './wrap.ts';

/** Content is all the rows of a scrolling pane. Only those in view are ever built. */
export interface Content {
  total: number;
  rowAt(index: number): Line;
  /** This row stays above the others while they scroll. */
  header?: Line;
  /** Until the person scrolls, this row is in view. */
  initialRow?: number;
  /** Until the person scrolls, the view starts exactly at this row. */
  initialTop?: number;
  /** The view scrolls just enough to keep these rows in it. */
  cursor?: { first: number; last: number };
  /** Returns the text as it was before it was wrapped. */
  source?(): string;
  /** For each row, this holds the line of the file that it comes from, counted from 1. */
  sourceLines?: number[];
}

export type ContentAt = (size: Size) => Content;

export function contentOf(rows: Line[], rest?: Partial<Content>): Content {
  return { total: rows.length, rowAt: (index) => rows[index] ?? [], ...rest };
}

interface Wrapping {
  rows: Line[];
  /** This is the index of the first row that has a change or the cursor. */
  firstMarkedRow: number | undefined;
  syntaxVersion: number | undefined;
}

const MARKS = new Set<Tone | undefined>(['changed', 'oursChanged', 'theirsChanged', 'cursor']);
const wrappings = new WeakMap<Line, Map<number, Wrapping>>();

/** Wraps a text, and remembers the rows for as long as the text itself is kept. */
function wrapped(text: Line, width: number): Wrapping {
  const byWidth = wrappings.get(text) ?? new Map<number, Wrapping>();
  const known = byWidth.get(width);
  if (known && (known.syntaxVersion ?? highlighter.version) === highlighter.version) return known;
  const rows = wrap(withSyntax(text), width);
  const marked = rows.findIndex((row) => row.some(({ tone }) => MARKS.has(tone)));
  const wrapping = {
    rows,
    firstMarkedRow: marked < 0 ? undefined : marked,
    syntaxVersion: hasCode(text) ? highlighter.version : undefined,
  };
  // Panes side by side differ by at most one column, so any widths beyond two are left over from resizing.
  if (byWidth.size > 1) byWidth.clear();
  wrappings.set(text, byWidth.set(width, wrapping));
  return wrapping;
}

/** Returns how many rows a text needs at this width, without its blank rows at the end. */
export function heightOf(text: Line, width: number): number {
  return wrapped(text, width).rows.findLastIndex((row) => row.length > 0) + 1;
}

/** Returns a wrapped text that opens at its first change, or at the first change of `beside` if that comes earlier. */
export function textContent(text: Line, width: number, beside?: Line): Content {
  const { rows, firstMarkedRow } = wrapped(text, width);
  const starts = [firstMarkedRow, beside && wrapped(beside, width).firstMarkedRow].filter((row) => row !== undefined);
  return contentOf(rows, {
    total: heightOf(text, width),
    initialRow: starts.length > 0 ? Math.min(...starts) : 0,
    source: () => plainOf(text),
  });
}

/** Remembers what `make` returned, until the width changes or more syntax colours arrive. */
export function perWidth<Value>(make: (width: number) => Value): (width: number) => Value {
  let latest: { width: number; syntaxVersion: number; value: Value } | undefined;
  return (width) => {
    if (latest?.width !== width || latest.syntaxVersion !== highlighter.version)
      latest = { width, syntaxVersion: highlighter.version, value: make(width) };
    return latest.value;
  };
}
