import { collapseSpace } from '../../base/text.ts';
import type { Page } from '../pages/page.ts';
import { isContent, slugOf } from '../vault/layout.ts';
import { pageFacts } from '../vault/reports.ts';
import type { Vault } from '../vault/vault.ts';
import { snippetOf } from './snippets.ts';
import { findTerm, fold, searchableOf } from './terms.ts';

/** More hits than this hardly raise a score, so counting stops. */
const MAX_COUNT = 6;
const TYPICAL_LENGTH = 3000;
const MAX_CACHED_TERMS = 16;
export interface Filters {
  type?: string;
  tag?: string[];
  folder?: string;
}

export interface Query {
  terms: string[];
  filters: [keyof Filters | 'property', string][];
}

export interface Hit {
  page: Page;
  score: number;
}

export const NO_HIT = 'No page contains all these words. Filter with type:, tag: or folder:, and quote a phrase.';

/** Parses words, "phrases", and the filters `type:`, `tag:`, `#tag`, `folder:` and `[property:value]`. */
export function parseQuery(text: string, { type, tag = [], folder }: Filters = {}): Query {
  const given: [keyof Filters, string | undefined][] = [
    ['type', type],
    ['folder', folder],
    ...tag.map((each): ['tag', string] => ['tag', each]),
  ];
  const query: Query = {
    terms: [],
    filters: given.filter((pair): pair is [keyof Filters, string] => Boolean(pair[1])),
  };
  // A wikilink has two brackets, and is looked for as it is.
  const rest = fold(text).replace(/(?<!\S)\[([^[\]\s][^[\]]*)\](?!\S)/g, (_, property: string) => {
    query.filters.push(['property', property]);
    return '';
  });
  for (const [, filter, phrase, word] of rest.matchAll(/(type:|tag:|folder:|#)?(?:"([^"]*)"?|(\S*))/g)) {
    const value = (phrase ?? word ?? '').trim();
    if (value && filter) query.filters.push([filter === '#' ? 'tag' : (filter.slice(0, -1) as keyof Filters), value]);
    else if (value) query.terms.push(phrase ? collapseSpace(value) : value.replace(/(?<=[\p{L}\p{N}])[?!,;]+$/u, ''));
  }
  return query;
}

/** As in Obsidian, `[rating]` asks only that the property is there. A number must be the whole value. */
function hasProperty(page: Page, typed: string): boolean {
  const [key = '', ...rest] = typed.split(':');
  const wanted = rest.join(':').trim().replace(/^"|"$/g, '');
  const values = [...page.properties.values()].find((property) => fold(property.key) === key.trim())?.values;
  // A text in brackets that names no property, such as an interface in a log line, is still found.
  if (!values) return searchableOf(page).text.includes(`[${typed}]`);
  return !wanted || values.some((value) => (/^[\d.]+$/.test(wanted) ? value === wanted : fold(value).includes(wanted)));
}

function passes(page: Page, [filter, typed]: Query['filters'][number]): boolean {
  if (filter === 'property') return hasProperty(page, typed);
  const value = fold(typed).replace(/^(#|\.?\/)|\/$/g, '');
  if (filter === 'type') return page.type === value || (page.type !== '' && slugOf(page.type) === slugOf(value));
  if (filter === 'tag') return page.tags.some((tag) => `${fold(tag)}/`.startsWith(`${value}/`));
  return `/${fold(page.path)}`.includes(`/${value}/`);
}

function nameBonus(names: string, term: string, isWhole: boolean): number {
  if (findTerm(names, term, 0, true) >= 0) return 4;
  return findTerm(names, term, 0, isWhole) >= 0 ? 2.5 : 0;
}

/** Scores a term in a page with BM25's saturating count, plus a bonus for a hit in the name or the outline. */
function termScore(page: Page, term: string, isWhole: boolean): number {
  const { names, outline, text } = searchableOf(page);
  let count = 0;
  for (let at = findTerm(text, term, 0, isWhole); at >= 0 && ++count < MAX_COUNT; )
    at = findTerm(text, term, at + term.length, isWhole);
  if (count === 0) return 0;
  const inText = (2.2 * count) / (count + 0.3 + (0.9 * text.length) / TYPICAL_LENGTH);
  return inText + nameBonus(names, term, isWhole) + Number(findTerm(outline, term, 0, isWhole) >= 0);
}

const termCache = new WeakMap<Vault, Map<string, Map<Page, number>>>();

/**
 * Returns the pages that contain a term, each with its score. The text is scanned, so there is no index to build or
 * to go stale. While a word is being typed, only the pages that matched its previous prefix are scanned.
 */
export function pagesWith(vault: Vault, term: string, isWhole = false): Map<Page, number> {
  const known = termCache.get(vault) ?? new Map<string, Map<Page, number>>();
  termCache.set(vault, known.size > MAX_CACHED_TERMS ? new Map() : known);
  const key = isWhole ? `${term}\n` : term;
  const same = known.get(key);
  if (same) return same;
  const found = new Map<Page, number>();
  for (const page of known.get(key.slice(0, -1))?.keys() ?? vault.pages) {
    const score = termScore(page, term, isWhole);
    if (score > 0) found.set(page, score);
  }
  known.set(key, found);
  return found;
}

/** Returns the inverse document frequency of a word that occurs in this many pages. */
export function rarityOf(vault: Vault, pageCount: number): number {
  return Math.log(1 + (vault.pages.length - pageCount + 0.5) / (pageCount + 0.5));
}

/** Favours a page whose name is the whole query, and demotes pages that are not content, such as indexes. */
function pageWeight(vault: Vault, page: Page, wholeName: string): number {
  if (searchableOf(page).names.includes(wholeName)) return 3;
  return isContent(vault, page.path) ? 1 : 0.3;
}

/** Returns the pages that contain every term, best first. */
export function search(vault: Vault, { terms, filters }: Query): Hit[] {
  const matches = terms.map((term) => pagesWith(vault, term)).sort((a, b) => a.size - b.size);
  const rarities = matches.map(({ size }) => rarityOf(vault, size));
  const wholeName = `\n${terms.join(' ')}\n`;
  const hits: Hit[] = [];
  for (const page of matches[0]?.keys() ?? vault.pages) {
    if (!matches.every((pages) => pages.has(page)) || !filters.every((filter) => passes(page, filter))) continue;
    const score = matches.reduce((sum, pages, at) => sum + (pages.get(page) ?? 0) * (rarities[at] ?? 0), 0);
    hits.push({ page, score: score * pageWeight(vault, page, wholeName) });
  }
  return hits.sort((a, b) => b.score - a.score);
}

type Result = ReturnType<typeof pageFacts> & { score: number; line: number; snippet: string };

/** Returns search results in the shape that the command and the MCP tool share. */
export function searchReport(vault: Vault, query: Query, limit: number): { total: number; results: Result[] } {
  const hits = search(vault, query);
  const results = hits.slice(0, limit).map(({ page, score }) => {
    const { line, text } = snippetOf(page, query.terms);
    return { ...pageFacts(vault, page), score: Number(score.toPrecision(4)), line, snippet: text };
  });
  return { total: hits.length, results };
}
