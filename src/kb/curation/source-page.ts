import { posix } from 'node:path';
import { fenced } from '../../base/markdown.ts';
import { type Page, parsePage, propertyOf } from '../pages/page.ts';
import { headingStarting, withSection } from '../pages/sections.ts';
import { asText } from '../pages/syntax.ts';
import { wordsOf } from '../pages/tables.ts';
import { isOfType } from '../vault/layout.ts';
import type { Draft } from './draft.ts';
import { summaryOf } from './summary.ts';
import { pageText } from './templates.ts';

const TEXT_SECTION = 'Source Text';
const HELD = /^(`{3,})(?:markdown|text)\n([\s\S]*?)\n\1$/m;

export interface SourceText {
  /** Under `.raw/`. */
  path: string;
  /** Read as Markdown, if it is text. */
  document: Page | undefined;
  mentioned: Page[];
  image?: string;
}

const isProse = (path: string): boolean => /\.(md|markdown|html?)$/i.test(path);

/** Its own title, or else its file's name in Title Case. */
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

/** The source as its page holds it, which tells what the last ingest wrote from what someone has edited since. */
export function heldSource(source: SourceText, page: Page): SourceText {
  const heading = headingStarting(page, TEXT_SECTION);
  const text = heading && HELD.exec(page.text.slice(heading.end))?.[2];
  return { ...source, document: text === undefined ? undefined : parsePage(source.path, text) };
}

/** In a fence, so that its links, tags and tables never count as the vault's own. */
function heldText({ path, document, image }: SourceText): string {
  if (image) return `![[${image}]]\n\n> [!gap] Nobody has described this image yet.`;
  if (!document) return `> [!gap] This source is not plain text, and nobody has summarized it yet.`;
  return fenced(document.text.replace(/\n+$/, ''), isProse(path) ? 'markdown' : 'text');
}

function mentionSections(draft: Draft, mentioned: Page[]): [string, string[]][] {
  const sectionOf = (page: Page): string =>
    isOfType(page, 'entity')
      ? 'Entities Mentioned'
      : isOfType(page, 'concept')
        ? 'Concepts Introduced'
        : 'Related Pages';
  return ['Entities Mentioned', 'Concepts Introduced', 'Related Pages']
    .map((title): [string, string[]] => [
      title,
      mentioned.filter((page) => sectionOf(page) === title).map(({ path }) => `- ${draft.vault.resolver.linkTo(path)}`),
    ])
    .filter(([, bullets]) => bullets.length > 0);
}

export function sourcePageText(draft: Draft, source: SourceText, name: string): string {
  const quote = quoteOf(source);
  const sections = [
    `# ${asText(titleOf(source))}`,
    ...(quote ? [`## Summary\n\n${quote}`] : []),
    ...mentionSections(draft, source.mentioned).map(([title, bullets]) => `## ${title}\n\n${bullets.join('\n')}`),
    `## ${TEXT_SECTION}\n\n${heldText(source)}`,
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

/** For a source that is ingested again: the held text, its opening and the new mentions. What someone wrote on the page stays. */
export function refreshedPageText(draft: Draft, source: SourceText, page: Page): string {
  const linked = new Set(page.links.map(({ path }) => draft.vault.resolver.resolve(path, page.path)));
  const unlinked = source.mentioned.filter(({ path }) => !linked.has(path));
  const withBullets = (text: string, [title, bullets]: [string, string[]]): string =>
    withSection(parsePage(page.path, text), title, (old) => [old, ...bullets].filter(Boolean).join('\n'));
  const withText = (old: string): string => {
    if (!source.document || source.image) return old || heldText(source);
    return HELD.test(old)
      ? old.replace(HELD, () => heldText(source))
      : [old, heldText(source)].filter(Boolean).join('\n\n');
  };
  const text = withSection(page, TEXT_SECTION, withText);
  const [old, quote = '> [!gap] The source no longer begins with a paragraph.'] = [
    quoteOf(heldSource(source, page)),
    quoteOf(source),
  ];
  return mentionSections(draft, unlinked).reduce(
    withBullets,
    old ? text.replace(`\n${old}\n`, () => `\n${quote}\n`) : text,
  );
}
