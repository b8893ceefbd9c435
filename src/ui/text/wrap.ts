import { visible } from '../../base/safe-text.ts';
import { fittingPrefix, graphemesOf, type Line, type Span, span, widthOf } from './line.ts';

const HANG: Span[] = [];

/** Yields the pieces between possible line breaks. A word may have several tones, and a newline counts as a word. */
function* wordsOf(text: Line): Generator<Span[]> {
  let word: Span[] = [];
  for (const { text: whole, tone, hangs } of text) {
    if (hangs) yield HANG;
    for (const piece of whole.split(/( |\n)/)) {
      if (piece === ' ' || piece === '\n') {
        if (word.length > 0) yield word;
        yield [span(piece, tone)];
        word = [];
      } else if (piece) word.push(span(visible(piece), tone));
    }
  }
  if (word.length > 0) yield word;
}

/** Breaks text into rows, at spaces if possible. A `- item` or a diff line gets a hanging indent. */
export function wrap(text: Line, fullWidth: number): Line[] {
  const width = Math.max(fullWidth, 4);
  const rows: Line[] = [];
  let row: Line = [];
  let used = 0;
  let indent = 0;
  let isContinued = false;

  const put = (piece: string, tone: Span['tone']): void => {
    const last = row.at(-1);
    if (last && last.tone === tone) last.text += piece;
    else row.push(span(piece, tone));
    used += widthOf(piece);
  };
  const breakRow = (continues: boolean): void => {
    rows.push(row);
    if (!continues) indent = 0;
    row = indent > 0 ? [span(' '.repeat(indent))] : [];
    used = indent;
    isContinued = continues;
  };

  for (const word of wordsOf(text)) {
    const start = word[0]?.text;
    if (word === HANG && used < width / 2) indent = used;
    if (start === '\n') {
      breakRow(false);
      continue;
    }
    if (start && '-+ '.includes(start) && used === 0 && !isContinued) indent = 2;
    const wordWidth = word.reduce((sum, piece) => sum + widthOf(piece.text), 0);
    const overflows = used + wordWidth > width;
    if (start === ' ' && overflows && word[0]?.tone !== 'cursor') continue;
    if (overflows && wordWidth <= width - indent) breakRow(true);
    for (const piece of word) {
      for (let rest = piece.text; rest; ) {
        const head =
          fittingPrefix(rest, width - used) || (used <= indent ? (graphemesOf(rest.slice(0, 200))[0] ?? rest) : '');
        put(head, piece.tone);
        rest = rest.slice(head.length);
        if (rest) breakRow(true);
      }
    }
  }
  return [...rows, row];
}
