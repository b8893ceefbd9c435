import { groupBy } from '../../base/groups.ts';
import type { KbSnapshot } from '../../kb/inbox.ts';
import type { KbFinding } from '../../kb/lint/finding.ts';
import { lineAround, nameOf, type Page } from '../../kb/pages/page.ts';
import { wordsOf } from '../../kb/pages/tables.ts';
import { RAW, WIKI } from '../../kb/places.ts';
import { isFolderIndex } from '../../kb/vault/layout.ts';
import type { Source } from '../../kb/vault/sources.ts';
import type { Backlink, Vault } from '../../kb/vault/vault.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { findingRow, findingsCell } from '../shared/findings.ts';

export const LINT = 'lint';
const SOURCES = 'sources';
const SEVERITIES = ['error', 'warning', 'note'];

/** A folder's id is its path and a slash, and a page's its path. */
export type Row = { id: string; depth: number } & (
  | { kind: 'lint' | 'sources' }
  | { kind: 'folder'; name: string; pages: Page[]; page: Page | undefined }
  | { kind: 'page'; page: Page }
  | { kind: 'finding'; finding: KbFinding }
  | { kind: 'source'; source: Source }
);

function rowsUnder(vault: Vault, pages: Page[], folder: string, depth: number, open: ReadonlySet<string>): Row[] {
  const byFolder = groupBy(pages, ({ path }) => path.slice(0, path.indexOf('/', folder.length) + 1));
  const own = (byFolder.get('') ?? [])
    .filter(({ path }) => !isFolderIndex(path))
    .map((page): Row => ({ id: page.path, depth, kind: 'page', page }));
  const below = [...byFolder].flatMap(([id, inside]): Row[] => {
    if (id === '') return [];
    // Nearly all of such a vault is in wiki/, so that level is not drawn.
    if (vault.hasLayout && id === `${WIKI}/`) return rowsUnder(vault, inside, id, depth, open);
    const index = inside.find(({ path }) => isFolderIndex(path) && path.lastIndexOf('/') === id.length - 1);
    const row: Row = {
      id,
      depth,
      kind: 'folder',
      name: id.slice(folder.length, -1),
      pages: inside.filter((page) => page !== index),
      page: index,
    };
    return [row, ...(open.has(id) ? rowsUnder(vault, inside, id, depth + 1, open) : [])];
  });
  return vault.hasLayout && folder === `${WIKI}/` ? [...own, ...below] : [...below, ...own];
}

/** Returns the rows of the tree: what needs the curator, and then the folders. */
export function treeRows({ vault, findings, waiting }: KbSnapshot, open: ReadonlySet<string>): Row[] {
  const worstFirst = (): KbFinding[] =>
    SEVERITIES.flatMap((severity) => findings.filter((finding) => finding.severity === severity));
  const ofLint = (open.has(LINT) ? worstFirst() : []).map(
    (finding): Row => ({
      id: `${finding.file}\n${finding.message}\n${finding.line}:${finding.column}`,
      depth: 1,
      kind: 'finding',
      finding,
    }),
  );
  const ofSources = (open.has(SOURCES) ? waiting : []).map(
    (source): Row => ({ id: source.path, depth: 1, kind: 'source', source }),
  );
  return [
    { id: LINT, depth: 0, kind: 'lint' },
    ...ofLint,
    ...(waiting.length > 0 ? [{ id: SOURCES, depth: 0, kind: 'sources' } as const, ...ofSources] : []),
    ...rowsUnder(vault, vault.pages, '', 0, open),
  ];
}

function labelOf(row: Row, { findings, waiting }: KbSnapshot, isOpen: boolean): Line {
  const arrow = span(isOpen ? '▾ ' : '▸ ', 'dim');
  switch (row.kind) {
    case 'lint':
      return [arrow, span('Lint ', 'strong'), ...findingsCell(findings)];
    case 'sources':
      return [arrow, span('To ingest ', 'strong'), span(String(waiting.length), 'accent')];
    case 'folder':
      return [arrow, span(row.name, row.pages.length > 0 ? 'plain' : 'dim'), span(` ${row.pages.length}`, 'dim')];
    case 'finding':
      return findingRow(row.finding).toSpliced(1, 0, span(`${nameOf(row.finding.path)}: `, 'dim'));
    case 'source':
      return [span(`  ${row.source.path.slice(RAW.length + 1)}`)];
    case 'page':
      return [span(`  ${row.page.name}`)];
  }
}

export function treeLine(row: Row, snapshot: KbSnapshot, isOpen: boolean): Line {
  return [span(row.kind === 'finding' ? ' ' : '  '.repeat(row.depth)), ...labelOf(row, snapshot, isOpen)];
}

const LINK_CONTEXT_LENGTH = 300;

export function backlinkLine({ page, link }: Backlink): Line {
  const { start, end } = lineAround(page.text, link.start);
  const line = page.text.slice(
    Math.max(start, link.start - LINK_CONTEXT_LENGTH),
    Math.min(end, link.end + LINK_CONTEXT_LENGTH),
  );
  const words = link.start < page.bodyStart ? 'in its properties' : wordsOf(line.replace(/^[\s>|]*([-*+] )?/, ''));
  return [span(page.name), span(`  ${words}`, 'dim')];
}
