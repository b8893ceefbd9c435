import { distance } from 'fastest-levenshtein';
import type { Page } from '../pages/page.ts';
import type { Vault } from '../vault/vault.ts';
import { pagesWith, rarityOf } from './search.ts';
import { findTerm, fold, searchableOf, UNSPACED } from './terms.ts';

const MAX_TERMS = 32;
const MIN_CORRECTED_LENGTH = 5;
/** Matches the ending that is removed to get a word's stem. */
const SUFFIX = /(?<=[a-z]{4})(ations?|ating|ated?s?|ions?|ing|ies|als?|ed|es|[esy])$|(?<=^[a-z]{3})s$/;

const INFLECTION = /^(?:.?(?:ations?|ating|ated?s?|ions?|ing|ies|als?|ed|ers?|es)|[esy]?)$/;

const wordsIn = (text: string): Set<string> => new Set(text.split(/\s+/));
const STOP_WORDS = wordsIn(
  `a about after all an and any are as at be been before by can could did do does explain for from get give has have how i if in is
  it its know long many may me much must my of on or our please s should show so tell than that the their them then there these this to
  us was we were what when where which who whom why will with would you your thorough thoroughly comprehensive`,
);
/** People frame a question with these words, and a page that answers it need not have them. */
const WEAK_WORDS = wordsIn(
  `add another change create each find into keep make need once one other over own possible put see set several try turn two use using want way write`,
);
const WEAK_SHARE = 0.25;

export interface Term {
  word: string;
  stem: string;
  isWhole: boolean;
  isWeak: boolean;
  pageScores: Map<Page, number>;
  /** The weights of a question's terms add up to 1. */
  weight: number;
}

export const containsTerm = (folded: string, { stem, isWhole }: Term): boolean =>
  findTerm(folded, stem, 0, isWhole) >= 0;

/** Returns the word of a name or a heading that differs from this one by a slip of the finger. */
function corrected(vault: Vault, word: string): string | undefined {
  const letters = (text: string): string => [...text].sort().join('');
  const isSlip = (other: string): boolean =>
    other[0] === word[0] &&
    Math.abs(other.length - word.length) <= 1 &&
    (distance(other, word) === 1 || (distance(other, word) === 2 && letters(other) === letters(word)));
  for (const page of vault.pages) {
    const { names, outline } = searchableOf(page);
    const found = `${names} ${outline}`.match(/\p{L}+/gu)?.find(isSlip);
    if (found) return found;
  }
  return undefined;
}

function termOf(vault: Vault, word: string): Term {
  // Words with digits are not stemmed: `edge-1` must not match `edge-12`, but "approves" should match "approval".
  const stem = /\d/.test(word) ? word : word.replace(SUFFIX, '');
  const isWhole = /\d$/.test(word) || /^[a-z]{1,2}$/.test(word);
  const pageScores = pagesWith(vault, stem, isWhole);
  const isWeak = WEAK_WORDS.has(word);
  const weight = (1 + rarityOf(vault, Math.max(1, pageScores.size))) * (isWeak ? WEAK_SHARE : 1);
  return { word, stem, isWhole, isWeak, pageScores, weight };
}

/** Splits a text that has no spaces into words. Those in hiragana alone are mostly grammar, as English stop words are. */
function segmentsOf(text: string): string[] {
  return [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text.normalize('NFC'))]
    .filter(({ segment }) => !/^\p{sc=Hiragana}+$/u.test(segment))
    .slice(0, MAX_TERMS)
    .map(({ segment }) => fold(segment));
}

export function termsOf(vault: Vault, question: string): Term[] {
  const words = new Set(fold(question).match(/[\p{L}\p{N}\p{M}_]+(?:[-./:][\p{L}\p{N}\p{M}_]+)*/gu));
  const terms = [...words]
    .filter((word) => !STOP_WORDS.has(word))
    .slice(0, MAX_TERMS)
    .flatMap((word) => {
      const term = termOf(vault, word);
      if (term.pageScores.size > 0 || /\d/.test(word)) return term;
      const segments = UNSPACED.test(word) ? segmentsOf(word) : [];
      if (segments.length > 0) return segments.map((part) => termOf(vault, part));
      if (word.includes('-')) return word.split('-').map((part) => termOf(vault, part));
      const meant = word.length >= MIN_CORRECTED_LENGTH && corrected(vault, word);
      return meant ? termOf(vault, meant) : term;
    });
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  return terms.map((term) => ({ ...term, weight: term.weight / total }));
}

/** Returns how well one of a page's names, aliases or headings says what the question asks, from 0 to 1. */
export function titleFit(titles: string[], terms: Term[]): number {
  return titles.reduce((best, title) => {
    const words = title.match(/[\p{L}\p{N}]+/gu)?.filter((word) => !STOP_WORDS.has(word)) ?? [];
    // A longer word that only starts like a term, as MathJax does, is about something else.
    const isForm = (word: string, { stem }: Term): boolean =>
      word.startsWith(stem) && INFLECTION.test(word.slice(stem.length));
    const found = terms.filter((term) =>
      /^[a-z]+$/.test(term.stem) ? words.some((word) => isForm(word, term)) : containsTerm(title, term),
    );
    const asked = found.reduce((sum, { weight }) => sum + weight, 0);
    return Math.max(best, asked * Math.sqrt(Math.min(1, found.length / Math.max(1, words.length))));
  }, 0);
}
