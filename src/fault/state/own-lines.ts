import { namesIn, readText } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { escapeRegExp } from '../../base/text.ts';
import type { Alert } from '../alerts/alert.ts';
import type { History } from './history.ts';
import type { Session } from './session.ts';
import type { SessionIndex } from './session-index.ts';
import type { SessionStore } from './store.ts';

// A port bounce logs that the port went down, and a rollback brings its fault back. Neither may start another repair.

/** A line that a change causes arrives within this time. */
const ECHO_MS = 30_000;
/** A batch that has no recorded end after this long was cut off by a kill. */
const LONGEST_SEND_MS = 300_000;

const fileOf = (store: SessionStore, device: string): string =>
  store.path('changed', sha256(device.toLowerCase()).slice(0, 20));

export function noteChange(store: SessionStore, device: string, session: string): void {
  store.write(fileOf(store, device), session);
}

/** Returns the latest session to have changed each device. Its own lines count as its repeats, even after it has ended. */
export const latestChangers = (store: SessionStore): string[] =>
  namesIn(store.path('changed')).flatMap((name) => readText(store.path('changed', name)) ?? []);

/** Returns the lines whose effects could be logged at this time. */
function linesInFlight(
  { requests, rolledBackAt, verifiedAt, opening, end: ending }: History,
  at: number,
  isSameFault: boolean,
): string[] {
  const isRollingBack = rolledBackAt !== undefined && at <= rolledBackAt + ECHO_MS;
  // Once a repair has been verified, its fault's line means that the fault is back.
  const end = isSameFault && !opening.rollbackOf ? (verifiedAt ?? Infinity) : Infinity;
  return requests.flatMap(({ approval, sendingAt = Infinity, sentAt, hasTimer }) => {
    if (approval.about === 'read' || at < sendingAt) return [];
    const isRecent =
      at <= Math.min(end, (sentAt ?? Math.min(at, ending?.at ?? at, sendingAt + LONGEST_SEND_MS)) + ECHO_MS);
    return isRecent || isRollingBack || (hasTimer && !ending && !isSameFault)
      ? [...approval.commands, ...(approval.rollback?.lines ?? [])]
      : [];
  });
}

/** Returns the session whose change or rollback caused a line that arrived at this time, if there is one. */
export function sessionBehind(
  index: SessionIndex,
  alert: Alert,
  isSameFault: (session: Session) => boolean,
  at: number,
): Session | undefined {
  const id = readText(fileOf(index.store, alert.device_hostname));
  const session = id ? index.session(id) : undefined;
  if (!session?.history) return undefined;
  const isSame = isSameFault(session);
  const sent = linesInFlight(session.history, at, isSame).join('\n');
  // Another fault counts only if it names what the change names. A word such as `default` or `1` would fit by chance.
  const values = Object.values(alert.alert_vars)
    .map(String)
    .filter((value) => value.length > 2 && /\d/.test(value));
  const isNamed = values.some((value) => new RegExp(`(?<![\\w./])${escapeRegExp(value)}(?![\\w./])`, 'i').test(sent));
  return sent && (isSame || isNamed) ? session : undefined;
}
