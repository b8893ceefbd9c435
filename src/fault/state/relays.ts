import { hostname } from 'node:os';
import { namesIn } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { isRunning, type Process } from '../../base/processes.ts';
import { withoutFullStop } from '../../base/text.ts';
import { ago, DAY_MS } from '../../base/times.ts';
import type { SessionStore } from './store.ts';

const RECENT_MS = DAY_MS;

/** A refusal stands for everything that a relay turned away lately for one reason. */
export interface Refusal {
  reason: string;
  count: number;
  at: number;
}

/** A relay keeps this in a file for as long as it runs. The first release wrote only the process and the URL. */
export interface RelayStatus extends Process {
  url: string;
  /** Each item describes one thing that it listens to. */
  listens?: string[];
  /** Other machines can reach its HTTP port. */
  isPublic?: boolean;
  /** The latest comes first. */
  refusals?: Refusal[];
}

export function runningRelays(store: SessionStore): RelayStatus[] {
  return namesIn(store.path('relays'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => store.read<RelayStatus>(store.path('relays', name)) ?? [])
    .filter(isRunning);
}

/** Returns the address of a running relay that serves this repository, if there is one. */
export const runningRelay = (store: SessionStore): string | undefined => runningRelays(store).at(-1)?.url;

/** Returns what tells this clone's relay from those of other sites, which may share its Webex bot. */
export const relayIdOf = (store: SessionStore): string => sha256(`${hostname()} ${store.path()}`).slice(0, 12);

export const recentRefusals = ({ refusals = [] }: RelayStatus, now: number): Refusal[] =>
  refusals.filter(({ at }) => now - at < RECENT_MS);

export const describeRefusal = ({ reason, count, at }: Refusal, now: number): string =>
  `${withoutFullStop(reason)} (${count > 1 ? `${count} times, last ` : ''}${ago(at, now)})`;
