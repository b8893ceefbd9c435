import { readText, statOf } from '../../base/files.ts';
import { isoTime } from '../../base/times.ts';
import { oneLine } from '../log/blocks.ts';
import { Masker } from '../log/mask.ts';
import type { SessionStore } from './store.ts';

// Any process may add to these files, since only a session's runner may write to its journal.

export const REPEATS_FILE = 'repeats';
const CLEARS_FILE = 'clears';
/** A session counts this many repeats. More would say nothing new. */
export const MAX_REPEATS = 2500;

export interface Repeat {
  incidentId: string;
  /** This log line was caused by the session's own change or rollback. */
  ownLine?: string;
}

export function readRepeats(store: SessionStore, id: string): Repeat[] {
  const file = store.sessionFile(id, REPEATS_FILE);
  const lines = statOf(file) ? (readText(file) ?? '').split('\n').slice(0, -1) : [];
  return lines.map((line) => {
    const [, incidentId = '', ownLine] = /^\S+ (\S+)(?: (.*))?/.exec(line) ?? [];
    return { incidentId, ownLine };
  });
}

export function repeatsOf(store: SessionStore, id: string): number {
  const file = store.sessionFile(id, REPEATS_FILE);
  return statOf(file) ? (readText(file) ?? '').split('\n').length - 1 : 0;
}

export function addRepeats(
  store: SessionStore,
  id: string,
  { incidentId, ownLine }: Repeat,
  count: number,
  at: number,
  flush: boolean,
): void {
  const line = [isoTime(at), incidentId, ...(ownLine ? [oneLine(new Masker().maskOutput(ownLine))] : [])].join(' ');
  store.append(store.sessionFile(id, REPEATS_FILE), `${line}\n`.repeat(count), flush);
}

/** The file has one byte for each time that the fault was reported to have cleared. */
export const clearsOf = (store: SessionStore, id: string): number =>
  statOf(store.sessionFile(id, CLEARS_FILE))?.size ?? 0;

export const addClear = (store: SessionStore, id: string): void =>
  store.append(store.sessionFile(id, CLEARS_FILE), '\n');
