import { rmSync } from 'node:fs';
import { namesIn, readText, statOf } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { mapInSlices } from '../../base/slices.ts';
import { DAY_MS } from '../../base/times.ts';
import type { Session } from './session.ts';
import type { SessionIndex } from './session-index.ts';
import type { SessionStore } from './store.ts';

// Alertmanager sends an alert again for as long as it fires, by default every four hours.

const KEPT_MS = 30 * DAY_MS;

const fileOf = (store: SessionStore, identity: string): string => store.path('seen', sha256(identity).slice(0, 32));

export function rememberAlert(store: SessionStore, identity: string, session: string): void {
  store.write(fileOf(store, identity), session);
}

/** Returns the session that this alert has started or joined, and keeps that from being forgotten. */
export function sessionOfAlert(index: SessionIndex, identity: string): Session | undefined {
  const id = readText(fileOf(index.store, identity));
  const session = id ? index.session(id) : undefined;
  if (session) rememberAlert(index.store, identity, session.id);
  return session;
}

export async function forgetOldAlerts(store: SessionStore, now: number): Promise<void> {
  await mapInSlices(namesIn(store.path('seen')), (name) => {
    const path = store.path('seen', name);
    if ((statOf(path)?.mtimeMs ?? now) < now - KEPT_MS) rmSync(path, { force: true });
  });
}
