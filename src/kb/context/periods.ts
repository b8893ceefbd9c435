import { DAY_MS, MONTHS } from '../../base/times.ts';
import { isWithin, parseWindow, type WeeklyWindow } from './windows.ts';

const MONTH = String.raw`(?:${MONTHS.join('|')})[a-z]*\.?`;
const ORDINAL = String.raw`\d\d?(?:st|nd|rd|th)?(?![\d:])`;
const YEAR = String.raw`(?:,? \d{4})?`;
const DATE = new RegExp(
  String.raw`\b(\d{4}[-/]\d\d[-/]\d\d|${ORDINAL} ${MONTH}${YEAR}|${MONTH} ${ORDINAL}${YEAR})(?:,?[T ](\d\d?):(\d\d))?`,
  'gi',
);
const SLASHED = /\b(\d\d?)[/.](\d\d?)[/.](\d{4})\b/g;
const JOINED = new RegExp(String.raw`\b(\d\d?)([-/])(${MONTH})\2(20[2-9]\d|\d\d)(?![\d:])`, 'gi');
const MONTH_NAME = `(?:${MONTHS.join('|')}|january|february|march|april|june|july|august|sept|september|october|november|december)`;
const DAY = String.raw`(?:0?[1-9]|[12]\d|3[01])`;
const ROUGH_DATE = String.raw`(?:${DAY}/${DAY}(?:/\d\d)?(?![\w/]| of\b)|${DAY}\.${DAY}\.(?!\d)|${DAY}[-/]?${MONTH_NAME}(?![a-z])[-/\d:]*)`;
/** These give a period in a form that is not read, such as `12/20 to 1/3`, or "no changes in December". */
const ROUGH_PERIODS = [
  String.raw`(?<![\w./])${ROUGH_DATE} (?:[-‐-―]|to|until|till|through) ${ROUGH_DATE}`,
  String.raw`\b(?:no changes?|frozen|freeze)\b.{0,80}\b(?:in|during|throughout|from|until|of|on|between|starts) (?:${MONTH_NAME}\b|${ROUGH_DATE})`,
].map((source) => new RegExp(source, 'i'));
const DASH = ' ?(?:[-‐-―]|to) ?';
/** A zone other than UTC would move both ends by an unknown amount. */
const OTHER_ZONE = /\d:\d\d ?(?:[ap]m\b|\(?(?!utc|gmt|to\b|till\b)[a-z]{2,4}t\b|(?:utc|gmt) ?[-+]\d)/i;

interface Bound {
  year: number | undefined;
  month: number;
  day: number;
  /** These count from midnight. A bound without them covers its whole day. */
  minutes: number | undefined;
}

/** A period is a weekly window or a range of dates. A range with no year comes back every year. */
export type Period = WeeklyWindow | { from: Bound; to: Bound };

function boundOf([, date = '', hours, minutes]: RegExpExecArray): Bound {
  const month = MONTHS.findIndex((name) => date.toLowerCase().includes(name));
  const [first, second, third] = (date.match(/\d+/g) ?? []).map(Number);
  const time = hours === undefined ? undefined : Number(hours) * 60 + Number(minutes);
  return month < 0
    ? { year: first, month: (second ?? 0) - 1, day: third ?? 0, minutes: time }
    : { year: second, month, day: first ?? 0, minutes: time };
}

/** Rewrites `Dec 20-31`, `20-31 December`, `20-Dec-26`, `20th of December` and `20/12/2026` as whole dates. With slashes, one day must be over 12 to show the order. */
function withWholeDates(text: string): string {
  const slashed = [...text.matchAll(SLASHED)];
  const isDayFirst = slashed.some(([, first]) => Number(first) > 12);
  const isMonthFirst = slashed.some(([, , second]) => Number(second) > 12);
  const iso = (whole: string, first: string, second: string, year: string): string => {
    const parts = (isDayFirst ? [second, first] : [first, second]).map((part) => part.padStart(2, '0'));
    return isDayFirst === isMonthFirst ? whole : [year, ...parts].join('-');
  };
  return text
    .replace(SLASHED, iso)
    .replace(JOINED, (_whole, day, _separator, month, year: string) => `${day} ${month} ${year.padStart(4, '20')}`)
    .replace(new RegExp(`\\b(${ORDINAL}) of (${MONTH})`, 'gi'), '$1 $2')
    .replace(new RegExp(`\\b(${MONTH}) (${ORDINAL})${DASH}(${ORDINAL})(?! ${MONTH})`, 'i'), '$1 $2 to $1 $3')
    .replace(new RegExp(`(?<![\\w/:-]|${MONTH} )(${ORDINAL})${DASH}(${ORDINAL}) (${MONTH})`, 'i'), '$1 $3 to $2 $3');
}

/** Returns whether a text seems to give a date. */
export function hasDate(text: string): boolean {
  return (
    withWholeDates(text).search(DATE) >= 0 ||
    text.search(SLASHED) >= 0 ||
    ROUGH_PERIODS.some((pattern) => pattern.test(text))
  );
}

/** Parses a text such as `2026-12-20 to 2027-01-03`, `Dec 20 – Jan 3` or `Fri 18:00 — Mon 06:00 UTC`. */
export function parsePeriod(text: string): Period | undefined {
  const weekly = parseWindow(text);
  if (typeof weekly !== 'string') return weekly;
  const [from, to, third] = [...withWholeDates(text).matchAll(DATE)].map(boundOf);
  if (!from || third || OTHER_ZONE.test(text)) return undefined;
  // One date among other words may be only the start or the end, as in "from 20 December".
  return to ||
    text
      .replace(DATE, '')
      .replace(/\(.*\)/, '')
      .trim() === ''
    ? { from, to: to ?? { ...from, minutes: undefined } }
    : undefined;
}

export function isInPeriod(period: Period, at: number): boolean {
  if ('start' in period) return isWithin(period, new Date(at));
  const { from, to } = period;
  const wraps = Number(to.month * 32 + to.day < from.month * 32 + from.day);
  const thisYear = new Date(at).getUTCFullYear();
  const written = from.year ?? (to.year === undefined ? undefined : to.year - wraps);
  return (written === undefined ? [thisYear - 1, thisYear] : [written]).some((year) => {
    const start = Date.UTC(year, from.month, from.day, 0, from.minutes ?? 0);
    const end = Date.UTC(to.year ?? year + wraps, to.month, to.day, 0, to.minutes ?? 0);
    return at >= start && at < end + (to.minutes === undefined ? DAY_MS : 0);
  });
}
