import { TendError } from '../../base/errors.ts';
import { groupBy } from '../../base/groups.ts';
import { type Page, positionAt } from '../pages/page.ts';
import { HOT, INDEX, OVERVIEW } from '../places.ts';
import { indexPathOf, isContent, wikiFolderOf } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';
import { type Passage, passagesOf } from './passages.ts';
import { pagesWith, rarityOf } from './search.ts';
import { findTerm, fold, searchableOf } from './terms.ts';

export const MODES = ['quick', 'standard', 'deep'] as const;
export type Mode = (typeof MODES)[number];

/** `characters` are of quoted text, at about four to a token. */
const LIMITS = {
  quick: { pages: 0, linked: 0, passages: 3, characters: 6000 },
  standard: { pages: 3, linked: 2, passages: 6, characters: 12_000 },
  deep: { pages: 30, linked: 10, passages: 24, characters: 32_000 },
};
/** The share of a question's weight that a passage has to cover. */
const ENOUGH = 0.55;
const MAX_TERMS = 32;

const STOP_WORDS = new Set(
  `a about after all an and any are as at be been before by can could did do does explain for from get give has have how i if in is
  it its know long many may me much must my of on or our please s should show so tell than that the their them then there these this to
  us was we were what when where which who whom why will with would you your thorough thoroughly comprehensive`.split(
    /\s+/,
  ),
);

export interface Citation {
  page: string;
  file: string;
  line: number;
  heading: string;
  text: string;
  /** As in `(Source: [[Page]])`. */
  citation: string;
}

export interface Answer {
  question: string;
  mode: Mode;
  passages: Citation[];
  pages_read: string[];
  /** What the vault does not say. */
  gap: string | null;
}

interface Term {
  word: string;
  stem: string;
  isWhole: boolean;
  holders: Map<Page, number>;
  weight: number;
}

interface Scored extends Passage {
  cover: number;
  score: number;
}

function termsOf(vault: Vault, question: string): Term[] {
  const words = new Set(fold(question).match(/[\p{L}\p{N}\p{M}_]+(?:[-./:][\p{L}\p{N}\p{M}_]+)*/gu));
  const terms = [...words]
    .filter((word) => !STOP_WORDS.has(word))
    .slice(0, MAX_TERMS)
    .map((word) => {
      // `edge-1` is not `edge-12`, but "approves" is "approval".
      const stem = /\d/.test(word)
        ? word
        : word.replace(/(?<=[a-z]{4})(ations?|ating|ated?s?|ions?|ing|ies|als?|ed|es|[esy])$|(?<=^[a-z]{3})s$/, '');
      const isWhole = /\d$/.test(word) || /^[a-z]{1,2}$/.test(word);
      const holders = pagesWith(vault, stem, isWhole);
      return { word, stem, isWhole, holders, weight: 1 + rarityOf(vault, Math.max(1, holders.size)) };
    });
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  return terms.map((term) => ({ ...term, weight: term.weight / total }));
}

const holds = (folded: string, { stem, isWhole }: Term): boolean => findTerm(folded, stem, 0, isWhole) >= 0;

/** An answer that was filed. Its name is the question, so it would outrank the pages that it quotes. */
const isFiled = ({ type, text }: Page): boolean => type === 'question' && text.includes('(Source: [[');

/** What `--save` copied from other pages. */
const isCopy = ({ page, heading }: Passage): boolean =>
  heading === 'Answer' && isFiled(page) && page.text.includes('\n\n(Source: [[');

/** A word counts in the passage, in what heads it, or in the page's name, in that order of worth. */
function bestIn(page: Page, terms: Term[]): Scored[] {
  const { names } = searchableOf(page);
  return passagesOf(page).flatMap((passage) => {
    const places = [fold(passage.text), fold(`${passage.heading}\n${passage.tableHead}`), names];
    const found = terms
      .map((term) => ({ term, place: places.findIndex((text) => holds(text, term)) }))
      .filter(({ place }) => place >= 0);
    const cover = found.reduce((sum, { term }) => sum + term.weight, 0);
    const score = found.reduce((sum, { term, place }) => sum + term.weight * ([1, 0.9, 0.7][place] ?? 0), 0);
    // A passage about another device or number answers another question.
    const missesName = terms.some((term) => /\d/.test(term.word) && !term.holders.has(page));
    return cover >= ENOUGH && !missesName ? { ...passage, cover, score } : [];
  });
}

function rankedPages(vault: Vault, terms: Term[]): Page[] {
  const holders = new Set(terms.flatMap((term) => [...term.holders.keys()]));
  return [...holders]
    .filter(({ path }) => isContent(vault, path) || path === OVERVIEW)
    .map((page) => ({
      page,
      filed: Number(isFiled(page)),
      cover: terms.reduce((sum, term) => sum + (term.holders.has(page) ? term.weight : 0), 0),
      score: terms.reduce((sum, term) => sum + (term.holders.get(page) ?? 0) * term.weight, 0),
    }))
    .filter(({ cover }) => cover >= ENOUGH)
    .sort((a, b) => a.filed - b.filed || b.score * b.cover ** 3 - a.score * a.cover ** 3)
    .map(({ page }) => page);
}

/** The best pages, then the relevant ones that lie one or two links from them. */
function pagesToRead(vault: Vault, ranked: Page[], mode: Mode): Page[] {
  const best = ranked.slice(0, LIMITS[mode].pages);
  const linkedFrom = (pages: Page[]): Page[] => [
    ...new Set(
      pages.flatMap(({ links, path }) =>
        links.flatMap((link) => vault.page(vault.resolver.resolve(link.path, path)) ?? []),
      ),
    ),
  ];
  const near = linkedFrom(best);
  const reached = new Set([...near, ...linkedFrom(near)]);
  const rest = ranked.slice(best.length);
  const isNear = (page: Page): boolean => reached.has(page) && !isFiled(page);
  return [...best, ...[...rest.filter(isNear), ...rest.filter((page) => !isNear(page))].slice(0, LIMITS[mode].linked)];
}

/** Rows of one table are quoted together, under its head. */
function cite(vault: Vault, found: Scored[], mode: Mode): Citation[] {
  const originals = found.filter((passage) => !isCopy(passage));
  const ranked = (originals.length > 0 ? originals : found).toSorted(
    (a, b) => Number(isFiled(a.page)) - Number(isFiled(b.page)) || b.score - a.score,
  );
  const good = ranked.filter(({ score }) => mode === 'deep' || score >= 0.8 * (ranked[0]?.score ?? 0));
  const groups = groupBy(
    good,
    ({ page, heading, tableHead, start }) => `${page.path}\n${heading}\n${tableHead || start}`,
  );
  let room = LIMITS[mode].characters;
  return [...groups.values()].slice(0, LIMITS[mode].passages).flatMap((group) => {
    const rows = group
      .filter(({ cover }) => cover >= (group[0]?.cover ?? 0))
      .slice(0, 12)
      .sort((a, b) => a.start - b.start);
    const [first] = rows;
    const text = `${first?.tableHead}${rows.map((row) => row.text).join('\n')}`;
    if (!first || text.length > room) return [];
    room -= text.length;
    const { page, heading, start } = first;
    const citation = `(Source: ${vault.resolver.linkTo(page.path)})`;
    return {
      page: page.name,
      file: vault.fileOf(page.path),
      line: positionAt(page, start).line,
      heading,
      text,
      citation,
    };
  });
}

function gapOf(terms: Term[], passages: Citation[], mode: Mode): string | null {
  const quoted = (some: Term[]): string => some.map(({ word }) => `"${word}"`).join(', ');
  const unknown = terms.filter(({ holders }) => holders.size === 0);
  if (unknown.length > 0) return `No page mentions ${quoted(unknown)}.`;
  if (passages.length > 0) return null;
  return mode === 'quick'
    ? `The hot cache and the index say nothing on ${quoted(terms)}. A standard query reads the pages too.`
    : `No passage speaks of ${quoted(terms)} together.`;
}

/** Quotes the vault, and never adds to it. The question may choose the mode, as in `quick: …`. */
export function query(vault: Vault, typed: string, chosen?: Mode): Answer {
  const [prefix = '', named] = /^\s*(?:query\s+)?(quick|standard|deep):/i.exec(typed) ?? [];
  const question = typed.slice(prefix.length).trim();
  const mode =
    chosen ??
    MODES.find((name) => name === named?.toLowerCase()) ??
    (/\b(thorough|comprehensive)/i.test(question) ? 'deep' : 'standard');
  const terms = termsOf(vault, question);
  if (terms.length === 0) throw new TendError('the question has no word to look for.');
  const read: Page[] = [];
  const open = (page: Page | undefined): Scored[] => {
    if (page) read.push(page);
    return page ? bestIn(page, terms) : [];
  };

  let found = open(vault.page(HOT)).filter(({ heading }) => !/^(last updated|recent changes)/i.test(heading));
  const ranked = rankedPages(vault, terms);
  const hasOwnPage = ranked
    .slice(0, 3)
    .some((page) => !isFiled(page) && terms.every((term) => holds(searchableOf(page).names, term)));
  const hotAnswers =
    found.some(({ cover }) => cover > 0.999) && (mode === 'quick' || (terms.length > 1 && !hasOwnPage));
  if (!hotAnswers || mode === 'deep') {
    const listed = open(vault.page(INDEX));
    const pages = pagesToRead(vault, ranked, mode);
    const folders = new Set(pages.flatMap(({ path }) => wikiFolderOf(path) ?? []));
    const summaries =
      mode === 'deep' || folders.size === 1
        ? [...folders].flatMap((folder) => open(vault.page(indexPathOf(folder))))
        : [];
    found = [...pages.flatMap(open), ...found];
    if (found.length === 0) found = [...summaries, ...listed];
  }
  const passages = cite(vault, found, mode);
  return {
    question,
    mode,
    passages,
    pages_read: read.map(({ path }) => vault.fileOf(path)),
    gap: gapOf(terms, passages, mode),
  };
}

export function answerText({ passages, gap }: Answer): string {
  const quoted = passages.map(({ text, citation }) => `${text}\n\n${citation}`);
  return [...quoted, ...(gap ? [`> [!gap] ${gap}`] : [])].join('\n\n');
}
