import type { Repo } from '../base/git/repo.ts';
import { host } from '../base/host.ts';
import type { InboxItem } from '../base/inbox-item.ts';
import { exact } from '../base/safe-text.ts';
import { plural, shellQuote } from '../base/text.ts';
import { runnerAdvice } from './state/answers.ts';
import { Book } from './state/book.ts';
import { briefingOf, repeatsText } from './state/briefing.ts';
import { hasRunner, outcomeOf, type Session, type State, stateOf } from './state/session.ts';
import { Store } from './state/store.ts';

/** In a storm, the rest share one line. */
const OWN_LINES = 20;

export interface FaultsReading {
  book: Book;
  /** Those under way or waiting to be acknowledged, the most pressing first. */
  current: Session[];
  /** The ids of all that have a log, the newest first. */
  logged: string[];
  /** The device of each request that waits, by a key of the request's own. */
  requests: Map<string, string>;
  needingPerson: number;
  items: InboxItem[];
  /** What the clock and the runners' lives decided. */
  states: string;
}

function itemOf(session: Session, state: State, now: number): InboxItem {
  const { id, device, alertId, history } = session;
  const briefing = briefingOf(session, now);
  const isOpen = state === 'waiting' || state === 'interrupted';
  const details = [
    ...(briefing
      ? [briefing.heading, ...briefing.commands.map((command) => `  ${exact(command)}`)]
      : [outcomeOf(session, now)]),
    repeatsText(session),
    history && isOpen ? runnerAdvice(session) : '',
  ];
  return {
    system: 'faults',
    title: `${device}: ${history?.opening.repair?.faultName ?? alertId} ${state === 'waiting' ? 'waits for approval' : state === 'interrupted' ? 'was interrupted' : state}`,
    urgency: isOpen ? 'high' : 'normal',
    command: `tend fault show ${shellQuote(id)}`,
    details: details.filter(Boolean),
    destination: { to: 'faults', place: id },
  };
}

/** Gives `previous` itself if nothing has changed. */
export function readFaults(repo: Repo, previous?: FaultsReading): FaultsReading {
  const book = previous?.book ?? new Book(new Store(repo));
  const now = host().now();
  const [current, logged] = [book.current(now), book.logged()];
  const stated = current.map((session) => ({ session, state: stateOf(session, now) }));
  const states = stated.map(({ session, state }) => `${state} ${hasRunner(session)}`).join();
  if (
    previous?.states === states &&
    previous.logged === logged &&
    current.every((session, at) => session === previous.current[at])
  )
    return previous;

  const needing = stated.filter(({ state }) => state !== 'running');
  const rest = needing.slice(OWN_LINES);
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
    book,
    current,
    logged,
    states,
    needingPerson: needing.length,
    requests: new Map(waiting.map(({ id, device, history }) => [history?.pending?.approval.id ?? id, device])),
    items: [
      ...needing.slice(0, OWN_LINES).map(({ session, state }) => itemOf(session, state, now)),
      ...(rest.length > 0 ? [more] : []),
    ],
  };
}
