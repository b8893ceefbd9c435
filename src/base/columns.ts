import stringWidth from 'string-width';
import { visible } from './safe-text.ts';

/** Pads the cells of each row so that the columns line up in a terminal. */
export function columns(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(visible));
  // The last column is not padded, and often holds most of the text.
  const widths = cells.map((row) => row.slice(0, -1).map((text) => stringWidth(text)));
  const widest = widths[0]?.map((_, at) => widths.reduce((most, row) => Math.max(most, row[at] ?? 0), 0)) ?? [];
  const padding = (row: number, at: number): string =>
    ' '.repeat(Math.max(0, (widest[at] ?? 0) - (widths[row]?.[at] ?? Infinity)));
  return cells.map((texts, row) =>
    texts
      .map((text, at) => text + padding(row, at))
      .join('  ')
      .trimEnd(),
  );
}
