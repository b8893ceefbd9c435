import { UNLINKABLE, wikilink } from '../pages/link-text.ts';
import { type Page, positionAt, withoutComments } from '../pages/page.ts';
import { HOT, OVERVIEW, TOP_PAGES, WIKI } from '../places.ts';
import { isContent, isOfType, wikiFolderOf } from '../vault/layout.ts';
import type { Mention, Mentions } from '../vault/mentions.ts';
import type { Vault } from '../vault/vault.ts';
import type { Fix, Report } from './finding.ts';

const REQUIRED = ['type', 'status', 'created', 'updated', 'tags'];
const MAX_LINES = 300;

/** Reports the front matter that Obsidian itself cannot read as intended. */
export function checkFrontMatter({ problem, unquotedLinks, text, path }: Page, report: Report): void {
  if (problem) report('error', 'invalid-front-matter', problem.start, problem.message);
  for (const range of unquotedLinks) {
    const link = text.slice(range.start, range.end);
    const splices = [{ ...range, text: JSON.stringify(link) }];
    const fix: Fix = { kind: 'splice', path, splices, label: 'put it in quotes', isSafe: false };
    report('warning', 'unquoted-link', range.start, `${link} is a link in front matter only if it is in quotes.`, fix);
  }
}

function checkRequired({ path, properties, problem }: Page, report: Report): void {
  const keys = REQUIRED.filter((key) => !properties.get(key)?.values.length && !(key === 'created' && path === HOT));
  if (problem || keys.length === 0) return;
  const fix: Fix = { kind: 'properties', path, keys, label: 'add placeholders', isSafe: true };
  report(
    'warning',
    'front-matter-gap',
    properties.get(keys[0] ?? '')?.start ?? 0,
    `the front matter lacks ${keys.join(', ')}.`,
    fix,
  );
}

export function checkSections(page: Page, report: Report): void {
  const text = withoutComments(page);
  for (const [at, { level, start, end, text: title }] of page.headings.entries()) {
    const next = page.headings[at + 1];
    if ((next?.level ?? 0) <= level && !/\S/.test(text.slice(end, next?.start)))
      report('warning', 'empty-section', start, `nothing is written under "${title}".`);
  }
}

function checkNaming(page: Page, report: Report): void {
  const { name, properties, text } = page;
  const tags = properties.get('tags');
  const upperCaseTag = tags?.values.find((tag) => tag !== tag.toLowerCase());
  const { line: lines } = positionAt(page, text.trimEnd().length);
  if (UNLINKABLE.test(name))
    report('warning', 'naming', 0, 'a name with # | ^ : %% [[ or ]] cannot be linked. Rename the page.');
  else if (/^\p{Ll}+([ _-]\p{Ll}+)+$/u.test(name) && !isOfType(page, 'entity'))
    report('note', 'naming', 0, 'page names should be in Title Case, with spaces.');
  if (upperCaseTag)
    report('note', 'naming', tags?.start ?? 0, `tags should be in lower case, and "${upperCaseTag}" is not.`);
  if (lines > MAX_LINES && !isOfType(page, 'source'))
    report('note', 'long-page', 0, `this page has ${lines} lines. Split pages that have more than ${MAX_LINES}.`);
}

function reportUnlinked(vault: Vault, page: Page, mentions: Mention[], report: Report): void {
  for (const { page: entity, start, end, isInTable } of mentions) {
    const link = wikilink(
      vault.resolver.linkText(entity.path),
      page.text.slice(start, end),
      isInTable ? 'table' : 'text',
    );
    // Next to these characters, brackets would make an embed, another link or a broken path.
    const canLink = !/[![^/@]/.test(page.text.charAt(start - 1)) && !/[\]/@]/.test(page.text.charAt(end));
    const fix: Fix = {
      kind: 'splice',
      path: page.path,
      splices: [{ start, end, text: link }],
      label: 'link it',
      isSafe: true,
    };
    report(
      'note',
      'unlinked-mention',
      start,
      `${entity.name} is mentioned here, but this page never links to it.`,
      canLink ? fix : undefined,
    );
  }
}

/** Checks a page against the conventions of the standard layout. `linked` holds the files that the page links to. */
export function checkConventions(
  vault: Vault,
  page: Page,
  entities: Mentions,
  linked: Set<string | undefined>,
  report: Report,
): void {
  if (!page.path.startsWith(`${WIKI}/`)) return;
  checkRequired(page, report);
  for (const { type, title, start } of page.callouts.filter((callout) => /^(stale|contradiction)$/.test(callout.type)))
    report(
      'warning',
      'stale-claim',
      start,
      `${type === 'stale' ? 'a claim is marked stale' : 'a contradiction is open'}${title ? `: ${title}` : '.'}`,
    );
  if (isContent(vault, page.path) || page.path === OVERVIEW) checkSections(page, report);
  if (!isContent(vault, page.path)) return;
  checkNaming(page, report);
  const unlinked = entities
    .within(page.text, page.prose)
    .filter(({ page: entity }) => entity !== page && !linked.has(entity.path));
  reportUnlinked(vault, page, unlinked, report);
}

export function canBeOrphan({ hasLayout }: Vault, { path }: Page): boolean {
  return !hasLayout || (path.startsWith(`${WIKI}/`) && !TOP_PAGES.includes(path) && wikiFolderOf(path) !== 'meta');
}
