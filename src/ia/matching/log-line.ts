import { DAY_MS } from '../../base/times.ts';
import { parseHeader, readingsOf, type Stamp } from './headers.ts';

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

interface Clock {
  year: number;
  time?: number;
  /** The device has logged a 29 February in this year, although the year that was guessed has none. */
  leapYear?: number;
}

const MAX_STEP_BACK_MS = 31 * DAY_MS;
const MAX_DEVICES = 100_000;

let latestDay = { key: -1, start: 0 };

/** Nearly every line has the date of the one before, so that is remembered. */
function timeIn(year: number, { month = 0, day = 1, clockMs, offsetMinutes = 0 }: Stamp): number {
  const key = 10_000 * year + 100 * month + day;
  if (key !== latestDay.key) latestDay = { key, start: Date.UTC(year, month, day) };
  return latestDay.start + clockMs - offsetMinutes * 60_000;
}

function readingNearest(stamp: Stamp, time: number): Stamp {
  if (stamp.order !== 'unknown') return stamp;
  const distance = (reading: Stamp): number => Math.abs(timeIn(reading.year ?? 0, reading) - time);
  return readingsOf(stamp).reduce((best, reading) => (distance(reading) < distance(best) ? reading : best));
}

/** Returns the line without its time stamp and its host. */
export const messageOf = (line: string): string => line.slice(parseHeader(line).end).trim();

/** Returns the time of a stamp on its own. One with no year gets the year that puts it nearest to `now`, and an uptime has none. */
export function timeNear(stamp: Stamp, now: number): number | undefined {
  if (stamp.month === undefined) return undefined;
  if (stamp.year !== undefined) return timeIn(stamp.year, readingNearest(stamp, now));
  const year = new Date(now).getUTCFullYear();
  return timeIn(year - Math.round((timeIn(year, stamp) - now) / DAY_MS / 365), stamp);
}

/** Reads the headers of one log, in order. */
export class HeaderReader {
  /** Counts the time stamps that were earlier than their device's previous one, minus those that were later. */
  backwardSteps = 0;
  /** This is the first date that could be read either way round, if no earlier one had shown the log's order. */
  guessedDate: string | undefined;
  private isDayFirst: boolean | undefined;
  private latest: Clock;
  private readonly latestOf = new Map<string | undefined, Clock>();
  private readonly now: number;

  constructor(now: Date) {
    this.now = now.getTime();
    this.latest = { year: now.getUTCFullYear() };
  }

  read(line: string): Header {
    const { stamp, device, end } = parseHeader(line);
    const time = stamp && (stamp.month === undefined ? stamp.clockMs : this.timeOf(stamp, device));
    return { time, stamp: stamp?.text, device, end };
  }

  /** A log writes all its dates one way round. Until a date shows which, it is the way that puts the first nearest to now. */
  private inOrderOfLog(stamp: Stamp): Stamp {
    if (stamp.order !== 'unknown') this.isDayFirst = stamp.order === 'day-first';
    else if (this.isDayFirst === undefined && stamp.day !== (stamp.month ?? 0) + 1) {
      this.isDayFirst = readingNearest(stamp, this.now) !== stamp;
      this.guessedDate = stamp.text;
    }
    return readingsOf(stamp).at(this.isDayFirst ? -1 : 0) ?? stamp;
  }

  private timeOf(written: Stamp, device: string | undefined): number {
    // Logs run forward, so December runs into January. Each device has its own clock, which may be wrong.
    const own = this.latestOf.get(device);
    const { year: lastYear, time: last, leapYear: knownLeapYear } = own ?? this.latest;
    const stamp = written.order ? this.inOrderOfLog(written) : written;
    const drift =
      last === undefined ? 0 : Math.ceil((last - MAX_STEP_BACK_MS - timeIn(lastYear, stamp)) / DAY_MS / 365);
    const year = stamp.year ?? lastYear + drift;
    const { month = 0, day } = stamp;
    const isMissingDay = month === 1 && day === 29 && new Date(Date.UTC(year, 1, 29)).getUTCMonth() === 2;
    const leapYear = isMissingDay ? year : knownLeapYear;
    const isAfterLeapDay =
      stamp.year === undefined && leapYear !== undefined && (year > leapYear || (year === leapYear && month > 1));
    const time = timeIn(year, stamp) + (isAfterLeapDay ? DAY_MS : 0);
    if (own?.time !== undefined) this.backwardSteps += Math.sign(own.time - time);
    if (this.latestOf.size > MAX_DEVICES) this.latestOf.clear();
    this.latest = { year, time, leapYear };
    this.latestOf.set(device, this.latest);
    return time;
  }
}

export function guessedDateWarnings(guessedDate: string | undefined): string[] {
  return guessedDate
    ? [
        `"${guessedDate}" does not show which number is the month, so the dates of such lines are a guess and may be wrong.`,
      ]
    : [];
}
