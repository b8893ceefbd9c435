import type { Repo } from '../base/git/repo.ts';
import { host } from '../base/host.ts';
import type { InboxItem } from '../base/inbox-item.ts';
import { isRunning } from '../base/processes.ts';
import { visibleCommand } from '../base/safe-text.ts';
import { plural, shellQuote } from '../base/text.ts';
import { runnerAdvice } from './state/answers.ts';
import { faultOf, repeatsText } from './state/briefing.ts';
import { activeHolds, type Hold } from './state/holds.ts';
import { type RelayStatus, runningRelays } from './state/relays.ts';
import { commandsSection } from './state/request-sections.ts';
import { outcomeOf, type Session, type State, stateOf } from './state/session.ts';
import { SessionIndex } from './state/session-index.ts';
import { SessionStore } from './state/store.ts';

/** At most this many sessions get an inbox item each. In an alert storm, the rest share one item. */
const MAX_ITEMS = 20;

export interface FaultsSnapshot {
  sessionIndex: SessionIndex;
  /** These sessions are under way or waiting to be acknowledged. The most urgent comes first. */
  current: Session[];
  /** These are the ids of all sessions that have a log, newest first. */
  logged: string[];
  /** Maps a key that is unique to each waiting request to that request's device. */
  requests: Map<string, string>;
  holds: Hold[];
  relays: RelayStatus[];
  needingPerson: number;
  items: InboxItem[];
  /** Encodes each session's state and whether its runner is alive, the holds and the relays. These can change while no file does. */
  states: string;
}

const STATE_PHRASES: Partial<Record<State, string>> = {
  waiting: 'waits for approval',
  interrupted: 'was interrupted',
};

function itemOf(store: SessionStore, session: Session, state: State, now: number): InboxItem {
  const { id, device, history } = session;
  const request = state === 'waiting' && commandsSection(session);
  const isOpen = state === 'waiting' || state === 'interrupted';
  const details = [
    ...(request
      ? [request.heading, ...request.commands.map((command) => `  ${visibleCommand(command)}`)]
      : [outcomeOf(session, now)]),
    repeatsText(session),
    history && isOpen ? runnerAdvice(store, session) : '',
  ];
  return {
    system: 'faults',
    title: `${device}: ${faultOf(session)} ${STATE_PHRASES[state] ?? state}`,
    urgency: isOpen ? 'high' : 'normal',
    command: `tend fault show ${shellQuote(id)}`,
    details: details.filter(Boolean),
    destination: { to: 'faults', place: id },
  };
}

/** Returns a snapshot of the sessions, or `previous` itself if nothing has changed. */
export function readFaults(repo: Repo, previous?: FaultsSnapshot): FaultsSnapshot {
  const index = previous?.sessionIndex ?? new SessionIndex(new SessionStore(repo));
  const now = host().now();
  const current = index.current(now);
  const logged = index.loggedIds();
  const holds = activeHolds(index.store, now);
  const relays = runningRelays(index.store);
  const live = index.isQuiet ? [] : current;
  const runners = [...new Map(live.map(({ holder }) => [holder?.pid, holder])).values()].map(isRunning);
  const states = JSON.stringify([live.map((session) => stateOf(session, now)[0]).join(''), runners, holds, relays]);
  if (
    previous?.states === states &&
    previous.logged === logged &&
    current.length === previous.current.length &&
    current.every((session, at) => session === previous.current[at])
  )
    return previous;

  const needing = current
    .map((session) => ({ session, state: stateOf(session, now) }))
    .filter(({ state }) => state !== 'running');
  const rest = needing.slice(MAX_ITEMS);
  const more: InboxItem = {
    system: 'faults',
    title: `${plural(rest.length, 'more session needs', 'more sessions need')} a person`,
    urgency: 'normal',
    command: 'tend fault list',
    details: rest.map(({ session, state }) => `${state}  ${session.id}`),
    destination: { to: 'faults', place: rest[0]?.session.id },
  };
  const waiting = needing.filter(({ state }) => state === 'waiting').map(({ session }) => session);
  return {
    sessionIndex: index,
    current,
    logged,
    states,
    holds,
    relays,
    needingPerson: needing.length,
    requests: new Map(waiting.map(({ id, device, history }) => [history?.pending?.approval.id ?? id, device])),
    items: [
      ...needing.slice(0, MAX_ITEMS).map(({ session, state }) => itemOf(index.store, session, state, now)),
      ...(rest.length > 0 ? [more] : []),
    ],
  };
}
