import { groupBy } from '../../base/groups.ts';
import { collapseSpace } from '../../base/text.ts';
import type { Range } from './inline.ts';
import type { Heading, Page } from './page.ts';

/** Obsidian ignores case and most punctuation when it compares headings. */
const comparable = (heading: string): string =>
  collapseSpace(heading.normalize('NFC').replace(/[!-&(-,./:-@[-^`{-~]/g, ' ')).toLowerCase();

const headingsByText = new WeakMap<Page, Map<string, Heading[]>>();

/** Returns the heading that a subpath such as `A` or `A#B` refers to. */
export function headingNamed(page: Page, subpath: string): Heading | undefined {
  const byText = headingsByText.get(page) ?? groupBy(page.headings, ({ text }) => comparable(text));
  headingsByText.set(page, byText);
  let found: Heading | undefined;
  for (const step of subpath.split('#').filter((part) => part.trim())) {
    const { start = -1, level = 0 } = found ?? {};
    found = byText.get(comparable(step))?.find((heading) => heading.start > start && heading.level > level);
    if (!found) break;
  }
  return found;
}

/** Returns the range under a heading, including its subsections. */
export function sectionUnder({ headings, text }: Page, heading: Heading): Range {
  const next = headings.find(({ start, level }) => start > heading.start && level <= heading.level);
  return { start: heading.end, end: next?.start ?? text.length };
}

export function headingStarting({ headings }: Page, words: string): Heading | undefined {
  return headings.find(({ text, level }) => level > 1 && comparable(text).startsWith(words.toLowerCase()));
}

/** Returns the trimmed text under the heading that starts with these words. It is empty if there is no such heading. */
export function textUnder(page: Page, words: string): string {
  const heading = headingStarting(page, words);
  const { start = 0, end = 0 } = heading ? sectionUnder(page, heading) : {};
  return page.text.slice(start, end).trim();
}

/**
 * Returns the page's text with a new body under the heading that starts with `title`. A missing heading is added at the
 * end.
 */
export function withSection(page: Page, title: string, change: (old: string) => string): string {
  const { text } = page;
  const heading = headingStarting(page, title);
  if (!heading) return `${text.trimEnd()}\n\n## ${title}\n\n${change('')}\n`;
  const { start, end } = sectionUnder(page, heading);
  const old = text.slice(start, end);
  const gap = old.trim() === '' || old.startsWith('\n') ? '\n' : '';
  return `${text.slice(0, start).trimEnd()}\n${gap}${change(old.trim())}\n${end < text.length ? '\n' : ''}${text.slice(end)}`;
}
