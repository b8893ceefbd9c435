import type { Range } from '../pages/inline.ts';
import { type Page, positionAt, withoutComments } from '../pages/page.ts';
import { wordsOf } from '../pages/tables.ts';
import { findTerm, fold, termRangesIn } from './terms.ts';

const SNIPPET_LENGTH = 160;
const SNIPPET_LEAD = 24;

export interface Snippet {
  line: number;
  text: string;
  marks: Range[];
}

/** Returns the line that contains the most terms, cut so that it starts near the first of them. */
export function snippetOf(page: Page, terms: string[]): Snippet {
  const lines = withoutComments(page).split('\n');
  const firstLine = positionAt(page, page.bodyStart).line - 1;
  const phrases = terms.filter((term) => term.includes(' '));
  /** Returns a line, joined with the next one if a phrase continues there. */
  const lineAt = (at: number): string => {
    const line = lines[at] ?? '';
    const next = lines[at + 1] ?? '';
    const contains = (text: string, phrase: string): boolean => findTerm(fold(text), phrase) >= 0;
    const continues = phrases.some(
      (phrase) => contains(`${line}\n${next}`, phrase) && !contains(line, phrase) && !contains(next, phrase),
    );
    return continues ? `${line.trimEnd()} ${next.replace(/^[\s>]+/, '')}` : line;
  };
  let best = { at: firstLine, score: -1 };
  for (const [at, line] of lines.entries()) {
    // The name is shown anyway.
    const repeatsName = line === `# ${page.name}` || (at < firstLine && line.startsWith('title:'));
    if (repeatsName || !/[\p{L}\p{N}]/u.test(line) || (at < firstLine && terms.length === 0)) continue;
    const folded = fold(lineAt(at));
    const isProse = at >= firstLine && !line.startsWith('#');
    const score =
      4 * terms.filter((term) => findTerm(folded, term) >= 0).length + Number(at >= firstLine) + Number(isProse);
    if (score > best.score) best = { at, score };
    if (score === 4 * terms.length + 2) break;
  }
  const line = lineAt(best.at).replace(/^[\s>|]*(#+ |[-*+] )?|\|\s*$/g, '');
  const from = Math.max(0, findTerm(fold(line), terms[0] ?? '') - 1000);
  const words = wordsOf(line.slice(from, from + 2000));
  const start = Math.max(0, words.lastIndexOf(' ', (termRangesIn(words, terms)[0]?.start ?? 0) - SNIPPET_LEAD) + 1);
  const text = `${start > 0 ? '…' : ''}${words.slice(start, start + SNIPPET_LENGTH)}${words.length > start + SNIPPET_LENGTH ? '…' : ''}`;
  return { line: best.at + 1, text, marks: termRangesIn(text, terms) };
}
