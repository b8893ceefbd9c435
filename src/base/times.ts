export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
export const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
export const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** Formats a time as in `2026-07-01T08:15:41Z`. */
export const isoTime = (at: number): string => new Date(at).toISOString().replace(/\.\d+/, '');

/** Formats a time for a file name, as in `2026-07-01T08-15-41Z`. */
export const fileTime = (at: number): string => isoTime(at).replaceAll(':', '-');

export function ago(at: number, now: number): string {
  const seconds = Math.max(0, Math.floor((now - at) / 1000));
  const units: [number, string][] = [
    [86_400, 'd'],
    [3600, 'h'],
    [60, 'min'],
  ];
  const [size, unit] = units.find(([length]) => seconds >= 2 * length) ?? [1, 's'];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

/** Formats the remaining time in minutes and seconds, as in `27:41`. */
export function timeLeft(until: number, now: number): string {
  const seconds = Math.max(0, Math.ceil((until - now) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

const DURATION_PART =
  /(\d+(?:[.,]\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)(?![a-z])/g;

/** Returns the milliseconds of a duration such as `90m`, `2 hours` or `1h30m`, or undefined for any other text. */
export function parseDuration(typed: string): number | undefined {
  const text = typed.toLowerCase();
  const parts = [...text.matchAll(DURATION_PART)];
  if (parts.length === 0 || text.replace(DURATION_PART, '').trim() !== '') return undefined;
  return parts.reduce(
    (sum, [, count = '', unit = '']) =>
      sum + Number(count.replace(',', '.')) * 1000 * (UNIT_SECONDS[unit.charAt(0)] ?? 0),
    0,
  );
}

/** Formats a time in UTC as `08:15`, with its date if that is not the date of `now`. */
export function shortTime(at: number, now: number): string {
  const [day, time = ''] = isoTime(at).split('T');
  return isoTime(now).startsWith(day ?? '') ? time.slice(0, 5) : `${day} ${time.slice(0, 5)}`;
}
