import { blocksOf, type Page, withoutComments } from '../pages/page.ts';
import { columnOf, tablesOf, wordsWithoutStrikethrough } from '../pages/tables.ts';
import type { Vault } from '../vault/vault.ts';
import { hasDate, isInPeriod, type Period, parsePeriod } from './periods.ts';
import {
  FREEZE,
  GLOBAL_SCOPE,
  mayStatePolicy,
  preferBusinessRules,
  readPolicy,
  unreadableRuleReason,
} from './policy.ts';
import { isWithin, type WeeklyWindow } from './windows.ts';

const MAX_TEXT_LENGTH = 200;

export interface Freeze {
  /** A global freeze has no scope. */
  scope: string | undefined;
  when: string;
  /** The period is undefined if `when` cannot be read, and the freeze may then apply at any time. */
  period: Period | undefined;
  page: string;
}

/** A calendar says when changes are allowed. It is plain JSON, so that a session can keep it and ask again later. */
export interface Calendar {
  /** Each page has its own list of global windows. There are none if any of them cannot be read. */
  windows: WeeklyWindow[][];
  freezes: Freeze[];
}

/** Returns the page's name and the headings that an offset stands under, one on each line. */
function headingsAbove({ headings, name }: Page, offset: number): string {
  const above: Page['headings'] = [];
  for (const heading of headings.filter(({ start }) => start < offset).reverse())
    if (heading.level < (above.at(-1)?.level ?? Infinity)) above.push(heading);
  // A section on change windows can stand on a page about freezes.
  const titles = [...above.map(({ text }) => text), name];
  const other = titles.findIndex((title) => /\b(maintenance|change) windows?\b/i.test(title));
  return titles.slice(0, other < 0 ? undefined : other).join('\n');
}

function freezesInTables(page: Page): Freeze[] {
  return tablesOf(page).flatMap((table) => {
    const { head, rows } = table;
    const scope = columnOf(table, /^(scope|region|applies to|sites?|devices?)$/i);
    const range = [/^(start|from|begin)/i, /^(end|to$|until)/i].map((header) => columnOf(table, header));
    const times = range.includes(-1) ? [columnOf(table, /\b(window|dates?|period|when)\b/i)] : range;
    return rows.flatMap(({ cells }) => {
      const when = times.flatMap((at) => cells[at] || []).join(' to ');
      const titles = [
        headingsAbove(page, head.start),
        ...head.cells.filter((_cell, at) => times.includes(at) || at === 0),
      ];
      if (!when || !FREEZE.test([...titles, cells[scope]].join('\n'))) return [];
      const isGlobal = GLOBAL_SCOPE.test(cells[scope] || 'global');
      return { scope: isGlobal ? undefined : cells[scope], when, period: parsePeriod(when), page: page.name };
    });
  });
}

/** Finds the paragraphs and list items that give the dates of a freeze. A line for its end belongs to the one before. */
function freezesInProse(page: Page): Freeze[] {
  const { tokens, rangeOf } = blocksOf({ ...page, text: withoutComments(page) });
  const texts: string[] = [];
  for (const token of tokens.filter(
    ({ type }, at) => type === 'inline' && !/^t[dh]_/.test(tokens[at - 1]?.type ?? ''),
  )) {
    const text = wordsWithoutStrikethrough(token.content);
    if (!hasDate(text) || !FREEZE.test(`${headingsAbove(page, rangeOf(token).start)}\n${text}`)) continue;
    const isEnd = /^(ends?|to|until)\b/i.test(text) && /^(starts?|from|begins?)\b/i.test(texts.at(-1) ?? '');
    texts.push(isEnd ? `${texts.pop()}, ${text}` : text);
  }
  return texts.map((when) => ({
    scope: undefined,
    when: when.slice(0, MAX_TEXT_LENGTH),
    period: parsePeriod(when),
    page: page.name,
  }));
}

const calendars = new WeakMap<Vault, Calendar>();

export function calendarOf(vault: Vault): Calendar {
  const known = calendars.get(vault);
  if (known) return known;
  const statements = unreadableRuleReason(vault) ? [] : preferBusinessRules(readPolicy(vault).windows);
  const pages = statements.some(({ value }) => typeof value === 'string') ? [] : statements.map(({ page }) => page);
  const calendar = {
    windows: [...new Set(pages)].map((page) =>
      statements.flatMap((each) => (each.page === page && typeof each.value !== 'string' ? each.value : [])),
    ),
    freezes: vault.pages
      .filter((page) => /freeze|frozen|blackout|moratorium/i.test(page.name + page.text) && mayStatePolicy(vault, page))
      .flatMap((page) => [...freezesInTables(page), ...freezesInProse(page)]),
  };
  calendars.set(vault, calendar);
  return calendar;
}

/** Returns whether the time is in a change window, or undefined if no page says so or the pages disagree. */
export function isInChangeWindow({ windows }: Calendar, at: number): boolean | undefined {
  const [first, ...others] = windows.map((own) => own.some((window) => isWithin(window, new Date(at))));
  return others.includes(!first) ? undefined : first;
}

/** Returns whether a text names only years that were over long before this time. */
function isLongPast(text: string, at: number): boolean {
  const years = text.match(/\b20\d\d\b/g) ?? [];
  return years.length > 0 && years.every((year) => Number(year) < new Date(at).getUTCFullYear() - 1);
}

/** Returns the freezes that apply at this time, and those whose dates cannot be read. */
export const freezesAt = ({ freezes }: Calendar, at: number): Freeze[] =>
  freezes.filter(({ period, when }) => (period ? isInPeriod(period, at) : !isLongPast(when, at)));

export function describeFreeze({ scope, when, period, page }: Freeze): string {
  return `${period ? 'Change freeze' : 'A change freeze may apply'}${scope ? ` for ${scope}` : ''}: ${when} (${page})`;
}
