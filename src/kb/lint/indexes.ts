import { groupBy } from '../../base/groups.ts';
import { plural } from '../../base/text.ts';
import type { Link } from '../pages/inline.ts';
import { UNLINKABLE } from '../pages/link-text.ts';
import { lineAround, nameOf, type Page, positionAt, propertyOf, type Splice } from '../pages/page.ts';
import { HOT, INDEX, OVERVIEW, WIKI } from '../places.ts';
import { type ContentFolder, contentFolders, folderCounts, listedIn, slugOf } from '../vault/layout.ts';
import { keyOf } from '../vault/resolver.ts';
import type { Vault } from '../vault/vault.ts';
import { type Fix, type KbFinding, reporter } from './finding.ts';

/** Returns the edits that remove stale entries from an index. A bullet is removed too if it lists nothing else. */
function removals(text: string, links: Link[], stale: Set<Link>): Splice[] {
  return [...groupBy(links, ({ start }) => start + 1 - positionAt({ text }, start).column)].flatMap(
    ([start, onLine]) => {
      const { end } = lineAround(text, start);
      const [, marker = '', rest = ''] = /^(\s*[-*+] )(\[\[.*)/.exec(text.slice(start, end)) ?? [];
      const written = (some: Link[]): string => some.map((link) => text.slice(link.start, link.end)).join(' · ');
      const isOnlyLinks = rest.trimEnd() === written(onLine);
      // A bullet with a description belongs to its first link, and is kept or removed as a whole.
      const kept = onLine.filter((link) => !stale.has(isOnlyLinks ? link : (onLine[0] as Link)));
      if (!marker || kept.length === onLine.length) return [];
      return kept.length > 0 ? { start, end, text: marker + written(kept) } : { start, end: end + 1, text: '' };
    },
  );
}

function checkEntries(vault: Vault, index: Page, findings: KbFinding[]): void {
  const entries = index.links.filter(({ start }) => start >= index.bodyStart);
  const stale = entries.filter(({ path }) => !vault.resolver.resolve(path, index.path));
  const splices = removals(index.text, entries, new Set(stale));
  const fix: Fix | undefined =
    splices.length > 0
      ? { kind: 'splice', path: index.path, splices, label: 'take them off the list', isSafe: false }
      : undefined;
  if (stale[0])
    reporter(vault, index, findings)(
      'warning',
      'stale-index',
      stale[0].start,
      `this index lists ${plural(stale.length, 'page that does', 'pages that do')} not exist.`,
      fix,
    );
}

function checkFolder(
  vault: Vault,
  { name, index, pages }: ContentFolder,
  inMainIndex: Set<string> | undefined,
  findings: KbFinding[],
): void {
  const report = reporter(vault, index, findings);
  const count = propertyOf(index, 'page_count');
  const listed = listedIn(index, vault.resolver);
  checkEntries(vault, index, findings);
  if (pages.length === 0) report('note', 'empty-folder', 0, `${name}/ has no pages yet.`);
  if (name !== slugOf(name)) report('note', 'naming', 0, 'folder names should be in lower case, with hyphens.');
  if (count !== undefined && Number(count) !== pages.length)
    report(
      'warning',
      'wrong-count',
      index.properties.get('page_count')?.start ?? 0,
      `page_count is ${count}, but ${name}/ has ${plural(pages.length, 'page')}.`,
      recount(name),
    );
  for (const path of pages.filter((each) => vault.page(each) && !UNLINKABLE.test(nameOf(each)))) {
    const missingFrom = [
      ...(listed.has(path) ? [] : [index.name]),
      ...(inMainIndex?.has(path) === false ? ['the index'] : []),
    ];
    const fix: Fix = { kind: 'list', path, label: 'list it', isSafe: true };
    if (missingFrom.length > 0)
      reporter(vault, { path, text: '' }, findings)(
        'warning',
        'unlisted-page',
        0,
        `${nameOf(path)} is not listed in ${missingFrom.join(' or ')}.`,
        fix,
      );
  }
}

const recount = (folder: string): Fix => ({ kind: 'recount', folder, label: 'count again', isSafe: true });

/** Checks that the indexes agree with the folders. */
export function checkIndexes(vault: Vault): KbFinding[] {
  const findings: KbFinding[] = [];
  const on = (path: string): ReturnType<typeof reporter> => reporter(vault, { path, text: '' }, findings);
  const index = vault.page(INDEX);
  const folders = contentFolders(vault);
  const inMainIndex = index && listedIn(index, vault.resolver);
  for (const folder of folders) checkFolder(vault, folder, inMainIndex, findings);
  if (index) checkEntries(vault, index, findings);
  for (const { folder, count, row } of index ? folderCounts(index) : []) {
    const real = folders.find(({ name }) => name === folder)?.pages.length;
    if (index && real !== undefined && Number(count) !== real)
      reporter(vault, index, findings)(
        'warning',
        'wrong-count',
        row.start,
        `Count is ${count || 'empty'}, but ${folder}/ has ${plural(real, 'page')}.`,
        recount(folder),
      );
  }
  for (const path of [INDEX, HOT, OVERVIEW].filter((each) => !vault.files.includes(each)))
    on(path)(
      'warning',
      'missing-file',
      0,
      'agents do not recognize a vault without this page. Run `tend kb init` to add it.',
    );
  const inWiki = [...vault.parsed.keys()].filter((path) => path.startsWith(`${WIKI}/`));
  for (const [first, ...others] of groupBy(inWiki, (path) => keyOf(nameOf(path))).values())
    for (const path of others)
      on(path)('error', 'duplicate-name', 0, `${first} has the same name. Rename one, or merge them.`);
  return findings;
}
