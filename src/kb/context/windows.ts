const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const DAY = 24 * 60;
const WEEK = 7 * DAY;
const TIME = String.raw`(\d{1,2})[:.](\d\d)(?: ?([ap]m))?(?: ?\(?(?:utc|gmt|z)\)?)?`;
const ZONE = /(?<![a-z])(utc|gmt|z)\b/i;
const WINDOW = new RegExp(
  String.raw`^(?:every )?([a-z]+)\.?,? ${TIME} ?(?:[-‐-―→]+|to|until) ?(?:([a-z]+)\.?,? )?${TIME}\.?$`,
);

/** Both values are in minutes. The start counts from Sunday 00:00 UTC. */
export interface WeeklyWindow {
  start: number;
  length: number;
}

function minuteOf(dayName = '', hours = '', minutes = '', half?: string): number {
  const day = DAYS.findIndex((name) => dayName.length >= 3 && `${name}s`.startsWith(dayName));
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  const time = hour * 60 + Number(minutes);
  return day < 0 || time > DAY || Number(minutes) > 59 ? Number.NaN : day * DAY + time;
}

/**
 * Parses a window such as `Saturday 22:00 UTC — Sunday 04:00 UTC` or `Wed 14:00-18:00 UTC`. For any other text, it
 * returns a string that says what is wrong.
 */
export function parseWindow(text: string, header = ''): WeeklyWindow | string {
  const [, day, hours, minutes, half, endDay, endHours, endMinutes, endHalf] = WINDOW.exec(text.toLowerCase()) ?? [];
  const start = minuteOf(day, hours, minutes, half);
  const period = endDay ? WEEK : DAY;
  const length = (minuteOf(endDay ?? day, endHours, endMinutes, endHalf) - start + period) % period;
  if (!length) return `"${text}" is not a weekly window in UTC, such as "Sat 22:00 — Sun 04:00 UTC"`;
  if (endHalf && !half && Number(hours) <= 12) return `"${text}" does not say whether it starts am or pm`;
  if (ZONE.test(text)) return { start, length };
  if (!ZONE.test(header)) return `"${text}" names no time zone. Add UTC`;
  // "UTC+2" in a header contains "UTC", but is another zone.
  return /[-+−–±] ?\d/.test(header)
    ? `"${text}" is under "${header}", which is not UTC. Give it in UTC`
    : { start, length };
}

/** Returns whether the time is in the window. The start is included and the end is not. */
export function isWithin({ start, length }: WeeklyWindow, time: Date): boolean {
  const minute = time.getUTCDay() * DAY + time.getUTCHours() * 60 + time.getUTCMinutes();
  return (minute - start + WEEK) % WEEK < length;
}
