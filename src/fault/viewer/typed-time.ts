import { TendError } from '../../base/errors.ts';
import { DAY_MS, parseDuration } from '../../base/times.ts';
import { type Stamp, stampOfLine, timeOfStamp } from './line-times.ts';
import type { OpenLog } from './open-log.ts';

const CLOCK = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/;
export const TIME_EXAMPLES = '08:15, Nov 2 08:15:40, 2026-11-02 08:15 or 90m';

/** Returns this time of day on the date of the stamp, or a day earlier if the log has not got that far. */
function onDayOf(near: Stamp, clockMs: number, log: OpenLog): number {
  const midnight = near.clockMs - (near.clockMs % DAY_MS);
  const time = timeOfStamp({ ...near, clockMs: midnight + clockMs }, log.horizon);
  const isPastEnd = log.offsetAt(time) >= log.file.end;
  return isPastEnd && log.offsetAt(time - DAY_MS) > log.offsetAt(-Number.MAX_VALUE) ? time - DAY_MS : time;
}

/** Reads a time as a person copies it from a log. What it leaves out is taken from `near`, which is one of the log's stamps. */
export function parseTypedTime(typed: string, log: OpenLog, near: Stamp, now: number): number {
  const text = typed.trim();
  const duration = parseDuration(text.replace(/^-| ago$/g, ''));
  if (duration !== undefined) return now - duration;
  const [, hour, minute, second = 0] = CLOCK.exec(text) ?? [];
  if (hour) return onDayOf(near, 1000 * (3600 * Number(hour) + 60 * Number(minute) + Number(second)), log);
  const whole = text.includes(':') ? text.replace(/(?<=[T ]\d\d?:\d\d)(?![:\d])/i, ':00') : `${text} 00:00:00`;
  const stamp = stampOfLine(text) ?? stampOfLine(whole);
  if (!stamp) throw new TendError(`"${typed}" is not a time. Write it like ${TIME_EXAMPLES}.`);
  return timeOfStamp({ ...stamp, offsetMinutes: stamp.offsetMinutes ?? near.offsetMinutes }, log.horizon);
}
