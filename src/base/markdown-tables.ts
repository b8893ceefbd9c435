const UNESCAPED_BAR = /(?<!\\)\|/g;

/** One cell of a table's row. */
export interface Cell {
  /** The cell's content runs from `from` up to `to` in its line, without the spaces around it. */
  from: number;
  to: number;
  /** This is the cell's content, with each `\|` unescaped. */
  text: string;
}

/** Splits a table's row into its cells. The bars at its start and its end are optional, as in GitHub's Markdown. */
export function cellsOf(line: string): Cell[] {
  const cells: Cell[] = [];
  let start = 0;
  for (const written of line.split(UNESCAPED_BAR)) {
    const content = written.trim();
    const from = start + (content ? written.search(/\S/) : Math.min(1, written.length));
    cells.push({ from, to: from + content.length, text: content.replaceAll('\\|', '|') });
    start += written.length + 1;
  }
  const hasFirstBar = line.trimStart().startsWith('|');
  const hasLastBar = /(?<!\\)\|$/.test(line.trimEnd());
  return cells.slice(hasFirstBar ? 1 : 0, hasLastBar ? -1 : undefined);
}

export function tableRow(cells: string[]): string {
  return `| ${cells.map((cell) => cell.replace(UNESCAPED_BAR, '\\|').replace(/\s*\n\s*/g, ' ')).join(' | ')} |`;
}
