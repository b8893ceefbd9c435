import { readText } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { DAY_MS, fileTime } from '../../base/times.ts';
import type { Session } from './session.ts';
import type { SessionIndex } from './session-index.ts';
import type { SessionStore } from './store.ts';

const MAX_SESSIONS = 200;

/** Each device has a list of its sessions for each day, so that finding them does not depend on how many others there are. */
const listOf = (store: SessionStore, device: string, at: number): string =>
  store.path('days', fileTime(at).slice(0, 10), sha256(device.toLowerCase()).slice(0, 20));

export function noteSession(store: SessionStore, device: string, id: string, at: number): void {
  store.append(listOf(store, device, at), `${id}\n`);
}

/** Returns the device's other sessions of the last day, newest first. */
export function recentSessionsOf(
  index: SessionIndex,
  { id: own, device }: Pick<Session, 'id' | 'device'>,
  now: number,
): Session[] {
  const earliest = fileTime(now - DAY_MS);
  return [now - DAY_MS, now]
    .flatMap((at) => (readText(listOf(index.store, device, at)) ?? '').split('\n'))
    .filter((id) => id >= earliest && id !== own)
    .slice(-MAX_SESSIONS)
    .reverse()
    .flatMap((id) => index.session(id) ?? []);
}
