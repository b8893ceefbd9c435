import { basename, join } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { namesIn, stampOf } from '../../base/files.ts';
import { sameWord } from '../../base/text.ts';
import { LOGS, logFileOf } from '../places.ts';
import { JOURNAL } from './journal.ts';
import {
  acknowledgementOf,
  isOver,
  REPEATS_FILE,
  readSession,
  type Session,
  type State,
  stateOf,
  wantsAcknowledging,
} from './session.ts';
import type { Store } from './store.ts';

/** Another agent's logs have to be read to learn their state, so only its latest can ask for attention. */
const FOREIGN_LOGS = 100;
const FOREIGN_AGE_MS = 7 * 86_400_000;
const BY_NEED: State[] = ['waiting', 'interrupted', 'failed', 'escalated', 'expired', 'running'];
const KEPT = 2000;

/** All sessions. Only those that may need a person are read unasked, so that a long past costs nothing. */
export class Book {
  readonly store: Store;
  private readonly known = new Map<string, { stamp: string; session: Session | undefined }>();
  private listing = { stamp: '', logged: [] as string[], foreign: [] as string[] };

  constructor(store: Store) {
    this.store = store;
  }

  /** Read again only if one of its files has changed. */
  session(id: string): Session | undefined {
    const { store } = this;
    const own = ['.', JOURNAL, REPEATS_FILE].map((name) => store.ofSession(id, name));
    const files = [...own, join(store.root, logFileOf(id)), acknowledgementOf(store, id)];
    // A folder's time is too coarse to tell two quick changes apart.
    const stamp = stampOf(files) + namesIn(store.path('sessions', id)).join();
    const known = this.known.get(id);
    if (known?.stamp === stamp) return known.session;
    const session = readSession(store, id);
    if (this.known.size > KEPT) this.known.clear();
    this.known.set(id, { stamp, session });
    return session;
  }

  /** The ids of those that have a log, the newest first. */
  logged(): string[] {
    return this.list().logged;
  }

  /** Those under way or waiting to be acknowledged: the most pressing first, and among equals the newest. */
  current(now: number): Session[] {
    const foreign = this.list().foreign.flatMap((id) => this.session(id) ?? []);
    const ours = this.store.open().flatMap(({ id }) => this.session(id) ?? []);
    return [...ours, ...foreign.filter(({ lastWriteAt }) => now - lastWriteAt < FOREIGN_AGE_MS)]
      .map((session) => ({ session, state: stateOf(session, now) }))
      .filter(({ session, state }) => !session.isAcknowledged && (!isOver(state) || wantsAcknowledging(state)))
      .sort((a, b) => BY_NEED.indexOf(a.state) - BY_NEED.indexOf(b.state) || (a.session.id < b.session.id ? 1 : -1))
      .map(({ session }) => session);
  }

  ids(now: number): string[] {
    return [...new Set([...this.current(now).map(({ id }) => id), ...this.logged()])];
  }

  /** By its id, log or incident; by its device, if one of its current sessions is as `preferred`; or by a part of its id. */
  find(typed: string, now: number, preferred: 'open' | 'over' = 'open'): Session {
    const name = basename(typed.trim()).replace(/\.md$/, '');
    const is = (text: string): boolean => sameWord(text, name);
    const ids = this.ids(now);
    const read = (some: string[]): Session[] => some.flatMap((id) => this.session(id) ?? []);
    const current = this.current(now).filter(({ incidentId, device }) => is(incidentId) || is(device));
    const ways = [
      () => read(ids.filter(is)),
      () => current.filter((session) => isOver(stateOf(session, now)) === (preferred === 'over')),
      () => current,
      () => (name ? read(ids.filter((id) => id.toLowerCase().includes(name.toLowerCase())).slice(0, 4)) : []),
      () => read(ids).filter(({ incidentId }) => is(incidentId)),
    ];
    for (const way of ways) {
      const found = way();
      const some = found.slice(0, 3).map(({ id }) => id);
      if (found.length > 1) throw new TendError(`"${typed}" could be ${some.join(' or ')}. Give the whole id.`);
      if (found[0]) return found[0];
    }
    throw new TendError(`there is no session "${typed}". \`tend fault list\` shows what there is.`);
  }

  private list(): Book['listing'] {
    const [logs, journals] = [join(this.store.root, LOGS), this.store.path('sessions')];
    const stamp = stampOf([logs, journals]);
    if (stamp === this.listing.stamp) return this.listing;
    const logged = namesIn(logs)
      .filter((name) => /^\d{4}-?\d\d.*\.md$/.test(name))
      .map((name) => name.slice(0, -3))
      .sort()
      .reverse();
    const ours = new Set(namesIn(journals));
    this.listing = { stamp, logged, foreign: logged.filter((id) => !ours.has(id)).slice(0, FOREIGN_LOGS) };
    return this.listing;
  }
}
