import { blocksOf, type Page, withoutComments } from '../pages/page.ts';
import { escapeMarkdown } from '../pages/syntax.ts';
import { wordsOf } from '../pages/tables.ts';

/** Returns the start of a page's first paragraph as plain text, cut at the end of a sentence if possible. */
export function summaryOf(page: Page | undefined, maxLength = 140): string | undefined {
  const { tokens = [] } = page
    ? blocksOf({ ...page, text: withoutComments(page).slice(0, page.bodyStart + 20_000) })
    : {};
  const first = tokens.find(
    ({ type, level }, at) => type === 'inline' && level === 1 && tokens[at - 1]?.type === 'paragraph_open',
  );
  const words = wordsOf(first?.content ?? '');
  const head = words.slice(0, maxLength + 1);
  const cut = words.length <= maxLength ? words : (/^.*[.!?](?= )/.exec(head)?.[0] ?? `${head.replace(/ \S*$/, '')}…`);
  return cut ? escapeMarkdown(cut) : undefined;
}
