import { orUndefined } from '../../base/errors.ts';
import { UNIT_SECONDS } from '../../base/times.ts';
import { gapMarkers } from '../files/guide.ts';
import { parseLogic } from '../patterns/logic.ts';
import { namesIn } from '../workflow/conditions.ts';

// Parses the prose that follows a guide's labels. Each function returns no value if the prose is unclear.

const NUMBERS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const NUMBER = String.raw`\b(\d+(?:\.\d+)?|half an?|an?|${NUMBERS.join('|')})`;
const DURATION = new RegExp(
  String.raw`${NUMBER}(?:[ -]|(?<=\d))(s|m|h|d|(?:sec|second|min|minute|hr|hour|day)s?)\b`,
  'i',
);
const EVENT = /\b(?:event |E)(\d+)\b/gi;
const OPERATORS: [RegExp, string][] = [
  [/\b(?:but not|but no|without|unless)\b/gi, 'AND NOT'],
  [/\b(?:and then|followed by|then|together with)\b/gi, 'AND'],
];

function numberFrom(word = ''): number {
  return /^half/i.test(word) ? 0.5 : Number(word) || NUMBERS.indexOf(word.toLowerCase()) + 1 || 1;
}

export function secondsIn(text = ''): number | undefined {
  const [, number, unit] = (gapMarkers(text).length === 0 && DURATION.exec(text)) || [];
  return unit ? Math.round(numberFrom(number) * (UNIT_SECONDS[unit.charAt(0).toLowerCase()] ?? 1)) : undefined;
}

/** Returns the products or systems in a list, without remarks. A name must start with a capital or a digit. */
export function namesListedIn(text = ''): string[] {
  return text
    .replace(/\([^)]*\)|\[[^\]]*\]|[`*]|\s+series\b|\.$/gi, '')
    .split(/[,;]|(?:^| )- | (?:and|or) (?=[A-Z\d])/)
    .flatMap((item) => /^(?:(?:also|and|or) (?:[a-z]+ )*)?([A-Z\d].*)/.exec(item.trim())?.[1] ?? []);
}

/** Parses logic such as `Event 1 and Event 2` or `both events`. Returns undefined unless it uses exactly the `ids`. */
export function logicIn(text: string, ids: string[]): string | undefined {
  const plain = OPERATORS.reduce((edited, [words, operator]) => edited.replace(words, operator), text)
    .replace(EVENT, 'E$1')
    .replace(/\((?![^()]*\bE\d)[^()]*\)/g, '');
  if (!/\bE\d/.test(plain))
    return /\b(and|both|all)\b/i.test(plain) && !/\b(or|either|any)\b/i.test(plain) ? ids.join(' AND ') : undefined;
  const tokens = plain.toUpperCase().match(/\b(?:E\d+|AND|OR|NOT)\b|[()]/g) ?? [];
  const logic = tokens.join(' ').replace(/^(?:AND |OR )+|(?: AND| OR| NOT)+$|(?<=\() | (?=\))/g, '');
  const used = new Set(orUndefined(() => namesIn(parseLogic(logic))));
  return used.size === ids.length && ids.every((id) => used.has(id)) ? logic : undefined;
}

/** Parses an event's count and period from text such as `Event 1 three times in two minutes`. */
export function repeatsIn(text: string, id: string): { count: number; seconds: number | undefined } | undefined {
  const clause = text
    .replace(EVENT, 'E$1')
    .split(/\b(?=E\d)/)
    .find((part) => /^E\d+/.exec(part)?.[0] === id);
  const [, count, rest] = new RegExp(`${NUMBER}(?: or more)? times(.*)`, 'i').exec(clause ?? '') ?? [];
  return count ? { count: Math.ceil(numberFrom(count)), seconds: secondsIn(rest) } : undefined;
}
