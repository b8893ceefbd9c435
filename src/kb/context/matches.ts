import { TendError } from '../../base/errors.ts';
import { compareText } from '../../base/text.ts';
import { withinTime } from '../../base/time-limit.ts';
import { lineAround, type Page, propertyOf, withoutComments } from '../pages/page.ts';
import { findTerm, fold, searchableOf } from '../search/terms.ts';
import { isOfType } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';

const PATTERN_LIMIT_MS = 2000;

/** Holds what is known about a fault, which is used to find the pages about it. */
export interface Clues {
  alert: string;
  device: string;
  patterns: RegExp[];
  /** These are the component, tags and mnemonics of the fault's signature. */
  words: string[];
}

export interface Match {
  page: Page;
  start: number;
  reason: string;
}

const mentions = (folded: string, word: string): boolean => word !== '' && findTerm(folded, fold(word), 0, true) >= 0;

/**
 * Finds where a text names the alert, or has a line that a pattern matches. Sharing a device or a mnemonic is not
 * enough.
 */
function evidenceIn(
  text: string,
  { alert, patterns }: Clues,
): { start: number; reason: string; strength: number } | undefined {
  const named = findTerm(text.toLowerCase(), alert.toLowerCase(), 0, true);
  if (named >= 0) return { start: named, reason: `it names ${alert}`, strength: patterns.length + 1 };
  const lines = patterns.length > 0 ? [...text.matchAll(/\S.*/g), ...text.matchAll(/(?<=`)[^`\n]+(?=`)/g)] : [];
  const hits = patterns.flatMap((pattern) => lines.find(([line]) => pattern.test(line))?.index ?? []);
  return hits[0] === undefined
    ? undefined
    : { start: hits[0], reason: "the signature's pattern hits a line of it", strength: hits.length };
}

function withPatternTimeLimit<Value>(work: () => Value): Value {
  const result = withinTime(PATTERN_LIMIT_MS, work);
  if (result) return result.value;
  throw new TendError(`the signature's patterns ran for more than ${PATTERN_LIMIT_MS} ms`, { rule: 'runaway-pattern' });
}

/**
 * Returns the pages of a type that match the fault. They are ranked by strength of evidence, then by whether they name
 * the device, then newest first.
 */
export function matchingPages(vault: Vault, type: string, clues: Clues): Match[] {
  // Whole names are compared, because `edge-1-old` being unaffected says nothing about `edge-1`.
  const isUnaffected = (page: Page): boolean =>
    fold(page.properties.get('not_affected')?.values.join(' ') ?? '')
      .split(/[\s,;|#/()[\]]+/)
      .some((name) => name !== '' && name === fold(clues.device));
  const pages = vault.pages.filter((page) => isOfType(page, type) && !isUnaffected(page));
  const found = withPatternTimeLimit(() =>
    pages.flatMap((page) => {
      const evidence = evidenceIn(withoutComments(page), clues);
      return evidence ? { page, ...evidence, hasDevice: Number(mentions(searchableOf(page).text, clues.device)) } : [];
    }),
  );
  const dateOf = ({ page }: Match): string => propertyOf(page, 'incident_date') ?? propertyOf(page, 'created') ?? '';
  return found.sort(
    (a, b) => b.strength - a.strength || b.hasDevice - a.hasDevice || compareText(dateOf(b), dateOf(a)),
  );
}

/** Finds matches in the hot cache alone. A match is a line that has evidence and links to a page of the type. */
export function matchesInCache(vault: Vault, hot: Page, type: string, clues: Clues): Match[] {
  return withPatternTimeLimit(() =>
    hot.links.flatMap((link) => {
      const page = vault.page(vault.resolver.resolve(link.path, hot.path));
      const { start, end } = lineAround(hot.text, link.start);
      const evidence = page && isOfType(page, type) && evidenceIn(hot.text.slice(start, end), clues);
      return page && evidence ? { page, start, reason: evidence.reason.replace(/\bit\b/, 'the hot cache') } : [];
    }),
  );
}

/**
 * Returns the pages that mention the alert, the device or the signature's words. The page types alternate, in the order
 * in which a fault is looked up.
 */
export function relatedPages(vault: Vault, { alert, device, words }: Clues): Match[] {
  return ['known-issue', 'incident', 'runbook', 'entity', 'concept']
    .flatMap((type) =>
      vault.pages
        .filter((page) => isOfType(page, type))
        .flatMap((page) => {
          const { names, outline, text } = searchableOf(page);
          const isBackground = type === 'entity' || type === 'concept';
          const named = [alert, device].filter((word) => mentions(isBackground ? names : text, word));
          const shared = [...new Set(words.map(fold))].filter((word) =>
            mentions(isBackground ? names : `${names}${outline}`, word),
          );
          const score = 2 * named.length + shared.length;
          return score > 0 ? { page, start: 0, reason: `it mentions ${[...named, ...shared].join(', ')}`, score } : [];
        })
        .sort((a, b) => b.score - a.score)
        .map((match, rank) => ({ ...match, rank })),
    )
    .sort((a, b) => a.rank - b.rank);
}
