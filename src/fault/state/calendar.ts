import { attemptAsync, TendError } from '../../base/errors.ts';
import { type Calendar, calendarOf } from '../../kb/context/calendar.ts';
import { DEFAULT_VAULT } from '../../kb/places.ts';
import type { Vault } from '../../kb/vault/vault.ts';
import type { History } from './history.ts';
import type { SessionStore } from './store.ts';

// A freeze may be declared while a request waits, so whatever shows or answers one reads the knowledge base first.

const vaults = new WeakMap<SessionStore, Vault>();

export function keepVault(store: SessionStore, vault: Vault): void {
  vaults.set(store, vault);
}

export async function readCalendar(store: SessionStore): Promise<void> {
  const { loadVault } = await import('../../kb/vault/load.ts');
  const vault = await attemptAsync(loadVault({ root: store.root, folder: DEFAULT_VAULT }, vaults.get(store)));
  if (!(vault instanceof TendError)) keepVault(store, vault);
}

/** Returns the calendar as it was last read, or else as the session found it. */
export function calendarFor(store: SessionStore, history: History): Calendar | undefined {
  const vault = vaults.get(store);
  return vault ? calendarOf(vault) : history.calendar;
}
