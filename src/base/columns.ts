import stringWidth from 'string-width';
import { visible } from './safe-text.ts';

/** Pads the cells of each row so that the columns line up in a terminal. */
export function columns(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(visible).map((text) => ({ text, width: stringWidth(text) })));
  const widths = cells[0]?.map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]?.width ?? 0), 0)) ?? [];
  return cells.map((row) =>
    row
      .map(({ text, width }, at) => text + ' '.repeat(Math.max(0, (widths[at] ?? 0) - width)))
      .join('  ')
      .trimEnd(),
  );
}
