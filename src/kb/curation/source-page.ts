import { posix } from 'node:path';
import { fenced } from '../../base/markdown.ts';
import { type Page, parsePage, propertyOf } from '../pages/page.ts';
import { headingStarting, withSection } from '../pages/sections.ts';
import { escapeMarkdown } from '../pages/syntax.ts';
import { wordsOf } from '../pages/tables.ts';
import { isOfType } from '../vault/layout.ts';
import type { VaultDraft } from './draft.ts';
import { summaryOf } from './summary.ts';
import { pageText } from './templates.ts';

const TEXT_SECTION = 'Source Text';
const STORED_TEXT = /^(`{3,})(?:markdown|text)\n([\s\S]*?)\n\1$/m;

export interface SourceText {
  /** The path is under `.raw/`. */
  path: string;
  /** This is the source parsed as Markdown, or undefined if it is not text. */
  document: Page | undefined;
  mentioned: Page[];
  image?: string;
}

const isProse = (path: string): boolean => /\.(md|markdown|html?)$/i.test(path);

/** Returns the source's own title, or else its file name in Title Case. */
export function titleOf({ path, document }: SourceText): string {
  const own =
    document &&
    isProse(path) &&
    (propertyOf(document, 'title') ?? document.headings.find(({ level }) => level === 1)?.text);
  const words = posix.parse(path).name.replace(/_|(?<=\p{L})-(?=\p{L})/gu, ' ');
  return (
    (own && /[\p{L}\p{N}]/u.test(own) && wordsOf(own)) ||
    words.replace(/(?<!\S)\p{Ll}(?=\p{L}*(\s|$))/gu, (letter) => letter.toUpperCase())
  );
}

export function openingOf({ document, image }: SourceText, maxLength?: number): string | undefined {
  return image ? undefined : summaryOf(document, maxLength);
}

function quoteOf(source: SourceText): string | undefined {
  const opening = openingOf(source, 400);
  return opening && `> [!quote] How the source begins\n> ${opening}`;
}

/**
 * Returns the source as it is stored in its page. This shows what the last ingest wrote, so that later edits can be
 * told apart from it.
 */
export function storedSource(source: SourceText, page: Page): SourceText {
  const heading = headingStarting(page, TEXT_SECTION);
  const text = heading && STORED_TEXT.exec(page.text.slice(heading.end))?.[2];
  return { ...source, document: text === undefined ? undefined : parsePage(source.path, text) };
}

/** Returns the source's text in a code fence, so that its links, tags and tables never count as the vault's own. */
function storedText({ path, document, image }: SourceText): string {
  if (image) return `![[${image}]]\n\n> [!gap] Nobody has described this image yet.`;
  if (!document) return `> [!gap] This source is not plain text, and nobody has summarized it yet.`;
  return fenced(document.text.replace(/\n+$/, ''), isProse(path) ? 'markdown' : 'text');
}

function mentionSections(draft: VaultDraft, mentioned: Page[]): [string, string[]][] {
  const sectionOf = (page: Page): string => {
    if (isOfType(page, 'entity')) return 'Entities Mentioned';
    return isOfType(page, 'concept') ? 'Concepts Introduced' : 'Related Pages';
  };
  return ['Entities Mentioned', 'Concepts Introduced', 'Related Pages']
    .map((title): [string, string[]] => [
      title,
      mentioned.filter((page) => sectionOf(page) === title).map(({ path }) => `- ${draft.vault.resolver.linkTo(path)}`),
    ])
    .filter(([, bullets]) => bullets.length > 0);
}

export function sourcePageText(draft: VaultDraft, source: SourceText, name: string): string {
  const quote = quoteOf(source);
  const sections = [
    `# ${escapeMarkdown(titleOf(source))}`,
    ...(quote ? [`## Summary\n\n${quote}`] : []),
    ...mentionSections(draft, source.mentioned).map(([title, bullets]) => `## ${title}\n\n${bullets.join('\n')}`),
    `## ${TEXT_SECTION}\n\n${storedText(source)}`,
  ];
  const url = source.document && propertyOf(source.document, 'source_url');
  return pageText(
    'source',
    name,
    draft.today,
    { status: 'ingested', raw_file: source.path, ingested: draft.today, url },
    sections.join('\n\n'),
  );
}

/**
 * Updates the page of a source that is ingested again: the stored text, the opening quote and any new mentions. What
 * someone wrote on the page is kept.
 */
export function refreshedPageText(draft: VaultDraft, source: SourceText, page: Page): string {
  const linked = new Set(page.links.map(({ path }) => draft.vault.resolver.resolve(path, page.path)));
  const unlinked = source.mentioned.filter(({ path }) => !linked.has(path));
  const withBullets = (text: string, [title, bullets]: [string, string[]]): string =>
    withSection(parsePage(page.path, text), title, (old) => [old, ...bullets].filter(Boolean).join('\n'));
  const withText = (old: string): string => {
    if (!source.document || source.image) return old || storedText(source);
    return STORED_TEXT.test(old)
      ? old.replace(STORED_TEXT, () => storedText(source))
      : [old, storedText(source)].filter(Boolean).join('\n\n');
  };
  const text = withSection(page, TEXT_SECTION, withText);
  const old = quoteOf(storedSource(source, page));
  const quote = quoteOf(source) ?? '> [!gap] The source no longer begins with a paragraph.';
  return mentionSections(draft, unlinked).reduce(
    withBullets,
    old ? text.replace(`\n${old}\n`, () => `\n${quote}\n`) : text,
  );
}
