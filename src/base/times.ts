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
