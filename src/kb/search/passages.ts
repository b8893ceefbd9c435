import type { Token } from '../../base/markdown.ts';
import type { Range } from '../pages/inline.ts';
import { blocksOf, type Page, withoutComments } from '../pages/page.ts';

const MAX_LENGTH = 1200;

/** A passage is a piece of a page that can be quoted on its own. */
export interface Passage {
  page: Page;
  start: number;
  /** This is the nearest heading above the passage. */
  heading: string;
  /** If the passage is a table row, these are the table's header lines. */
  tableHead: string;
  text: string;
}

/** Splits a long block at its blank lines and list items, or at any line if a piece is still too long. */
function piecesOf(text: string, { start, end }: Range): Range[] {
  if (end - start <= MAX_LENGTH) return [{ start, end }];
  const pieces: Range[] = [];
  let at = start;
  for (const piece of text.slice(start, end).split(/(?<=\n\n)|(?<=\n)(?=(?:[-*+]|\d+\.) )/)) {
    for (const part of piece.match(/[\s\S]{1,1200}(?:\n|$)|[\s\S]{1,1200}/g) ?? []) {
      pieces.push({ start: at, end: at + part.length });
      at += part.length;
    }
  }
  return pieces;
}

/** Returns a page's paragraphs, lists, callouts, code blocks and table rows as passages. */
export function passagesOf(page: Page): Passage[] {
  const text = withoutComments(page);
  const { tokens, rangeOf } = blocksOf({ ...page, text });
  const passages: Passage[] = [];
  let heading = '';
  let table: Range | undefined;
  const add = ({ start, end }: Range, tableHead = ''): void => {
    const words = text.slice(start, end).trim();
    if (words) passages.push({ page, start, heading, tableHead, text: words });
  };
  const isBlock = ({ level, map, type }: Token): boolean => level === 0 && map !== null && type !== 'hr';
  for (const [at, token] of tokens.entries()) {
    const range = rangeOf(token);
    if (token.type === 'heading_open' && token.level === 0) heading = tokens[at + 1]?.content ?? '';
    else if (token.type === 'table_open' && token.level === 0) table = { start: range.start, end: range.start };
    else if (token.type === 'table_close') table = undefined;
    else if (table && token.type === 'tbody_open') table.end = range.start;
    else if (table && token.type === 'tr_open' && table.end > table.start)
      add(range, text.slice(table.start, table.end));
    else if (isBlock(token)) for (const piece of piecesOf(text, range)) add(piece);
  }
  return passages;
}
