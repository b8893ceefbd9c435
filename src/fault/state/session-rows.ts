import type { Cache } from '../../base/cache.ts';
import { namesIn, stampOf } from '../../base/files.ts';
import { groupBy } from '../../base/groups.ts';
import { LOGS } from '../places.ts';
import { JOURNAL } from './journal.ts';
import { notesFileOf } from './notes.ts';
import { latestChangers } from './own-lines.ts';
import { REPEATS_FILE } from './repeats.ts';
import { isOver, readSession, type Session, type SessionFacts, sessionFacts } from './session.ts';
import type { SessionIndex } from './session-index.ts';

/** An id starts with its year and month, and the sessions of one month are cached together. */
const MONTH_LENGTH = 7;

/** Returns the facts of these sessions. Those of a long history come from the cache, without their journals being read. */
export async function factsOfSessions(
  index: SessionIndex,
  { current, finished }: { current: Session[]; finished: string[] },
  now: number,
  cache: Cache,
): Promise<SessionFacts[]> {
  const { store } = index;
  const namesOf = (folder: string): Set<string> => new Set(namesIn(store.path(folder)));
  const journals = index.journalIds();
  const acknowledged = namesOf('acknowledged');
  const notes = namesOf('notes');
  const growing = new Set([...store.openSessions().map(({ id }) => id), ...latestChangers(store)]);
  const sessions = store.path('sessions');
  const stampOfSession = (id: string): string => {
    const files = journals.has(id) ? [] : [`${store.root}/${LOGS}/${id}.md`];
    // Nothing is added to the journal or the repeats of any other session.
    if (growing.has(id)) files.push(`${sessions}/${id}/${JOURNAL}`, `${sessions}/${id}/${REPEATS_FILE}`);
    if (notes.has(`${id}.jsonl`)) files.push(notesFileOf(store, id));
    return `${id} ${stampOf(files)} ${acknowledged.has(`${id}.json`)}`;
  };
  const isSettled = ({ id, state, has_runner }: SessionFacts): boolean =>
    !journals.has(id) || (isOver(state) && !has_runner);

  const facts = current.map((session) => sessionFacts(session, now));
  const months = groupBy(finished, (id) => id.slice(0, MONTH_LENGTH));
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
