import { escapeRegExp } from '../../base/text.ts';
import { type Line, plainOf, span, type Tone } from './line.ts';

export interface Match {
  /** This is the index of the row on which the match starts. */
  row: number;
  /** These are offsets into the rows, joined by newlines. */
  start: number;
  end: number;
}

/** Returns whether the text contains every word of the query, ignoring case. */
export function hasAllWords(text: string, query: string): boolean {
  const haystack = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}

/** Finds a phrase in rows, ignoring case. A phrase that was wrapped onto the next row is found too. */
export function findMatches(rows: Line[], query: string): Match[] {
  if (query.trim() === '') return [];
  const texts = rows.map(plainOf);
  const pattern = new RegExp(query.split(/\s+/).map(escapeRegExp).join('\\s+'), 'gi');
  let row = 0;
  let rowEnd = texts[0]?.length ?? 0;
  return Array.from(texts.join('\n').matchAll(pattern), ({ index: start, 0: found }) => {
    while (start > rowEnd) rowEnd += 1 + (texts[++row]?.length ?? 0);
    return { row, start, end: start + found.length };
  });
}

/** Returns the rows with each match in the tone that `toneOf` gives it. */
export function markMatches(rows: Line[], query: string, toneOf = (_match: Match): Tone => 'match'): Line[] {
  return markRanges(rows, findMatches(rows, query), toneOf);
}

export function markRanges<Range extends Omit<Match, 'row'>>(
  rows: Line[],
  matches: Range[],
  toneOf: (match: Range) => Tone,
): Line[] {
  if (matches.length === 0) return rows;
  let offset = -1;
  let next = 0;
  return rows.map((row) => {
    offset++;
    return row.flatMap(({ text, tone }) => {
      const pieces: Line = [];
      for (let rest = text; rest; ) {
        while ((matches[next]?.end ?? Infinity) <= offset) next++;
        const match = matches[next];
        const isInside = match !== undefined && match.start <= offset;
        const piece = rest.slice(0, (isInside ? match.end : (match?.start ?? Infinity)) - offset);
        pieces.push(span(piece, isInside ? toneOf(match) : tone));
        offset += piece.length;
        rest = rest.slice(piece.length);
      }
      return pieces;
    });
  });
}
