import MiniSearch from 'minisearch';
import { isObject, keysOfAll, type MaybeJson } from '../../../base/json.ts';
import { shortName, typeOfId } from '../../graph/ids.ts';
import { contradictionOf } from '../editing/consistency.ts';
import { annotationOf } from '../editing/write.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { isInScope } from '../freshness/find.ts';
import { type Paging, pageOf } from './page.ts';

const BOOSTS = { name: 3, exports: 2, functions: 1.5, summary: 2 };

/** Splits text into search terms, so that `parseCart_v2` is found both by `cart` and by its whole name. */
function tokenize(text: string): string[] {
  return (text.match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}]){1,100}/gu) ?? []).flatMap((word) => [
    ...new Set([word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)]),
  ]);
}

function textIn(value: MaybeJson): string {
  return isObject(value) || Array.isArray(value) ? Object.values(value).map(textIn).join(' ') : String(value ?? '');
}

const indexes = new WeakMap<Catalog, MiniSearch>();

function indexOf(catalog: Catalog): MiniSearch {
  const known = indexes.get(catalog);
  if (known) return known;
  const index = new MiniSearch({ fields: ['name', 'exports', 'functions', 'summary', 'otherFields'], tokenize });
  for (const status of catalog.statuses.values()) {
    const { summary, ...rest } = annotationOf(status);
    const variables = keysOfAll(rest.envDependencies);
    const exports = status.node?.outline.exports.map(({ name, localName }) => localName ?? name).join(' ');
    index.add({
      id: status.id,
      name: `${shortName(status.id)} ${status.file ?? ''}`,
      exports,
      functions: status.node?.outline.functions?.join(' '),
      summary,
      otherFields: `${textIn(rest)} ${variables}`,
    });
  }
  indexes.set(catalog, index);
  return index;
}

export interface SearchReport {
  total: number;
  matches: { nodeId: string; state: string; summary: MaybeJson; contradiction?: string; functions?: string[] }[];
  [key: string]: unknown;
}

/** Searches ids, the names of exports and functions, and annotations, and ranks the matches. Nodes that match every word come first. */
export function search(
  catalog: Catalog,
  query: string,
  { scope, ...paging }: Paging & { scope?: string },
): SearchReport {
  const options = {
    boost: BOOSTS,
    prefix: (term: string) => term.length > 2,
    fuzzy: (term: string) => term.length > 4 && 0.2,
  };
  const hits = indexOf(catalog)
    .search(query, options)
    .sort((a, b) => b.queryTerms.length - a.queryTerms.length);
  const found = hits
    .flatMap(({ id }) => catalog.statuses.get(String(id)) ?? [])
    .filter((status) => isInScope(catalog, status, scope ?? '.'));
  const { items, truncation } = pageOf(found, paging);
  const words = query.toLowerCase().split(/[^\w$]+/);
  const matches = items.map((status) => {
    const { id, file, state, entry, node } = status;
    const functions = node?.outline.functions?.filter((name) => words.includes(name.replace('#', '').toLowerCase()));
    return {
      nodeId: id,
      type: typeOfId(id),
      file,
      state,
      summary: entry?.annotation.summary,
      contradiction: contradictionOf(status),
      functions: functions?.length ? functions : undefined,
    };
  });
  return { query, total: found.length, matches, truncation };
}
