import { groupBy } from '../../base/groups.ts';
import type { KbSnapshot } from '../../kb/inbox.ts';
import type { KbFinding } from '../../kb/lint/finding.ts';
import type { Page } from '../../kb/pages/page.ts';
import { WIKI } from '../../kb/places.ts';
import { isFolderIndex } from '../../kb/vault/layout.ts';
import type { Source } from '../../kb/vault/sources.ts';
import type { Vault } from '../../kb/vault/vault.ts';

export const LINT = 'lint';
export const SOURCES = 'sources';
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

/** What needs the curator, then the folders. */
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
