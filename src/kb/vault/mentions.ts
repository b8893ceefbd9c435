import type { Prose } from '../pages/inline.ts';
import { UNLINKABLE } from '../pages/link-text.ts';
import type { Page } from '../pages/page.ts';

/** A hyphen or a dot joins words into one token, so that `edge-1` is not found in `edge-1-old` or `edge-1.example`. */
const TOKEN = /[\p{L}\p{N}\p{M}_]+(?:[-.][\p{L}\p{N}\p{M}_]+)*|\S/gu;

export interface Mention extends Prose {
  page: Page;
}

interface Name {
  written: string;
  page: Page;
  /** Another page has the same name or alias. */
  isShared: boolean;
}

/**
 * A name of one capitalised word must match in case, because it may also be an everyday word, like "IT" or "Splice".
 */
const matchesCase = ({ written }: Name, text: string): boolean => text === written || !/^\p{Lu}\p{L}*$/u.test(written);

/** Finds the names and aliases of pages in a text. It takes one pass, however many names there are. */
export class Mentions {
  private readonly names = new Map<string, Name>();
  private readonly prefixes = new Set<string>();

  constructor(pages: Page[]) {
    // Mentions are turned into links, so pages that cannot be linked are skipped.
    for (const page of pages.filter(({ name }) => !UNLINKABLE.test(name))) {
      for (const written of [page.name, ...page.aliases].filter((name) => name.length > 1 && /\p{L}/u.test(name))) {
        const key = written.toLowerCase();
        const known = this.names.get(key);
        if (known) known.isShared ||= known.page !== page;
        else this.names.set(key, { written, page, isShared: false });
        for (const { index, 0: token } of key.matchAll(TOKEN)) this.prefixes.add(key.slice(0, index + token.length));
      }
    }
  }

  /** Returns the first mention of each page. Where names overlap, the longest one wins. */
  within(text: string, ranges: Prose[] = [{ start: 0, end: text.length }]): Mention[] {
    const found = new Map<Page, Mention>();
    for (const range of this.names.size > 0 ? ranges : []) {
      const words = text.slice(range.start, range.end);
      TOKEN.lastIndex = 0;
      for (let token = TOKEN.exec(words); token; token = TOKEN.exec(words)) {
        if (!this.prefixes.has(token[0].toLowerCase())) continue;
        const start = token.index;
        let longest: Name | undefined;
        let end = TOKEN.lastIndex;
        do {
          const candidate = words.slice(start, TOKEN.lastIndex);
          if (!this.prefixes.has(candidate.toLowerCase())) break;
          const name = this.names.get(candidate.toLowerCase());
          if (name && matchesCase(name, candidate)) {
            longest = name;
            end = TOKEN.lastIndex;
          }
        } while (TOKEN.test(words));
        TOKEN.lastIndex = end;
        if (longest && !longest.isShared && !found.has(longest.page))
          found.set(longest.page, { ...range, page: longest.page, start: range.start + start, end: range.start + end });
      }
    }
    return [...found.values()];
  }
}
