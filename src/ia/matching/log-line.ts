/** A header holds the time stamp and the device of a log line. */
export interface Header {
  /** The time is in milliseconds. A time stamp without a zone counts as UTC, since only differences matter. */
  time: number | undefined;
  /** This is the time stamp as it appears in the line. */
  stamp: string | undefined;
  device: string | undefined;
  /** The message starts at this offset. */
  end: number;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const DAY_MS = 86_400_000;
const MAX_STEP_BACK_MS = 31 * DAY_MS;
const HEADER_LENGTH = 160;
const CLOCK = String.raw`(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?`;
const NUMERIC_DATE = String.raw`(\d{4})[-/](\d\d)[-/](\d\d)[T ]`;
const NAMED_DATE = String.raw`(?:(\d{4}) )?(${MONTHS.join('|')}) +(\d\d?)(?: (\d{4}))? +`;
/** RFC 5424 and FRR have a numeric date. RFC 3164 and Cisco name the month, and may leave out the year. */
const STAMP = new RegExp(String.raw`\b(?:${NUMERIC_DATE}|${NAMED_DATE})${CLOCK}(?:Z|([-+])(\d\d):?(\d\d))?`, 'i');
/** Matches a time zone. Cisco allows any name for one, and IOS XR puts a space between it and the colon. */
const ZONE = / (?:(?:UTC|GMT|[CE]ES?T|[ECMP][SD]T)(?= )|[A-Z]{2,5}(?= :))/y;
/** A relay writes the host after the stamp. A word that ends in a colon is a program or a time zone. */
const HOST_AFTER = / +(\w[\w.:-]*\w|\w)(?: |$)/y;
/** A Cisco device writes its own name before the stamp, among sequence numbers and a node such as `RP/0/RP0/CPU0`. */
const HOST_BEFORE = /^(?!(?:mon|tue|wed|thu|fri|sat|sun)$)(?:[a-z][\w.-]*|\d+(?:\.\d+){3})$/i;
const WITHOUT_STAMP = /^<\d+>1 - ([^\s-]\S*)/;

function splitHeader(line: string): { found?: RegExpExecArray; device: string | undefined; end: number } {
  const found = STAMP.exec(line.slice(0, HEADER_LENGTH));
  const before = found ? line.slice(0, found.index) : '';
  // A date after the mnemonic is part of the message.
  if (!found || before.includes('%')) return { device: WITHOUT_STAMP.exec(line)?.[1], end: 0 };
  const stampEnd = found.index + found[0].length;
  ZONE.lastIndex = stampEnd;
  const end = ZONE.test(line) ? ZONE.lastIndex : stampEnd;
  HOST_AFTER.lastIndex = end;
  const after = HOST_AFTER.exec(line)?.[1];
  const device = after ?? before.split(/[\s:>]/).findLast((word) => HOST_BEFORE.test(word));
  return { found, device, end: after ? HOST_AFTER.lastIndex : end };
}

/** Returns the line without its time stamp and its host. */
export const messageOf = (line: string): string => line.slice(splitHeader(line).end).trim();

/** Reads the headers of one log, in order. */
export class HeaderReader {
  /** Counts the time stamps that were earlier than their device's previous one, minus those that were later. */
  backwardSteps = 0;
  private latest: { year: number; time?: number };
  private readonly latestOf = new Map<string | undefined, { year: number; time: number }>();

  constructor(now: Date) {
    this.latest = { year: now.getUTCFullYear() };
  }

  read(line: string): Header {
    const { found, device, end } = splitHeader(line);
    return { time: found && this.timeOf(found, device), stamp: found?.[0], device, end };
  }

  private timeOf(found: RegExpExecArray, device: string | undefined): number {
    const [
      ,
      year,
      month,
      day,
      yearBefore,
      monthName,
      namedDay,
      yearAfter,
      hour,
      minute,
      second,
      fraction = '',
      sign,
      zoneHours,
      zoneMinutes,
    ] = found;
    const offset = sign ? Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes)) : 0;
    const monthIndex = monthName ? MONTHS.indexOf(monthName.toLowerCase()) : Number(month) - 1;
    const inYear = (number: number): number =>
      Date.UTC(
        number,
        monthIndex,
        Number(day ?? namedDay),
        Number(hour),
        Number(minute) - offset,
        Number(second),
        Number(fraction.padEnd(3, '0').slice(0, 3)),
      );
    const written = year ?? yearBefore ?? yearAfter;
    // Logs run forward, so December runs into January. Each device has its own clock, which may be wrong.
    const own = this.latestOf.get(device);
    const { year: lastYear, time: last } = own ?? this.latest;
    const drift = last === undefined ? 0 : Math.ceil((last - MAX_STEP_BACK_MS - inYear(lastYear)) / DAY_MS / 365);
    const guessed = written ? Number(written) : lastYear + drift;
    const latest = { year: guessed, time: inYear(guessed) };
    if (own) this.backwardSteps += Math.sign(own.time - latest.time);
    this.latest = latest;
    this.latestOf.set(device, latest);
    return latest.time;
  }
}
