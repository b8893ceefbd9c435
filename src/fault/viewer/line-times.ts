import { type ParsedHeader, parseHeader, readingsOf } from '../../ia/matching/headers.ts';
import { parseJsonLine } from '../../ia/matching/json-lines.ts';

export type Stamp = Omit<NonNullable<ParsedHeader['stamp']>, 'text'>;

const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';
const CLOCK = String.raw`(?<hour>\d\d?)[:-]?(?<minute>\d\d?)[:-]?(?<second>\d\d?)(?<fraction>\.\d+)?`;
/** These are the stamps of programs that are not network devices, which `parseHeader` does not read. */
const OTHER_FORMS = [
  // Apache's error log.
  String.raw`^\[\w{3} (?<month>\w{3}) +(?<day>\d+) ${CLOCK} (?<year>\d{4})\]`,
  // The access log of a web server.
  String.raw`^[^[]{0,80}\[(?<day>\d\d)/(?<month>\w{3})/(?<year>\d{4}):${CLOCK} (?<zone>[-+]\d{4})\]`,
  // Kubernetes and Android.
  String.raw`^[IWEF[]?(?<month>[01]\d)[-.]?(?<day>[0-3]\d) ${CLOCK}`,
  // Spark and Hadoop.
  String.raw`^(?<year>\d\d(?:\d\d)?)/?(?<month>[01]\d)/?(?<day>[0-3]\d)[- ]${CLOCK}`,
  // A session's log that another agent has written.
  String.raw`^ *## (?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)T${CLOCK}(?<zone>Z)`,
].map((source) => new RegExp(source));
const EPOCH = /^(?:\S+ )?(?:msg=audit\(|\[)?(1\d{9})(?:\.?(\d{3})\d*|\.\d\d?)?(?!\d)/;

function stampOfParts(parts: Record<string, string | undefined>): Stamp {
  const { year, month = '', day, hour, minute, second, fraction = 0, zone } = parts;
  const zoneNumber = Number(zone?.replace('Z', '0'));
  return {
    year: year ? Number(year.padStart(4, '20')) : undefined,
    month: /\d/.test(month) ? Number(month) - 1 : MONTHS.indexOf(month.toLowerCase()) / 3,
    day: Number(day),
    clockMs: 1000 * (3600 * Number(hour) + 60 * Number(minute) + Number(second) + Number(fraction)),
    offsetMinutes: zone ? 60 * Math.trunc(zoneNumber / 100) + (zoneNumber % 100) : undefined,
  };
}

export function stampOfLine(line: string): Stamp | undefined {
  const text = parseJsonLine(line)?.time ?? line;
  for (const form of OTHER_FORMS) {
    const parts = form.exec(text)?.groups;
    if (parts) return stampOfParts(parts);
  }
  const { stamp } = parseHeader(text);
  // An uptime is no time of day.
  if (stamp?.month !== undefined) return text.includes(`${stamp.text} UTC`) ? { ...stamp, offsetMinutes: 0 } : stamp;
  const [, seconds, thousandths = 0] = EPOCH.exec(text) ?? [];
  const clockMs = 1000 * Number(seconds) + Number(thousandths);
  return seconds ? { year: 1970, month: 0, day: 1, clockMs, offsetMinutes: 0 } : undefined;
}

function timeIn(year: number, { month = 0, day = 1, clockMs, offsetMinutes }: Stamp): number {
  return offsetMinutes === undefined
    ? new Date(year, month, day, 0, 0, 0, clockMs).getTime()
    : Date.UTC(year, month, day) + clockMs - offsetMinutes * 60_000;
}

/**
 * Returns the time of a stamp. One with no zone is local time. One that has no year, or does not show which number is the
 * month, is the latest that is not after `horizon`.
 */
export function timeOfStamp(stamp: Stamp, horizon: number): number {
  const { year } = stamp;
  const lastYear = new Date(horizon).getFullYear();
  const times =
    year === undefined
      ? [timeIn(lastYear - 1, stamp), timeIn(lastYear, stamp)]
      : readingsOf(stamp).map((reading) => timeIn(year, reading));
  return Math.max(Math.min(...times), ...times.filter((time) => time <= horizon));
}
