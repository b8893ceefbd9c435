import stringWidth from 'string-width';
import { visible } from './safe-text.ts';

const GAP = 2;

/** Pads the cells of each row so that the columns line up in a terminal. */
export function columns(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(visible));
  const widest: number[] = [];
  // The last column is not padded, and often holds most of the text.
  for (const row of cells)
    for (let at = 0; at < row.length - 1; at++) widest[at] = Math.max(widest[at] ?? 0, stringWidth(row[at] ?? ''));
  const padded = (text: string, at: number): string => text + ' '.repeat((widest[at] ?? 0) - stringWidth(text) + GAP);
  return cells.map((row) =>
    row.reduce((line, text, at) => line + (at < row.length - 1 ? padded(text, at) : text), '').trimEnd(),
  );
}
