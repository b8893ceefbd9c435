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
const REMEMBERED_TERMS = 16;
export interface Filters {
  type?: string;
  tag?: string[];
  folder?: string;
}

export interface Query {
  terms: string[];
  filters: [keyof Filters, string][];
}

export interface Hit {
  page: Page;
  score: number;
}

export const NO_HIT = 'No page holds all these words. type:, tag: and folder: filter, and quotes make a phrase.';

/** Words, "phrases", and `type:`, `tag:`, `#tag` or `folder:` filters. */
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
  for (const [, filter, phrase, word] of fold(text).matchAll(/(type:|tag:|folder:|#)?(?:"([^"]*)"?|(\S*))/g)) {
    const value = (phrase ?? word ?? '').trim();
    if (value && filter) query.filters.push([filter === '#' ? 'tag' : (filter.slice(0, -1) as keyof Filters), value]);
    else if (value) query.terms.push(phrase ? collapseSpace(value) : value.replace(/(?<=[\p{L}\p{N}])[?!,;]+$/u, ''));
  }
  return query;
}

function passes(page: Page, [filter, typed]: Query['filters'][number]): boolean {
  const value = fold(typed).replace(/^(#|\.?\/)|\/$/g, '');
  if (filter === 'type') return page.type === value || (page.type !== '' && slugOf(page.type) === slugOf(value));
  if (filter === 'tag') return page.tags.some((tag) => `${fold(tag)}/`.startsWith(`${value}/`));
  return `/${fold(page.path)}`.includes(`/${value}/`);
}

/** BM25's saturating count, and more for a hit in the name or the outline. */
function strengthOf(page: Page, term: string, isWhole: boolean): number {
  const { names, outline, text } = searchableOf(page);
  let count = 0;
  for (let at = findTerm(text, term, 0, isWhole); at >= 0 && ++count < MAX_COUNT; )
    at = findTerm(text, term, at + term.length, isWhole);
  if (count === 0) return 0;
  const inText = (2.2 * count) / (count + 0.3 + (0.9 * text.length) / TYPICAL_LENGTH);
  const inName = findTerm(names, term, 0, true) >= 0 ? 4 : findTerm(names, term, 0, isWhole) >= 0 ? 2.5 : 0;
  return inText + inName + Number(findTerm(outline, term, 0, isWhole) >= 0);
}

const remembered = new WeakMap<Vault, Map<string, Map<Page, number>>>();

/**
 * The pages that hold a term, each with its strength. There is no index to build or to go stale: the text is scanned,
 * and while a word is being typed, only the pages that held its beginning.
 */
export function pagesWith(vault: Vault, term: string, isWhole = false): Map<Page, number> {
  const known = remembered.get(vault) ?? new Map<string, Map<Page, number>>();
  remembered.set(vault, known.size > REMEMBERED_TERMS ? new Map() : known);
  const key = isWhole ? `${term}\n` : term;
  const same = known.get(key);
  if (same) return same;
  const found = new Map<Page, number>();
  for (const page of known.get(key.slice(0, -1))?.keys() ?? vault.pages) {
    const strength = strengthOf(page, term, isWhole);
    if (strength > 0) found.set(page, strength);
  }
  known.set(key, found);
  return found;
}

/** How much a word that this many pages hold says about a page. */
export function rarityOf(vault: Vault, holders: number): number {
  return Math.log(1 + (vault.pages.length - holders + 0.5) / (holders + 0.5));
}

/** The pages that hold every term, the best first. */
export function search(vault: Vault, { terms, filters }: Query): Hit[] {
  const holders = terms.map((term) => pagesWith(vault, term)).sort((a, b) => a.size - b.size);
  const rarities = holders.map(({ size }) => rarityOf(vault, size));
  const wholeName = `\n${terms.join(' ')}\n`;
  const hits: Hit[] = [];
  for (const page of holders[0]?.keys() ?? vault.pages) {
    if (!holders.every((pages) => pages.has(page)) || !filters.every((filter) => passes(page, filter))) continue;
    const score = holders.reduce((sum, pages, at) => sum + (pages.get(page) ?? 0) * (rarities[at] ?? 0), 0);
    const weight = searchableOf(page).names.includes(wholeName) ? 3 : isContent(vault, page.path) ? 1 : 0.3;
    hits.push({ page, score: score * weight });
  }
  return hits.sort((a, b) => b.score - a.score);
}

type Result = ReturnType<typeof pageFacts> & { score: number; line: number; snippet: string };

/** For the command and the MCP tool. */
export function searchReport(vault: Vault, query: Query, limit: number): { total: number; results: Result[] } {
  const hits = search(vault, query);
  const results = hits.slice(0, limit).map(({ page, score }) => {
    const { line, text } = snippetOf(page, query.terms);
    return { ...pageFacts(vault, page), score: Number(score.toPrecision(4)), line, snippet: text };
  });
  return { total: hits.length, results };
}
