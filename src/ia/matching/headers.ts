// Finds the time stamp and the device at the start of a log line, in the forms that devices and syslog servers write.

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
  };
  device: string | undefined;
  /** The message starts at this offset. */
  end: number;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const HEADER_LENGTH = 160;
/** Huawei adds a sequence number to the fraction. */
const CLOCK = String.raw`(\d\d?):(\d\d):(\d\d)(?:[.,](\d+)(?:\.\d+)?)?`;
/** RFC 5424, FRR, Huawei and Fortinet have a numeric date. */
const NUMERIC_DATE = String.raw`(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]|[ ,]time=)`;
/** RFC 3164, Cisco and Opengear name the month, and may leave out the year. */
const NAMED_DATE = String.raw`(?:(\d{4})[ -])?(${MONTHS.join('|')})[ -] *(\d\d?)(?: (\d{4}))? +`;
const STAMP = new RegExp(String.raw`\b(?:${NUMERIC_DATE}|${NAMED_DATE})${CLOCK}(Z|([-+])(\d\d):?(\d\d))?`, 'i');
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
const HOST_AFTER = / +(\w[\w.:-]*\w|\w)(?: |$)/y;
/** A Cisco device writes its own name before the stamp, among sequence numbers and a node such as `RP/0/RP0/CPU0`. */
const HOST_BEFORE = /^(?!(?:mon|tue|wed|thu|fri|sat|sun)$)(?:[a-z][\w.-]*|\d+(?:\.\d+){3})$/i;
const WITHOUT_STAMP = /^<\d+>1 - ([^\s-]\S*)/;
const FORTINET_HOST = /\bdevname="?([\w.-]+)/;

const hostsBefore = (text: string): string[] => text.split(/[\s:>]/).filter((word) => HOST_BEFORE.test(word));

/** The groups are read by their numbers, because destructuring them takes longer than the match itself. */
function stampOf(found: RegExpExecArray): NonNullable<ParsedHeader['stamp']> {
  const year = found[1] ?? found[4] ?? found[7];
  const monthName = found[5];
  const seconds = 3600 * Number(found[8]) + 60 * Number(found[9]) + Number(found[10]);
  const fraction = found[11] ?? '';
  const offsetMinutes = 60 * Number(found[14] ?? 0) + Number(found[15] ?? 0);
  return {
    text: monthName ? found[0] : found[0].replace(/[ ,]time=/, ' '),
    year: year === undefined ? undefined : Number(year),
    month: monthName ? MONTHS.indexOf(monthName.toLowerCase()) : Number(found[2]) - 1,
    day: Number(found[3] ?? found[6]),
    clockMs: 1000 * seconds + Number(fraction.length === 3 ? fraction : fraction.padEnd(3, '0').slice(0, 3)),
    offsetMinutes: found[12] === undefined ? undefined : (found[13] === '-' ? -1 : 1) * offsetMinutes,
  };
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

export function parseHeader(line: string): ParsedHeader {
  const start = line.slice(0, HEADER_LENGTH);
  const found = STAMP.exec(start);
  const before = found ? line.slice(0, found.index) : '';
  // A date after the mnemonic is part of the message.
  if (!found || before.includes('%')) return headerWithoutDate(start);
  const stamp = stampOf(found);
  const stampEnd = found.index + found[0].length;
  if (before.endsWith('date=')) return { stamp, device: FORTINET_HOST.exec(start)?.[1], end: stampEnd };
  // Opengear writes its host, and then a port or a program, before a date such as `2018-Nov- 9`.
  if (found[4] && found[0][4] === '-') return { stamp, device: hostsBefore(before)[0], end: stampEnd };
  AFTER_CLOCK.lastIndex = stampEnd;
  const end = AFTER_CLOCK.test(line) ? AFTER_CLOCK.lastIndex : stampEnd;
  HOST_AFTER.lastIndex = end;
  const after = HOST_AFTER.exec(line)?.[1];
  return { stamp, device: after ?? hostsBefore(before).at(-1), end: after ? HOST_AFTER.lastIndex : end };
}
