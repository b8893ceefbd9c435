import { distance } from 'fastest-levenshtein';
import { groupBy } from '../../base/groups.ts';
import { plural } from '../../base/text.ts';
import type { Link } from '../pages/inline.ts';
import { retarget, retargetKeepingLabel, UNLINKABLE } from '../pages/link-text.ts';
import { folderOf, nameOf, type Page } from '../pages/page.ts';
import { headingNamed } from '../pages/sections.ts';
import { INDEX } from '../places.ts';
import { contentFolders, folderHeading, isContent, isFolderIndex, wikiFolderOf } from '../vault/layout.ts';
import { keyOf } from '../vault/resolver.ts';
import type { Backlink, Vault } from '../vault/vault.ts';
import { type Fix, type KbFinding, type Report, reporter } from './finding.ts';

/** Guesses are limited, because each one compares a name with the name of every page. */
const MAX_GUESSES = 50;
const PLACEHOLDER = /<%|\{\{/;

function checkSubpath(target: Page, { subpath, start }: Link, report: Report): void {
  // Excalidraw embeds a part of a drawing this way, and resolves it itself.
  if (/^\^(group|frame|clippedframe|area|taskbone)=/.test(subpath)) return;
  if (subpath.startsWith('^')) {
    if (!target.blockIds.has(subpath.slice(1).toLowerCase()))
      report('warning', 'missing-block', start, `${target.name} has no block ${subpath}.`);
  } else if (/[^#]/.test(subpath) && !subpath.startsWith('[^') && !headingNamed(target, subpath))
    report('warning', 'missing-heading', start, `${target.name} has no heading "${subpath}".`);
}

/** Reports the problems of the links that resolve, and returns the dead links. */
export function checkLinks(vault: Vault, page: Page, report: Report): Backlink[] {
  const dead: Backlink[] = [];
  for (const link of page.links) {
    const [file, other] = vault.resolver.candidates(link.path, page.path);
    if (!file) {
      if (!PLACEHOLDER.test(link.path)) dead.push({ page, link });
      continue;
    }
    const target = link.subpath ? vault.page(file) : undefined;
    if (target) checkSubpath(target, link, report);
    if (other) {
      const severity = folderOf(file) === folderOf(page.path) ? 'note' : 'warning';
      report(
        severity,
        'ambiguous-link',
        link.start,
        `"${link.path}" opens ${file}, but could mean ${other}. Write its path.`,
      );
    }
    const mayDifferInCase = vault.hasLayout && link.path && !file.endsWith(`/${link.path}.md`);
    if (!mayDifferInCase) continue;
    const written = nameOf(link.path);
    const name = nameOf(file);
    if (written.normalize('NFC') !== name.normalize('NFC')) {
      const splices = [
        retarget(
          page.text,
          link,
          link.path.replace(/[^/]*?(?=(\.md)?$)/i, () => name),
        ),
      ];
      const fix: Fix = { kind: 'splice', path: page.path, splices, label: `write ${name}`, isSafe: false };
      report('note', 'link-case', link.start, `"${written}" is spelled "${name}" in its file's name.`, fix);
    }
  }
  return dead;
}

const digitsOf = (name: string): string => name.replace(/\D/g, '');

/** Returns a function that finds a page whose name differs only by a typo. A name with other digits is never a match. */
function typoFinder(vault: Vault): (name: string) => Page | undefined {
  const byDigits = groupBy(
    vault.pages.map((page) => ({ page, key: keyOf(page.name) })),
    ({ key }) => digitsOf(key),
  );
  return (name) => {
    const typed = keyOf(name);
    const allowed = Math.min(2, Math.floor(typed.length / 5));
    return byDigits
      .get(digitsOf(name))
      ?.find(({ key }) => Math.abs(key.length - typed.length) <= allowed && distance(key, typed) <= allowed)?.page;
  };
}

/**
 * Returns a function that makes the stub fix for a dead link. The stub goes in the folder under which an index lists
 * it, or else in `concepts/`.
 */
function stubFixer(vault: Vault): (name: string, links: Backlink[]) => Fix | undefined {
  const index = vault.page(INDEX);
  const folders = contentFolders(vault).map(({ name }) => name);
  const headed = new Map(folders.map((folder) => [index && folderHeading(index, folder), folder]));
  const listedIn = ({ page, link }: Backlink): string | undefined => {
    if (isFolderIndex(page.path)) return link.start >= page.bodyStart ? wikiFolderOf(page.path) : undefined;
    const heading = page === index && page.headings.findLast(({ start }) => start < link.start);
    return heading ? headed.get(heading) : undefined;
  };
  return (name, links) => {
    if (
      !vault.hasLayout ||
      UNLINKABLE.test(name) ||
      /[/\\*?"<>[\]\p{Cc}]|^\.|\.[a-z]{2,6}$/iu.test(name) ||
      Buffer.byteLength(name) > 200
    )
      return undefined;
    const folder = links.map(listedIn).find(Boolean) ?? 'concepts';
    // Only content pages count, because an index and the log still name a page that was deleted on purpose.
    const isSafe = new Set(links.map(({ page }) => page).filter(({ path }) => isContent(vault, path))).size > 1;
    return { kind: 'stub', name, folder, label: `make a stub in ${folder}/`, isSafe };
  };
}

function hintFor(aliased: Page | undefined, meant: Page | undefined): string {
  if (aliased) return ` It is an alias of ${aliased.name}, and a link cannot point to an alias.`;
  return meant ? ` Did you mean "${meant.name}"?` : '';
}

export function deadLinkFindings(vault: Vault, dead: Backlink[]): KbFinding[] {
  const findings: KbFinding[] = [];
  const stubFor = stubFixer(vault);
  const closestPage = typoFinder(vault);
  const groups = [...groupBy(dead, ({ link }) => keyOf(link.path).replace(/\.md$/, '')).values()];
  const advice = new Map<Link, { hint: string; meant?: Page; isAlias: boolean; stub?: Fix; pages: number }>();
  for (const [nth, links] of groups.entries()) {
    const name = links[0]?.link.path.replace(/\.md$/i, '') ?? '';
    const [aliased, another] = vault.withAlias(name);
    const elsewhere = name.includes('/') ? vault.page(vault.resolver.resolve(nameOf(name), '')) : undefined;
    const meant = aliased ?? elsewhere ?? (nth < MAX_GUESSES ? closestPage(name) : undefined);
    const hint = hintFor(aliased, meant);
    const stub = meant ? undefined : stubFor(name, links);
    const pages = meant || !vault.hasLayout ? 0 : new Set(links.map(({ page }) => page)).size;
    for (const [at, { link }] of links.entries())
      advice.set(link, { hint, meant, isAlias: Boolean(aliased && !another), stub, pages: at === 0 ? pages : 0 });
  }
  for (const { page, link } of dead) {
    const { hint = '', meant, isAlias = false, stub, pages = 0 } = advice.get(link) ?? {};
    const report = reporter(vault, page, findings);
    const path =
      meant &&
      !UNLINKABLE.test(meant.name) &&
      vault.resolver.linkText(meant.path) + (/\.md$/i.exec(link.path)?.[0] ?? '');
    const splices = path && (isAlias ? retargetKeepingLabel(page.text, link, path) : [retarget(page.text, link, path)]);
    const fix: Fix | undefined = splices
      ? { kind: 'splice', path: page.path, splices, label: `link to ${meant?.name}`, isSafe: isAlias }
      : stub;
    report('error', 'dead-link', link.start, `there is no "${link.path}".${hint}`, fix);
    if (pages > 1)
      report(
        'note',
        'missing-page',
        link.start,
        `${plural(pages, 'page')} link to "${link.path}", which has no page.`,
        stub,
      );
  }
  return findings;
}
