import { groupBy } from '../../base/groups.ts';
import { cellsOf } from '../../base/markdown-tables.ts';
import { withProperties } from '../pages/front-matter.ts';
import type { Range } from '../pages/inline.ts';
import { UNLINKABLE } from '../pages/link-text.ts';
import { isPagePath, lineAround, nameOf, type Page, propertyOf, spliced } from '../pages/page.ts';
import { headingStarting, sectionUnder } from '../pages/sections.ts';
import { INDEX } from '../places.ts';
import { folderCounts, folderHeading, indexPathOf, isBookkeeping, listedIn, wikiFolderOf } from '../vault/layout.ts';
import type { VaultDraft } from './draft.ts';

const MAX_JOINED_LENGTH = 100;
const DESCRIBED = /^[-*] \[\[[^\]\n]*\]\]: /m;

export interface Entry {
  path: string;
  /** The summary is one line of Markdown. */
  summary?: string;
  /** This is the previous summary. It is replaced wherever nobody has edited it. */
  oldSummary?: string;
}

export function titleOfFolder(folder: string): string {
  return folder.replaceAll('-', ' ').replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

/** Adds bullets at the top or the bottom of a section's list, or starts a list if the section has none. */
function withBullets(text: string, section: Range, bullets: string[], atTop: boolean): string {
  const body = text.slice(section.start, section.end);
  const existing = [...body.matchAll(/^[-*+] .*(?:\n[ \t]+\S.*)*/gm)];
  const first = existing[0];
  const last = existing.at(-1);
  const insert = (at: number, inserted: string): string => text.slice(0, at) + inserted + text.slice(at);
  const lines = bullets.map((bullet) => `${first?.[0].charAt(0) ?? '-'} ${bullet}`).join('\n');
  if (first && atTop) return insert(section.start + first.index, `${lines}\n`);
  if (last) return insert(section.start + last.index + last[0].length, `\n${lines}`);
  return insert(text.slice(0, section.end).trimEnd().length, `\n\n${lines}`);
}

/**
 * Adds entries to the main index in the style that it already uses: several links in a bullet, or one link with its
 * description.
 */
function withIndexEntries(index: Page, folder: string, entries: (Entry & { link: string })[], atTop: boolean): string {
  const { text, headings } = index;
  const heading = folderHeading(index, folder);
  const section = heading && sectionUnder(index, heading);
  const own = text.slice(section?.start ?? 0, section?.end ?? 0);
  const all = headingStarting(index, 'All Pages');
  const isDescribed = /^[-*] /m.test(own) ? DESCRIBED.test(own) : !all || DESCRIBED.test(text.slice(all.end));
  const bullets = entries.map(({ link, summary }) => (isDescribed && summary ? `${link}: ${summary}` : link));
  if (!section) {
    const level = all ? all.level + 1 : (headings.findLast((each) => each.level > 1)?.level ?? 2);
    const end = text.slice(0, all && sectionUnder(index, all).end).trimEnd().length;
    const added = `\n\n${'#'.repeat(level)} ${titleOfFolder(folder)}\n${bullets.map((bullet) => `- ${bullet}`).join('\n')}`;
    return spliced(text, [{ start: end, end, text: added }]);
  }
  const last = /^[-*] \[\[.*\]\](?=\s*$(?![\s\S]))/m.exec(own);
  const joined = bullets.map((bullet) => ` · ${bullet}`).join('');
  if (!last || isDescribed || atTop || !text.includes(']] · [[') || last[0].length + joined.length > MAX_JOINED_LENGTH)
    return withBullets(text, section, bullets, atTop);
  const end = section.start + last.index + last[0].length;
  return spliced(text, [{ start: end, end, text: joined }]);
}

function withNewSummaries(draft: VaultDraft, index: Page, entries: Entry[]): string {
  const changed = new Map(
    entries.flatMap((entry) => (entry.oldSummary && entry.oldSummary !== entry.summary ? [[entry.path, entry]] : [])),
  );
  const splices = (changed.size > 0 ? index.links : []).flatMap((link) => {
    const { oldSummary, summary } = changed.get(draft.resolver.resolve(link.path, index.path) ?? '') ?? {};
    const { end } = lineAround(index.text, link.end);
    const separator = oldSummary && [' — ', ': '].find((mark) => index.text.slice(link.end, end) === mark + oldSummary);
    return separator ? { start: link.end, end, text: summary ? separator + summary : '' } : [];
  });
  return spliced(index.text, splices);
}

/** Sets the folder's `page_count`, and its `Count` in the main index, to the number of its pages. */
export function recount(draft: VaultDraft, folder: string): void {
  const paths = [...draft.vault.parsed.keys(), ...draft.created];
  const count = paths.filter(
    (path) => wikiFolderOf(path) === folder && isPagePath(path) && !isBookkeeping(path),
  ).length;
  draft.edit(indexPathOf(folder), (index) =>
    (propertyOf(index, 'page_count') ?? String(count)) === String(count)
      ? index.text
      : withProperties(index.text, draft.vault.fileOf(index.path), { page_count: count }),
  );
  draft.edit(INDEX, (index) => {
    const splices = folderCounts(index)
      .filter((row) => row.folder === folder)
      .flatMap(({ row, column }) => {
        const cell = cellsOf(index.text.slice(row.start, row.end))[column];
        if (!cell) return [];
        const start = row.start + cell.from;
        const end = row.start + cell.to;
        // Words around the number stay, and a cell without one is replaced.
        return { start, end, text: index.text.slice(start, end).replace(/\d+|^\D*$/, String(count)) };
      });
    return spliced(index.text, splices);
  });
}

/** Adds pages to their folder's index and to the main index if they are missing there, and updates the counts. */
export function addToIndexes(draft: VaultDraft, entries: Entry[], atTop = false): void {
  for (const [folder, ofFolder] of groupBy(entries, ({ path }) => wikiFolderOf(path))) {
    if (!folder) continue;
    for (const path of ofFolder.some(({ oldSummary }) => oldSummary) ? [indexPathOf(folder), INDEX] : [])
      draft.edit(path, (index) => withNewSummaries(draft, index, ofFolder));
    const addTo = (path: string, add: (index: Page, missing: (Entry & { link: string })[]) => string): void =>
      draft.edit(path, (index) => {
        const listed = listedIn(index, draft.resolver);
        const missing = ofFolder.filter((entry) => !listed.has(entry.path) && !UNLINKABLE.test(nameOf(entry.path)));
        return missing.length === 0
          ? index.text
          : add(
              index,
              missing.map((entry) => ({ ...entry, link: draft.resolver.linkTo(entry.path) })),
            );
      });
    addTo(indexPathOf(folder), (index, missing) => {
      const heading = headingStarting(index, 'Pages');
      const text = heading ? index.text : `${index.text.trimEnd()}\n\n## Pages\n`;
      const bullets = missing.map(({ link, summary }) => (summary ? `${link} — ${summary}` : link));
      return withBullets(
        text,
        heading ? sectionUnder(index, heading) : { start: text.length, end: text.length },
        bullets,
        atTop,
      );
    });
    addTo(INDEX, (index, missing) => withIndexEntries(index, folder, missing, atTop));
    recount(draft, folder);
  }
}
