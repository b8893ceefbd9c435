import { sha256 } from '../../base/hash.ts';
import { collapseSpace } from '../../base/text.ts';
import type { Escalation, Origin } from './models.ts';

// Two branches can each take the same next id, so an id alone does not say which escalation or decision is meant.

type Logged = Escalation & Origin;

const plainWords = (text: string): string => collapseSpace(text).toLowerCase();

/** Returns an id that names one record even where others have the same id, as in `E-001-3fa2`. A rebase does not change it. */
export const qualifiedId = (id: string, text: string): string => `${id}-${sha256(plainWords(text)).slice(0, 4)}`;

/** Returns whether a person who typed this means the id. The letter and the leading zeros may be left out. */
export function meansId(typed: string, id: string, letter: 'D' | 'E'): boolean {
  const lead = new RegExp(String.raw`^(${letter}-?)?0*(?=\d+$)`);
  const digits = (text: string): string => text.trim().toUpperCase().replace(lead, '');
  return digits(typed) === digits(id);
}

/** Returns the earlier escalation with the same id that this entry updates, or nothing if the entry raises another. */
function updatedBy(
  entry: Logged,
  earlier: Logged[],
  isAncestor: (older: string, newer: string) => boolean,
): Logged | undefined {
  const same = earlier.find(({ description }) => plainWords(description) === plainWords(entry.description));
  if (same || (entry.description && entry.resolution === 'pending'))
    return same ?? earlier.find(({ description }) => !description);
  if (earlier.length === 1 && !entry.description) return earlier[0];
  // An answer with other words, or with none, is about a question that its author could see.
  const isOfAnotherType = ({ type }: Logged): boolean =>
    Boolean(entry.description && entry.type && type && type !== entry.type);
  const seen = earlier.filter((other) => !isOfAnotherType(other) && isAncestor(other.commit, entry.commit));
  return seen.findLast(({ resolution }) => resolution === 'pending') ?? (entry.description ? undefined : seen.at(-1));
}

/** Takes the log's entries, oldest first, and returns each escalation in its latest state, newest first. */
export function latestEscalations(entries: Logged[], isAncestor: (older: string, newer: string) => boolean): Logged[] {
  const byId = new Map<string, Logged[]>();
  const current = new Set<Logged>();
  for (const entry of entries) {
    const key = `${entry.milestone}\n${entry.id || entry.description}`;
    const earlier = byId.get(key) ?? [];
    const updated = updatedBy(entry, earlier, isAncestor);
    const latest = {
      ...entry,
      type: entry.type || (updated?.type ?? ''),
      description: entry.description || (updated?.description ?? ''),
    };
    if (updated) current.delete(updated);
    current.add(latest);
    byId.set(key, [...earlier.filter((other) => other !== updated), latest]);
  }
  return [...current].reverse();
}

/** Returns the name by which a person addresses each escalation: its id, qualified if its milestone has that id twice. */
export function escalationNames(all: Logged[]): (escalation: Logged) => string {
  const counts = new Map<string, number>();
  const keyOf = ({ milestone, id }: Logged): string => `${milestone}\n${id}`;
  for (const escalation of all) counts.set(keyOf(escalation), (counts.get(keyOf(escalation)) ?? 0) + 1);
  return (escalation) =>
    escalation.id && counts.get(keyOf(escalation)) !== 1
      ? qualifiedId(escalation.id, escalation.description)
      : escalation.id;
}
