import { collapseSpace } from '../../base/text.ts';
import type { Range } from './inline.ts';
import { blocksOf, type Page, withoutComments } from './page.ts';
import { parser } from './syntax.ts';

export interface Row extends Range {
  /** The cells are plain text, without emphasis or link syntax. */
  cells: string[];
}

export interface Table {
  page: Page;
  head: Row;
  rows: Row[];
}

/** Returns a line of Markdown as plain text. */
export function wordsOf(markdown: string, withStruck = true): string {
  if (!/[^\p{L}\p{N}\s.,:;()/-]/u.test(markdown)) return collapseSpace(markdown);
  const tokens = parser.parseInline(markdown, {})[0]?.children ?? [];
  let struck = 0;
  return tokens
    .filter(({ tag, nesting }) => {
      if (tag === 's') struck += nesting;
      return withStruck || struck === 0;
    })
    .map(({ type, content }) => (type.endsWith('break') || type === 'html_inline' ? ' ' : content))
    .join('')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Returns a line of Markdown as plain text without its struck-through parts, which no longer apply. */
export const wordsWithoutStrikethrough = (markdown: string): string => wordsOf(markdown, false);

export function tablesOf(page: Page): Table[] {
  const { tokens, rangeOf } = blocksOf({ ...page, text: withoutComments(page) });
  const tables: Row[][] = [];
  for (const [at, token] of tokens.entries()) {
    if (token.type === 'table_open') tables.push([]);
    if (token.type === 'tr_open') tables.at(-1)?.push({ ...rangeOf(token), cells: [] });
    if (/^t[hd]_open$/.test(token.type))
      tables
        .at(-1)
        ?.at(-1)
        ?.cells.push(wordsWithoutStrikethrough(tokens[at + 1]?.content ?? ''));
  }
  return tables.flatMap(([head, ...rows]) => (head ? { page, head, rows } : []));
}

/** Returns the index of the first column whose header matches, or -1. */
export function columnOf({ head }: Table, header: RegExp): number {
  return head.cells.findIndex((cell) => header.test(cell));
}
