import { TendError } from '../../base/errors.ts';

const MOMENT = /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/i;

/** `ad2` and `2` are `AD000002`. */
export function alertId(typed: string): string {
  const digits = /^(?:ad)?(\d{1,6})$/i.exec(typed.trim())?.[1];
  if (typed.trim() === '') throw new TendError('the alert id is empty.');
  return digits ? `AD${digits.padStart(6, '0')}` : typed.trim();
}

/** A time with no zone is in UTC, as the windows are. */
export function momentOf(typed: string): Date {
  const [, year, month, day, time, zone = 'Z'] = MOMENT.exec(typed.trim()) ?? [];
  const moment = new Date(`${year}-${month}-${day}T${time}${zone.replace(/utc|z/i, 'Z')}`);
  if (!Number.isNaN(moment.getTime()) && new Date(`${year}-${month}-${day}`).getUTCDate() === Number(day))
    return moment;
  throw new TendError(`"${typed}" is not a date with a time. Write it as 2026-05-30T22:00Z.`);
}
