import { parsePage, spliced } from '../pages/page.ts';
import { headingStarting, textUnder, withSection } from '../pages/sections.ts';
import { HOT, LOG } from '../places.ts';
import type { VaultDraft } from './draft.ts';

const MAX_CACHE_WORDS = 500;
const ENTRY = /^(\[)?\d{4}-\d\d-\d\d/;

/** Adds an entry at the top of the log, in the format of the newest entry. Older entries are not changed. */
export function addLogEntry(
  draft: VaultDraft,
  operation: string,
  title: string,
  facts: Record<string, string | undefined>,
): void {
  draft.edit(LOG, ({ text, headings }) => {
    const newest = headings.find((heading) => ENTRY.test(heading.text));
    const date = newest && !newest.text.startsWith('[') ? `${draft.today} —` : `[${draft.today}]`;
    const bullets = Object.entries(facts).flatMap(([label, value]) => (value ? `- ${label}: ${value}\n` : []));
    const entry = `## ${date} ${operation} | ${title}\n\n${bullets.join('')}`;
    if (!newest) return `${text.trimEnd()}\n\n${entry}`;
    const hasRules = /\n\n---\n+## \[?\d/.test(text);
    return `${text.slice(0, newest.start)}${entry}\n${hasRules ? '---\n\n' : ''}${text.slice(newest.start)}`;
  });
}

const wordsIn = (items: string[]): number => items.join(' ').split(/\s+/).length;

/** Updates the generated sections of the hot cache. Its quick-reference tables and Active Threads are not changed. */
export function updateHotCache(draft: VaultDraft, change: string, fact?: string): void {
  draft.edit(HOT, (page) => {
    const itemsUnder = (title: string): string[] =>
      textUnder(page, title)
        .split(/\n(?=[-*] )/)
        .filter((item) => !/^(- None\.)?$/.test(item));
    const withFirst = (item: string | undefined, items: string[]): string[] => [
      ...new Set([...(item ? [`- ${item}`] : []), ...items]),
    ];
    const facts = withFirst(fact, itemsUnder('Key Recent Facts'));
    const changes = withFirst(change, itemsUnder('Recent Changes'));
    const room = MAX_CACHE_WORDS - wordsIn([change, ...itemsUnder('Active Threads')]);
    // The oldest items are dropped first, and only bullets, because the log still has those.
    for (const list of [changes, facts])
      while (wordsIn([...facts, ...changes]) > room && list.length > 1 && !list.at(-1)?.includes('\n\n')) list.pop();
    const sections = {
      'Last Updated': `${draft.today}. ${change}`,
      'Key Recent Facts': facts.join('\n') || '- None.',
      'Recent Changes': changes.join('\n'),
    };
    const dated = headingStarting(page, 'Recent Changes');
    const dateSplices = dated
      ? [{ ...dated, text: page.text.slice(dated.start, dated.end).replace(/\d{4}-\d\d-\d\d/, draft.today) }]
      : [];
    return Object.entries(sections).reduce(
      (text, [title, body]) => withSection(parsePage(HOT, text), title, () => body),
      spliced(page.text, dateSplices),
    );
  });
}
