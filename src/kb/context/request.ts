import { TendError } from '../../base/errors.ts';

const DATE = String.raw`(\d{4})[-/](\d\d)[-/](\d\d)`;
const TIME = String.raw`(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)`;
const ZONE = String.raw`(Z|UTC|[+-]\d\d:?\d\d)`;
const DATE_TIME = new RegExp(`^${DATE}(?:[T ]${TIME} ?${ZONE}?)?$`, 'i');

/** Normalizes an alert definition id: `ad2` and `2` both become `AD000002`. */
export function alertId(typed: string): string {
  const digits = /^(?:ad)?(\d{1,6})$/i.exec(typed.trim())?.[1];
  if (typed.trim() === '') throw new TendError('the alert id is empty.');
  return digits ? `AD${digits.padStart(6, '0')}` : typed.trim();
}

/** Parses a date with a time. A time without a zone is in UTC, like the change windows. */
export function parseDateTime(typed: string): Date {
  const [, year, month, day, time, zone = 'Z'] = DATE_TIME.exec(typed.trim()) ?? [];
  const moment = new Date(`${year}-${month}-${day}T${time}${zone.replace(/utc|z/i, 'Z')}`);
  if (!Number.isNaN(moment.getTime()) && new Date(`${year}-${month}-${day}`).getUTCDate() === Number(day))
    return moment;
  throw new TendError(`"${typed}" is not a date with a time. Write it as 2026-05-30T22:00Z.`);
}
