import { basename, join } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { namesIn, stampFrom, stampOf, statOf } from '../../base/files.ts';
import { sameWord } from '../../base/text.ts';
import { DAY_MS } from '../../base/times.ts';
import { LOGS, logFileOf } from '../places.ts';
import { JOURNAL } from './journal.ts';
import { notesFileOf } from './notes.ts';
import { REPEATS_FILE } from './repeats.ts';
import {
  acknowledgementOf,
  isOver,
  needsAcknowledgement,
  readSession,
  type Session,
  type State,
  stateOf,
} from './session.ts';
import type { SessionStore } from './store.ts';

/** Another agent's logs must be parsed to learn their state, so only this many of the latest can reach the inbox. */
const FOREIGN_LOGS = 100;
const FOREIGN_AGE_MS = 7 * DAY_MS;
const BY_URGENCY: State[] = ['waiting', 'interrupted', 'failed', 'escalated', 'expired', 'running'];
const MAX_CACHED = 2000;
/** This many of the sessions that only a person can change are looked at each time, in turn. */
const LOOKED_AT_IN_TURN = 100;
/** A folder's time stamp is too coarse to show a change within this time of the last. */
const SETTLING_MS = 2000;
/** If very many sessions are open and all have ended, the list of them is kept for this long. */
const QUIET_MS = 30_000;

const isClosed = (session: Session, now: number): boolean =>
  session.history?.entryTypes.has('closed') ?? isOver(stateOf(session, now));

/** Returns whether a session is closed, waits for a person, or waits for its turn in the relay. */
const isAtRest = ({ history, decision, stop }: Session): boolean =>
  history !== undefined &&
  (history.entryTypes.has('closed') || !history.context || Boolean(history.pending && !decision && !stop));

/**
 * Lists and finds sessions. A session that cannot need a person is read only on request, so a long history is cheap.
 */
export class SessionIndex {
  readonly store: SessionStore;
  /** This session is looked at each time, since a person has it on the screen. */
  watched: string | undefined;
  private open = { stamp: '', ids: new Set<string>() };
  private turn = 0;
  private quiet: { stamp: string; until: number; sessions: Session[] } | undefined;
  private readonly cached = new Map<string, { stamp: string; session: Session | undefined }>();
  private listing = { stamp: '', logged: [] as string[], foreign: [] as string[], ours: new Set<string>() };

  constructor(store: SessionStore) {
    this.store = store;
  }

  /** Returns a session. It is cached, and read again only if one of its files has changed. */
  session(id: string): Session | undefined {
    const { store } = this;
    const own = ['.', JOURNAL, REPEATS_FILE].map((name) => store.sessionFile(id, name));
    const files = [...own, join(store.root, logFileOf(id)), acknowledgementOf(store, id), notesFileOf(store, id)];
    // The file names are included, because a folder's modification time is too coarse to show two quick changes.
    const stamp = stampOf(files) + namesIn(store.path('sessions', id)).join();
    const cached = this.cached.get(id);
    if (cached?.stamp === stamp) return cached.session;
    const session = readSession(store, id);
    if (this.cached.size > MAX_CACHED + this.open.ids.size)
      for (const each of this.cached.keys()) if (!this.open.ids.has(each)) this.cached.delete(each);
    this.cached.set(id, { stamp, session });
    return session;
  }

  hasJournal(id: string): boolean {
    return id === basename(id) && statOf(this.store.sessionFile(id, JOURNAL)) !== undefined;
  }

  /** Returns the ids of the sessions that have a log, newest first. */
  loggedIds(): string[] {
    return this.list().logged;
  }

  journalIds(): ReadonlySet<string> {
    return this.list().ours;
  }

  /** Returns the sessions that are under way or waiting to be acknowledged, sorted by urgency and then newest first. */
  current(now: number): Session[] {
    const { quiet, watched } = this;
    const stamp = [this.stampOfOpen(), this.list().stamp, stampOf([this.store.path('acknowledged')])].join();
    const isWatchedSame = (): boolean => !watched || this.cached.get(watched)?.session === this.session(watched);
    if (quiet?.stamp === stamp && now < quiet.until && isWatchedSame()) return quiet.sessions;
    const sessions = this.readCurrent(now);
    const isQuiet =
      sessions.length > LOOKED_AT_IN_TURN && this.open.stamp !== '' && sessions.every((each) => isClosed(each, now));
    this.quiet = isQuiet ? { stamp, until: now + QUIET_MS, sessions } : undefined;
    return sessions;
  }

  /** Nothing was under way at the last look, so no state can change with time. */
  get isQuiet(): boolean {
    return this.quiet !== undefined;
  }

  private readCurrent(now: number): Session[] {
    const foreign = this.list().foreign.flatMap((id) => this.session(id) ?? []);
    const ours = this.openSessions();
    return [...ours, ...foreign.filter(({ lastWriteAt }) => now - lastWriteAt < FOREIGN_AGE_MS)]
      .map((session) => ({ session, state: stateOf(session, now) }))
      .filter(({ session, state }) => !session.isAcknowledged && (!isOver(state) || needsAcknowledgement(state)))
      .sort(
        (a, b) => BY_URGENCY.indexOf(a.state) - BY_URGENCY.indexOf(b.state) || (a.session.id < b.session.id ? 1 : -1),
      )
      .map(({ session }) => session);
  }

  ids(now: number): string[] {
    return [...new Set([...this.current(now).map(({ id }) => id), ...this.loggedIds()])];
  }

  /**
   * Finds a session by its id, log file, incident id or device, or by a part of its id. A device matches only current
   * sessions, and `preferred` says whether an open or an ended one is chosen first. With `latest`, which is for reading,
   * a device that has no open session gives its newest one.
   */
  find(typed: string, now: number, preferred: 'open' | 'over' | 'latest' = 'open'): Session {
    const name = basename(typed.trim()).replace(/\.md$/, '');
    const is = (text: string): boolean => sameWord(text, name);
    const ids = this.ids(now);
    const read = (some: string[]): Session[] => some.flatMap((id) => this.session(id) ?? []);
    const current = this.current(now).filter(({ incidentId, device }) => is(incidentId) || is(device));
    const strategies = [
      () => read(ids.filter(is)),
      () => current.filter((session) => isOver(stateOf(session, now)) === (preferred === 'over')),
      () => (preferred === 'latest' && current.length !== 1 ? this.newestOf(name) : []),
      () => current,
      () => (name ? read(ids.filter((id) => id.toLowerCase().includes(name.toLowerCase())).slice(0, 4)) : []),
      () => read(ids).filter(({ incidentId }) => is(incidentId)),
    ];
    for (const strategy of strategies) {
      const found = strategy();
      const some = found.slice(0, 3).map(({ id }) => id);
      if (found.length > 1) throw new TendError(`"${typed}" could be ${some.join(' or ')}. Give the whole id.`);
      if (found[0]) return found[0];
    }
    throw new TendError(`there is no session "${typed}". Run \`tend fault list\` to see the sessions.`);
  }

  private newestOf(device: string): Session[] {
    for (const id of this.loggedIds()) {
      const session = id.toLowerCase().includes(device.toLowerCase()) ? this.session(id) : undefined;
      if (session && sameWord(session.device, device)) return [session];
    }
    return [];
  }

  private stampOfOpen(): string {
    const stats = statOf(this.store.path('open'));
    return Date.now() - (stats?.mtimeMs ?? 0) < SETTLING_MS ? '' : stampFrom(stats);
  }

  /** Returns the open sessions. Among thousands, one that is not being worked on may be out of date until its turn comes. */
  private openSessions(): Session[] {
    const stamp = this.stampOfOpen();
    if (!stamp || stamp !== this.open.stamp)
      this.open = { stamp, ids: new Set(this.store.openSessions().map(({ id }) => id)) };
    const ids = [...this.open.ids];
    const first = this.turn % Math.max(1, ids.length);
    this.turn = first + LOOKED_AT_IN_TURN;
    return ids.flatMap((id, at) => {
      const known = this.cached.get(id)?.session;
      const isItsTurn = (at - first + ids.length) % ids.length < LOOKED_AT_IN_TURN;
      return (known && isAtRest(known) && !isItsTurn && id !== this.watched ? known : this.session(id)) ?? [];
    });
  }

  private list(): SessionIndex['listing'] {
    const logs = join(this.store.root, LOGS);
    const journals = this.store.path('sessions');
    const stamp = stampOf([logs, journals]);
    if (stamp === this.listing.stamp) return this.listing;
    const logged = namesIn(logs)
      .filter((name) => /^\d{4}-?\d\d.*\.md$/.test(name))
      .map((name) => name.slice(0, -3))
      .sort()
      .reverse();
    const ours = new Set(namesIn(journals));
    this.listing = { stamp, logged, ours, foreign: logged.filter((id) => !ours.has(id)).slice(0, FOREIGN_LOGS) };
    return this.listing;
  }
}
