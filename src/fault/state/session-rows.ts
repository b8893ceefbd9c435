import type { Cache } from '../../base/cache.ts';
import { namesIn, stampOf } from '../../base/files.ts';
import { groupBy } from '../../base/groups.ts';
import { LOGS } from '../places.ts';
import { JOURNAL } from './journal.ts';
import { notesFileOf } from './notes.ts';
import { REPEATS_FILE } from './repeats.ts';
import { isOver, readSession, type SessionFacts, sessionFacts } from './session.ts';
import type { SessionIndex } from './session-index.ts';

/** An id starts with its year and month, and the sessions of one month are cached together. */
const MONTH_LENGTH = 7;

/** Returns the facts of these sessions. Those of a long history come from the cache, without their journals being read. */
export async function factsOfSessions(
  index: SessionIndex,
  ids: string[],
  now: number,
  cache: Cache,
): Promise<SessionFacts[]> {
  const { store } = index;
  const namesOf = (folder: string): Set<string> => new Set(namesIn(store.path(folder)));
  const [journals, acknowledged, notes] = [namesOf('sessions'), namesOf('acknowledged'), namesOf('notes')];
  const sessions = store.path('sessions');
  const stampOfSession = (id: string): string => {
    const files = journals.has(id)
      ? [`${sessions}/${id}/${JOURNAL}`, `${sessions}/${id}/${REPEATS_FILE}`]
      : [`${store.root}/${LOGS}/${id}.md`];
    if (notes.has(`${id}.jsonl`)) files.push(notesFileOf(store, id));
    return `${id} ${stampOf(files)} ${acknowledged.has(`${id}.json`)}`;
  };
  const isSettled = ({ id, state, has_runner }: SessionFacts): boolean =>
    !journals.has(id) || (isOver(state) && !has_runner);

  const current = new Map(index.current(now).map((session) => [session.id, session]));
  const facts = ids.flatMap((id) => current.get(id) ?? []).map((session) => sessionFacts(session, now));
  const months = groupBy(
    ids.filter((id) => !current.has(id)),
    (id) => id.slice(0, MONTH_LENGTH),
  );
  for (const [month, own] of months) {
    const read = (): SessionFacts[] =>
      own.flatMap((id) => {
        const session = readSession(store, id);
        // A string that is cut from a journal keeps the whole journal in memory, and a copy does not.
        return session ? structuredClone(sessionFacts(session, now)) : [];
      });
    const inputs = { paths: [], key: own.map(stampOfSession).join() };
    for (const each of await cache.get(month, inputs, read, (all) => all.every(isSettled))) facts.push(each);
  }
  return facts;
}
