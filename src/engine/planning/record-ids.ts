import { groupBy } from '../../base/groups.ts';
import { sha256 } from '../../base/hash.ts';
import { collapseSpace } from '../../base/text.ts';

// Two branches can each take the same next id, so an id alone does not say which escalation or decision is meant.

export const plainWords = (text: string): string => collapseSpace(text).toLowerCase();

/** Returns an id that names one record even where others have the same id, as in `E-001-3fa2`. A rebase does not change it. */
export const qualifiedId = (id: string, text: string): string => `${id}-${sha256(plainWords(text)).slice(0, 4)}`;

/** Returns whether a person who typed this means the id. The letter and the leading zeros may be left out. */
export function meansId(typed: string, id: string, letter: 'D' | 'E'): boolean {
  const lead = new RegExp(String.raw`^(${letter}-?)?0*(?=\d+$)`);
  const digits = (text: string): string => text.trim().toUpperCase().replace(lead, '');
  return digits(typed) === digits(id);
}

/** Returns a function that names a record by its id, or by `qualified` if another record has the same key. */
export function namesAmong<Logged extends { id: string }>(
  all: Logged[],
  keyOf: (record: Logged) => string,
  qualified: (record: Logged) => string,
): (record: Logged) => string {
  const byKey = groupBy(all, keyOf);
  return (record) => (record.id && byKey.get(keyOf(record))?.length !== 1 ? qualified(record) : record.id);
}
