import { escapeRegExp, MAX_SEARCH_LENGTH } from '../../base/text.ts';
import type { Level } from '../../ia/matching/messages.ts';

/** Filters choose whole messages, so that a stack trace stays with its first line. */
export interface Filters {
  /** A message must match one of these, if there are any. */
  include: string[];
  exclude: string[];
  /** A message must be at least this severe. */
  level?: Level;
}

export interface Conditions extends Filters {
  /** Of the messages that pass the filters, only the lines that match this are chosen. */
  search?: string;
  /** Only the first line of each message is chosen. */
  onlyFirstLines?: boolean;
}

export const NO_FILTERS: Filters = { include: [], exclude: [] };

export const choosesAll = ({ include, exclude, level, search, onlyFirstLines }: Conditions): boolean =>
  include.length + exclude.length === 0 && !level && !search && !onlyFirstLines;

/** Returns why the text is no regular expression. It is then looked for as it is. */
export function whyNotRegex(typed: string): string | undefined {
  try {
    return new RegExp(typed) && undefined;
  } catch (error) {
    return (error as Error).message.replace(/^.*: /s, '').toLowerCase();
  }
}

/** The pattern ignores case. It also finds the text itself, so that a pasted `bgpd[640]` needs no escaping. */
export function patternOf(typed: string, flags = ''): RegExp {
  const text = typed.slice(0, MAX_SEARCH_LENGTH);
  const asText = whyNotRegex(text) || /[[({+?*$^\\]/.test(text) ? [escapeRegExp(text)] : [];
  return new RegExp([...(whyNotRegex(text) ? [] : [text]), ...asText].join('|'), `i${flags}`);
}
