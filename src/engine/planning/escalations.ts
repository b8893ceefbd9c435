import type { Escalation, Origin } from './models.ts';
import { namesAmong, plainWords, qualifiedId } from './record-ids.ts';

type Logged = Escalation & Origin;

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
  return namesAmong(
    all,
    ({ milestone, id }) => `${milestone}\n${id}`,
    ({ id, description }) => qualifiedId(id, description),
  );
}
