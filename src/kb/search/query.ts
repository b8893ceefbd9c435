import { TendError } from '../../base/errors.ts';
import { groupBy } from '../../base/groups.ts';
import { type Page, positionAt } from '../pages/page.ts';
import { HOT, INDEX, OVERVIEW } from '../places.ts';
import { indexPathOf, isContent, wikiFolderOf } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';
import { type Passage, passagesOf } from './passages.ts';
import { containsTerm, type Term, termsOf, titleFit } from './question.ts';
import { fold, searchableOf } from './terms.ts';

export const MODES = ['quick', 'standard', 'deep'] as const;
export type Mode = (typeof MODES)[number];

/** `characters` limits the quoted text. A token is about four characters. */
const LIMITS = {
  quick: { pages: 0, linked: 0, passages: 3, characters: 6000 },
  standard: { pages: 3, linked: 2, passages: 6, characters: 12_000 },
  deep: { pages: 30, linked: 10, passages: 24, characters: 32_000 },
};
/** A passage must cover this share of the total weight of a question's terms. */
const MIN_COVERAGE = 0.55;
/** A page that is named after what is asked, or has a section that is, needs less. */
const MIN_TITLE_FIT = 0.3;
const LEADING_PAGES = 3;

export interface Citation {
  page: string;
  file: string;
  line: number;
  heading: string;
  text: string;
  /** The citation has the form `(Source: [[Page]])`. */
  citation: string;
}

export interface Answer {
  question: string;
  mode: Mode;
  passages: Citation[];
  pages_read: string[];
  /** Describes the part of the question that the vault does not answer. */
  gap: string | null;
}

interface Scored extends Passage {
  coverage: number;
  score: number;
}

/**
 * Returns whether a page is a saved answer. Its name is the question, so it would otherwise outrank the pages that it
 * quotes.
 */
const isSavedAnswer = ({ type, text }: Page): boolean => type === 'question' && text.includes('(Source: [[');

/** Returns whether `--save` copied the passage from another page. */
const isCopy = ({ page, heading }: Passage): boolean =>
  heading === 'Answer' && isSavedAnswer(page) && page.text.includes('\n\n(Source: [[');

/**
 * Scores a page's passages, and returns those that cover enough of the question. A word counts most in the passage,
 * less in its heading or table header, and least in the page's name.
 */
function scorePassages(page: Page, terms: Term[]): Scored[] {
  const { names } = searchableOf(page);
  return passagesOf(page).flatMap((passage) => {
    const places = [fold(passage.text), fold(`${passage.heading}\n${passage.tableHead}`), names];
    const found = terms
      .map((term) => ({ term, place: places.findIndex((text) => containsTerm(text, term)) }))
      .filter(({ place }) => place >= 0);
    const coverage = found.reduce((sum, { term }) => sum + term.weight, 0);
    const score = found.reduce((sum, { term, place }) => sum + term.weight * ([1, 0.9, 0.7][place] ?? 0), 0);
    // A passage about another device or number answers another question.
    const missesName = terms.some((term) => /\d/.test(term.word) && !term.pageScores.has(page));
    const isOnTopic =
      coverage >= MIN_COVERAGE || titleFit([fold(passage.heading), ...names.split('\n')], terms) >= MIN_TITLE_FIT;
    return isOnTopic && !missesName ? { ...passage, coverage, score } : [];
  });
}

function rankedPages(vault: Vault, terms: Term[]): Page[] {
  const candidates = new Set(terms.flatMap((term) => [...term.pageScores.keys()]));
  return [...candidates]
    .filter(({ path }) => isContent(vault, path) || path === OVERVIEW)
    .flatMap((page) => {
      const { names, outline } = searchableOf(page);
      const coverage = terms.reduce((sum, term) => sum + (term.pageScores.has(page) ? term.weight : 0), 0);
      const [byName = 0, byHeading = 0] = [names, outline].map((titles) =>
        coverage < MIN_TITLE_FIT ? 0 : titleFit(titles.split('\n'), terms),
      );
      const inText = terms.reduce((sum, term) => sum + (term.pageScores.get(page) ?? 0) * term.weight, 0);
      const isRelevant = coverage >= MIN_COVERAGE || Math.max(byName, byHeading) >= MIN_TITLE_FIT;
      return isRelevant
        ? { page, savedAnswer: Number(isSavedAnswer(page)), score: (inText + 2 * byName + 3 * byHeading) * coverage }
        : [];
    })
    .sort((a, b) => a.savedAnswer - b.savedAnswer || b.score - a.score)
    .map(({ page }) => page);
}

/**
 * Returns the best pages, followed by other relevant pages. Among those, pages within two links of the best come first.
 */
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
  const isNear = (page: Page): boolean => reached.has(page) && !isSavedAnswer(page);
  return [...best, ...[...rest.filter(isNear), ...rest.filter((page) => !isNear(page))].slice(0, LIMITS[mode].linked)];
}

/** Turns the best passages into citations. Rows of one table are quoted together, under its header. */
function cite(vault: Vault, found: Scored[], mode: Mode): Citation[] {
  const originals = found.filter((passage) => !isCopy(passage));
  const ranked = (originals.length > 0 ? originals : found).toSorted(
    (a, b) => Number(isSavedAnswer(a.page)) - Number(isSavedAnswer(b.page)) || b.score - a.score,
  );
  const good = ranked.filter(({ score }) => mode === 'deep' || score >= 0.8 * (ranked[0]?.score ?? 0));
  // The pages come in their own order. The best passage of each of the first few is quoted, even if others have more of the words.
  const pages = [...new Set(found.map(({ page }) => page))].filter((page) =>
    ranked.some((passage) => passage.page === page),
  );
  const leading = pages
    .slice(0, LEADING_PAGES)
    .flatMap((page) => ranked.find((passage) => passage.page === page && !isSavedAnswer(page)) ?? []);
  const groups = groupBy(
    [...new Set([...leading.filter(({ score }, at) => at === 0 || score >= 0.5 * (ranked[0]?.score ?? 0)), ...good])],
    ({ page, heading, tableHead, start }) => `${page.path}\n${heading}\n${tableHead || start}`,
  );
  let room = LIMITS[mode].characters;
  return [...groups.values()].slice(0, LIMITS[mode].passages).flatMap((group) => {
    const rows = group
      .filter(({ coverage }) => coverage >= (group[0]?.coverage ?? 0))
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
  const unknown = terms.filter(({ pageScores, isWeak }) => pageScores.size === 0 && !isWeak);
  // A word that no page has is only another way to put it, if a passage stands under a title that says the rest.
  const known = terms.filter((term) => !unknown.includes(term) && !term.isWeak);
  const isAnswered =
    !unknown.some(({ word }) => /\d/.test(word)) &&
    passages.some(
      ({ page, heading }) =>
        known.length > 0 &&
        known.every((term) => containsTerm(fold(`${page}\n${heading}`), term)) &&
        unknown.length <= known.length,
    );
  if (unknown.length > 0 && !isAnswered) return `No page mentions ${quoted(unknown)}.`;
  if (passages.length > 0) return null;
  return mode === 'quick'
    ? `The hot cache and the index say nothing about ${quoted(terms)}. A standard query reads the pages too.`
    : `No passage mentions ${quoted(terms)} together.`;
}

/**
 * Answers a question with quotations from the vault, and adds no text of its own. A prefix such as `quick:` chooses the
 * mode.
 */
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
    return page ? scorePassages(page, terms) : [];
  };

  let found = open(vault.page(HOT)).filter(({ heading }) => !/^(last updated|recent changes)/i.test(heading));
  const ranked = rankedPages(vault, terms);
  const hasOwnPage = ranked
    .slice(0, 3)
    .some((page) => !isSavedAnswer(page) && terms.every((term) => containsTerm(searchableOf(page).names, term)));
  const hotAnswers =
    found.some(({ coverage }) => coverage > 0.999) && (mode === 'quick' || (terms.length > 1 && !hasOwnPage));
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
