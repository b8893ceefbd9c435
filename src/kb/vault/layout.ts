import { kebabCase } from '../../base/text.ts';
import { folderOf, type Heading, type Page } from '../pages/page.ts';
import { textUnder } from '../pages/sections.ts';
import { columnOf, type Row, tablesOf, wordsOf } from '../pages/tables.ts';
import { DASHBOARD, TOP_PAGES, WIKI } from '../places.ts';
import type { Resolver } from './resolver.ts';
import type { Vault } from './vault.ts';

/** Maps each page type to its folder. The first type that is listed for a folder is its usual type. */
export const FOLDER_OF_TYPE = new Map([
  ['entity', 'entities'],
  ['concept', 'concepts'],
  ['source', 'sources'],
  ['incident', 'incidents'],
  ['runbook', 'runbooks'],
  ['known-issue', 'known-issues'],
  ['business-rule', 'business-rules'],
  ['comparison', 'comparisons'],
  ['question', 'questions'],
  ['synthesis', 'questions'],
  ['meta', 'meta'],
  ['decision', 'meta'],
  ['session', 'meta'],
]);

export interface ContentFolder {
  name: string;
  index: Page;
  /** These are the paths of the folder's pages, without its index and the files that lint writes. */
  pages: string[];
}

/** Works like `kebabCase`, but keeps the letters of non-Latin scripts, so that such names stay distinct. */
export function slugOf(name: string): string {
  const plain = name
    .normalize('NFKD')
    .replace(/[\u0300-\u036F]/g, '')
    .normalize('NFC')
    .toLowerCase();
  return plain.match(/[\p{L}\p{N}\p{M}]+/gu)?.join('-') ?? plain;
}

export const indexPathOf = (folder: string): string => `${WIKI}/${folder}/_index-${folder}.md`;

/** Returns the folder directly under `wiki/` that contains the file at any depth. */
export const wikiFolderOf = (path: string): string | undefined => /^wiki\/([^/]+)\//.exec(path)?.[1];

export const isLintReport = (path: string): boolean => /^wiki\/meta\/lint-report-[^/]*\.md$/.test(path);

export const isFolderIndex = (path: string): boolean => path === indexPathOf(wikiFolderOf(path) ?? '');

/** Returns whether a page only lists or records other pages, and has no knowledge of its own. */
export function isBookkeeping(path: string): boolean {
  return TOP_PAGES.includes(path) || path === DASHBOARD || isFolderIndex(path) || isLintReport(path);
}

export function isContent({ hasLayout }: Vault, path: string): boolean {
  return !hasLayout || (path.startsWith(`${WIKI}/`) && !isBookkeeping(path));
}

export function usualTypeIn(folder: string | undefined): string | undefined {
  return [...FOLDER_OF_TYPE].find(([, home]) => home === folder)?.[0];
}

/** Returns whether a page has this type, according to either its front matter or its folder. */
export function isOfType(page: Page, type: string): boolean {
  return !isBookkeeping(page.path) && (kebabCase(page.type) === type || usualTypeIn(wikiFolderOf(page.path)) === type);
}

export function contentFolders(vault: Vault): ContentFolder[] {
  const content = [...vault.parsed.keys()].filter((path) => !isBookkeeping(path));
  return vault.pages
    .filter(({ path }) => isFolderIndex(path))
    .map((index) => ({
      name: wikiFolderOf(index.path) ?? '',
      index,
      pages: content.filter((path) => path.startsWith(`${folderOf(index.path)}/`)),
    }));
}

/** Returns the first paragraph under "What Belongs Here" in a folder's index. */
export function purposeOf({ index }: ContentFolder): string {
  return wordsOf(textUnder(index, 'What Belongs Here').split('\n\n')[0] ?? '').replace(/^Purpose: /, '');
}

/** Returns the heading in `index.md` under which a folder's pages are listed. */
export function folderHeading(index: Page, folder: string): Heading | undefined {
  return index.headings.findLast(({ text, level }) => level > 1 && slugOf(text) === slugOf(folder));
}

/** Returns the files that the body of an index links to. */
export function listedIn({ links, bodyStart, path }: Page, resolver: Resolver): Set<string> {
  return new Set(links.flatMap((link) => (link.start >= bodyStart && resolver.resolve(link.path, path)) || []));
}

export interface FolderCount {
  folder: string;
  count: string;
  row: Row;
  column: number;
}

/** Returns the rows of the table of folders in `index.md`. */
export function folderCounts(index: Page): FolderCount[] {
  return tablesOf(index).flatMap((table) => {
    const names = columnOf(table, /^folder$/i);
    const column = columnOf(table, /^count$/i);
    if (names < 0 || column < 0) return [];
    return table.rows.map((row) => ({
      folder: row.cells[names]?.replace(/^wiki\/|\/$/g, '') ?? '',
      count: row.cells[column] ?? '',
      row,
      column,
    }));
  });
}
