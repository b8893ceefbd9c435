// Finds the time stamp and the device at the start of a log line, in the forms that devices and syslog servers write.

import { MONTHS } from '../../base/times.ts';

export interface ParsedHeader {
  stamp?: {
    text: string;
    year?: number;
    /** Months count from 0. A stamp with no month is the device's uptime. */
    month?: number;
    day?: number;
    clockMs: number;
    /** This is set only if the stamp gives its offset from UTC. */
    offsetMinutes?: number;
    /** A date in figures with the year last says which comes first. `03/04/2026` does not, and is given month first. */
    order?: 'day-first' | 'month-first' | 'unknown';
  };
  device: string | undefined;
  /** The message starts at this offset. */
  end: number;
}

export type Stamp = NonNullable<ParsedHeader['stamp']>;

const HEADER_LENGTH = 160;
const MAX_WORDS_BETWEEN_STAMPS = 3;
/** Huawei adds a sequence number to the fraction. */
const CLOCK = String.raw`(\d\d?):(\d\d):(\d\d)(?:[.,](\d+)(?:\.\d+)?)?`;
/** RFC 5424, FRR, Huawei and Fortinet have a numeric date. */
const NUMERIC_DATE = String.raw`(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]|[ ,]time=)`;
/** RFC 3164, Cisco and Opengear name the month, and may leave out the year. */
const NAMED_DATE = String.raw`(?:(\d{4})[ -])?(${MONTHS.join('|')})[ -] *(\d\d?)(?: (\d{4}))? +`;
const STAMP = new RegExp(String.raw`\b(?:${NUMERIC_DATE}|${NAMED_DATE})${CLOCK}(Z|([-+])(\d\d):?(\d\d))?`, 'i');
/** These are the groups of `STAMP`. Named groups would take longer to collect than the match itself. */
const GROUP = {
  numericYear: 1,
  numericMonth: 2,
  numericDay: 3,
  leadingYear: 4,
  monthName: 5,
  dayAfterName: 6,
  trailingYear: 7,
  hours: 8,
  minutes: 9,
  seconds: 10,
  fraction: 11,
  offset: 12,
  offsetSign: 13,
  offsetHours: 14,
  offsetMinutes: 15,
} as const;
/** Exports and syslog servers for Windows start a line with a date as their country writes it, with the year last. */
const YEAR_LAST = new RegExp(
  String.raw`^(\d\d?)([-/. ])(\d\d?|${MONTHS.join('|')})\2(\d{4}),?[ \t]+${CLOCK}(?: ([ap]m)\b)?`,
  'i',
);
/** Cisco's default stamp is the uptime, such as `00:00:41` or `10w2d`. */
const UPTIME = /(?<=^|[ >])(\d\d:\d\d:\d\d|(?:\d+[ywdh]){2}): %/;
const UPTIME_UNITS_MS: Record<string, number> = { y: 31_536_000_000, w: 604_800_000, d: 86_400_000, h: 3_600_000 };

const ZONES = [
  'UTC|GMT|[CEW]ES?T|MES?[TZ]|[ECMP][SD]T',
  'A[CEW][SD]T|A[SD]T|AK[SD]T|ART|BRS?T|BST|[CEW]AT|CLS?T|COT|GST|HKT|H[SD]T|ICT|I[SD]T|JST|KST|MS[KD]|MYT|N[SD]T|NZ[SD]T',
  'ChST|PHT|PKT|SAST|SGT|TRT|WIB|WITA?',
];
const OFFSET = String.raw`(?:(?:UTC|GMT)[-+]\d\d?|[-+](?:0\d|1[0-4]))(?::?\d\d)?`;
const YEAR = String.raw` (?:19|20)\d\d(?= )`;
/**
 * Matches a time zone. A host may have the name of a rarer zone, so that counts only before a host or a message. Cisco
 * allows any name for a zone, and IOS XR puts a space between it and the colon.
 */
const ZONE = String.raw` (?:(?:${ZONES[0]}|${OFFSET})(?= )|(?:${ZONES.slice(1).join('|')})(?= [\w.-]+ )|[A-Z]{2,5}(?= :))`;
/** Neither a zone nor a year, on either side of the zone, is the host. */
const AFTER_CLOCK = new RegExp(`(?:${YEAR})?(?:${ZONE})?(?:${YEAR})?`, 'y');
/** A relay writes the host after the stamp. A word that ends in a colon is a program or a time zone. */
const HOST_AFTER = / +(\w[\w.:-]*\w|\w)(?:[ \t]|$)/y;
/** In columns that tabs separate, a priority such as `Local7.Notice` may come before the host. */
const HOST_COLUMN = /\t(\w+\.(?:emerg|alert|crit|err|warn|notice|info|debug)[a-z]*\t)?(\w[\w.:-]*\w|\w)\s/iy;
/** Outside syslog's own forms, a word after the stamp is more often a level, a thread or a process id than a host. */
const LIKE_HOST = /^(?!local\d\.)(?:[a-z][\w.-]*[\d-][\w.-]*|[a-z][\w-]*(?:\.[\w-]+){2,}|\d+(?:\.\d+){3})$/i;
/** A Cisco device writes its own name before the stamp, among sequence numbers and a node such as `RP/0/RP0/CPU0`. */
const HOST_BEFORE = /^(?!(?:mon|tue|wed|thu|fri|sat|sun)$)(?:[a-z][\w.-]*|\d+(?:\.\d+){3})$/i;
const WITHOUT_STAMP = /^<\d+>1 - ([^\s-]\S*)/;
const FORTINET_HOST = /\bdevname="?([\w.-]+)/;

const hostsBefore = (text: string): string[] => text.split(/[\s:>]/).filter((word) => HOST_BEFORE.test(word));

function stampOf(found: RegExpExecArray): Stamp {
  const year = found[GROUP.numericYear] ?? found[GROUP.leadingYear] ?? found[GROUP.trailingYear];
  const monthName = found[GROUP.monthName];
  const seconds = 3600 * Number(found[GROUP.hours]) + 60 * Number(found[GROUP.minutes]) + Number(found[GROUP.seconds]);
  const fraction = found[GROUP.fraction] ?? '';
  const offsetMinutes = 60 * Number(found[GROUP.offsetHours] ?? 0) + Number(found[GROUP.offsetMinutes] ?? 0);
  const offsetSign = found[GROUP.offsetSign] === '-' ? -1 : 1;
  return {
    text: monthName ? found[0] : found[0].replace(/[ ,]time=/, ' '),
    year: year === undefined ? undefined : Number(year),
    month: monthName ? MONTHS.indexOf(monthName.toLowerCase()) : Number(found[GROUP.numericMonth]) - 1,
    day: Number(found[GROUP.numericDay] ?? found[GROUP.dayAfterName]),
    clockMs: 1000 * seconds + Number(fraction.length === 3 ? fraction : fraction.padEnd(3, '0').slice(0, 3)),
    offsetMinutes: found[GROUP.offset] === undefined ? undefined : offsetSign * offsetMinutes,
  };
}

function yearLastStamp(start: string): Stamp | undefined {
  const found = YEAR_LAST.exec(start);
  if (!found) return undefined;
  const [text, first, separator, second = '', year, hours, minutes, seconds, fraction = '', half] = found;
  const named = MONTHS.indexOf(second.toLowerCase()) + 1;
  const isDayFirst = named > 0 || separator === '.' || Number(first) > 12;
  const month = isDayFirst ? named || Number(second) : Number(first);
  const day = Number(isDayFirst ? first : second);
  if (!(month >= 1 && month <= 12)) return undefined;
  const orderIfMonthFirst = day > 12 ? 'month-first' : 'unknown';
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return {
    text,
    year: Number(year),
    month: month - 1,
    day,
    clockMs:
      1000 * (3600 * hour + 60 * Number(minutes) + Number(seconds)) + Number(fraction.padEnd(3, '0').slice(0, 3)),
    order: isDayFirst ? 'day-first' : orderIfMonthFirst,
  };
}

/** Returns each date that a stamp may stand for. */
export function readingsOf<Dated extends Omit<Stamp, 'text'>>(stamp: Dated): Dated[] {
  const { month = 0, day = 1, order } = stamp;
  return order === 'unknown' ? [stamp, { ...stamp, month: day - 1, day: month + 1 }] : [stamp];
}

function headerWithoutDate(start: string): ParsedHeader {
  const found = UPTIME.exec(start);
  const text = found?.[1];
  if (!text) return { device: WITHOUT_STAMP.exec(start)?.[1], end: 0 };
  const clockMs = text.includes(':')
    ? 1000 * text.split(':').reduce((sum, part) => 60 * sum + Number(part), 0)
    : [...text.matchAll(/(\d+)(\w)/g)].reduce(
        (sum, [, count, unit = '']) => sum + Number(count) * (UPTIME_UNITS_MS[unit] ?? 0),
        0,
      );
  return {
    stamp: { text, clockMs },
    device: hostsBefore(start.slice(0, found.index)).at(-1),
    end: found.index + text.length + 1,
  };
}

/** Reads the host that follows a stamp. If there is none, it may be in the text `before` the stamp. */
function headerAround(line: string, stamp: Stamp, before: string, stampEnd: number): ParsedHeader {
  AFTER_CLOCK.lastIndex = stampEnd;
  const end = AFTER_CLOCK.test(line) ? AFTER_CLOCK.lastIndex : stampEnd;
  const pattern = line[end] === '\t' ? HOST_COLUMN : HOST_AFTER;
  pattern.lastIndex = end;
  const found = pattern.exec(line);
  const host = found?.[found.length - 1];
  const isSyslog = pattern === HOST_COLUMN ? found?.[1] !== undefined : !stamp.order;
  return host && (isSyslog || LIKE_HOST.test(host))
    ? { stamp, device: host, end: pattern.lastIndex }
    : { stamp, device: hostsBefore(before).at(-1), end };
}

export function parseHeader(line: string): ParsedHeader {
  const start = line.slice(0, HEADER_LENGTH);
  const found = STAMP.exec(start);
  const before = found ? line.slice(0, found.index) : '';
  // A date after the mnemonic is part of the message.
  const hasStamp = found && !before.includes('%');
  const yearLast = found?.index === 0 ? undefined : yearLastStamp(start);
  const outer = yearLast && headerAround(line, yearLast, '', yearLast.text.length);
  // A collector's stamp that names no host gives way to the device's own, but not to a date after several words.
  const isOwnStampNext = (end: number): boolean =>
    before.slice(end).trim().split(/\s+/).length <= MAX_WORDS_BETWEEN_STAMPS;
  if (outer && (outer.device || !hasStamp || !isOwnStampNext(outer.end))) return outer;
  if (!hasStamp) return headerWithoutDate(start);
  const stamp = stampOf(found);
  const stampEnd = found.index + found[0].length;
  if (before.endsWith('date=')) return { stamp, device: FORTINET_HOST.exec(start)?.[1], end: stampEnd };
  // Opengear writes its host, and then a port or a program, before a date such as `2018-Nov- 9`.
  if (found[GROUP.leadingYear] && found[0][4] === '-') return { stamp, device: hostsBefore(before)[0], end: stampEnd };
  return headerAround(line, stamp, before, stampEnd);
}
