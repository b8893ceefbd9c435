import { escapeRegExp } from '../../base/text.ts';
import type { Range } from '../pages/inline.ts';
import type { Page } from '../pages/page.ts';

/** A longer phrase is searched for literally, because the size of a regular expression is limited. */
const MAX_PHRASE_LENGTH = 1000;
const WORD_PART = /[\p{L}\p{N}]/u;
/** These scripts put no spaces between words. */
export const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

const TYPOGRAPHY: Record<string, string> = { '‘': "'", '’': "'", '“': '"', '”': '"', '–': '-', '—': '-', '…': '...' };

/** Normalizes a text for search. It removes case and accents, and turns typographic dashes and quotes into ASCII. */
export function fold(text: string): string {
  const lower = text.toLowerCase().replace(/[‘’“”–—…]/g, (mark) => TYPOGRAPHY[mark] ?? mark);
  return /[\u00C0-\u1FFF\u3040-\u30FF\uAC00-\uD7AF]/.test(lower)
    ? lower.normalize('NFD').replace(/[\u0300-\u036F]/g, '')
    : lower;
}

let latest = { phrase: '', pattern: /$/g };

/** Finds a phrase. It may wrap over lines, also in a block quote, but may not continue into the next paragraph. */
function indexOfPhrase(folded: string, phrase: string, from: number): number {
  if (latest.phrase !== phrase) {
    const source = escapeRegExp(phrase).replace(/ +/g, '(?:[ \\t]*\\n[ \\t>]*|[ \\t]+)');
    latest = { phrase, pattern: new RegExp(source, 'g') };
  }
  latest.pattern.lastIndex = from;
  return latest.pattern.exec(folded)?.index ?? -1;
}

const indexOfWord = (folded: string, word: string, from: number): number => folded.indexOf(word, from);

/**
 * Returns the next offset at which a word starts with the term, or -1. With `isWhole`, the word or number must also end
 * where the term ends.
 */
export function findTerm(folded: string, term: string, from = 0, isWhole = false): number {
  const isPhrase = term.includes(' ') && term.length <= MAX_PHRASE_LENGTH;
  const indexOf = isPhrase ? indexOfPhrase : indexOfWord;
  for (let at = indexOf(folded, term, from); at >= 0; at = indexOf(folded, term, at + 1)) {
    const before = folded[at - 1] ?? ' ';
    const startsWord =
      before === ' ' || !WORD_PART.test(before) || !WORD_PART.test(term.charAt(0)) || UNSPACED.test(term);
    const end = isPhrase ? latest.pattern.lastIndex : at + term.length;
    if (startsWord && !(isWhole && WORD_PART.test(folded[end] ?? ' '))) return at;
  }
  return -1;
}

/** Returns the ranges of the terms in a text that has not been folded, in order. */
export function termRangesIn(text: string, terms: string[]): Range[] {
  const isAscii = /^[ -~]*$/.test(text);
  let folded = isAscii ? text.toLowerCase() : '';
  const offsets: number[] = isAscii ? Array.from(folded, (_, at) => at) : [];
  for (const { index, 0: character } of isAscii ? [] : text.matchAll(/./gsu)) {
    folded += character < '\x80' ? character.toLowerCase() : fold(character);
    while (offsets.length < folded.length) offsets.push(index);
  }
  const marks = terms.flatMap((term) => {
    const found: Range[] = [];
    for (let at = findTerm(folded, term); at >= 0; at = findTerm(folded, term, at + term.length))
      found.push({ start: offsets[at] ?? 0, end: offsets[at + term.length] ?? text.length });
    return found;
  });
  return marks.sort((a, b) => a.start - b.start).filter((mark, at) => mark.start >= (marks[at - 1]?.end ?? 0));
}

/** Holds a page's text in the form that is searched. */
export interface Searchable {
  /** Holds the name, the title and the aliases, each on its own line. */
  names: string;
  /** Holds the tags and the headings. */
  outline: string;
  text: string;
}

/**
 * Copies a string into V8's one-byte form if possible, which is much faster to search. V8 otherwise keeps two bytes per
 * character once a string has had a wide character.
 */
const toOneByte = (text: string): string =>
  /[\u0100-\uFFFF]/.test(text) ? text : Buffer.from(text, 'latin1').toString('latin1');

const searchables = new WeakMap<Page, Searchable>();

export function searchableOf(page: Page): Searchable {
  let searchable = searchables.get(page);
  if (!searchable) {
    const { name, properties, aliases, tags, headings, text, bodyStart } = page;
    const values = [...properties.values()].flatMap((property) => property.values);
    searchable = {
      names: fold(['', name, ...(properties.get('title')?.values ?? []), ...aliases, ''].join('\n')),
      outline: fold([...tags, ...headings.map((heading) => heading.text)].join('\n')),
      // The separator is not a line break, or a phrase could continue from one value into the next.
      text: toOneByte(fold([name, ...values, text.slice(bodyStart)].join('\0'))),
    };
    searchables.set(page, searchable);
  }
  return searchable;
}
