import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, statOf } from '../../base/files.ts';
import { isRunning, type Process, THIS_PROCESS } from '../../base/processes.ts';
import type { SessionStore } from './store.ts';

const lockFileName = (number: number): string => `claim-${number}.json`;

function latestLockNumber(folder: string): number {
  return namesIn(folder).reduce((most, name) => Math.max(most, Number(/^claim-(\d+)\.json$/.exec(name)?.[1] ?? 0)), 0);
}

export function lockHolder(
  store: SessionStore,
  folder: string,
  number = latestLockNumber(folder),
): Process | undefined {
  const path = join(folder, lockFileName(number));
  return statOf(`${path}.released`) ? undefined : store.read<Process>(path);
}

/**
 * Takes the folder's lock and returns a function that releases it, or returns undefined if a live process holds it.
 * Each holder creates the next numbered file, so exactly one process takes over a dead holder's lock, without waiting.
 */
export function tryLock(store: SessionStore, folder: string): (() => void) | undefined {
  const previous = latestLockNumber(folder);
  const path = join(folder, lockFileName(previous + 1));
  // A power cut ends every holder, so the file need not survive one.
  if (isRunning(lockHolder(store, folder, previous)) || !store.createOnce(path, THIS_PROCESS, false)) return undefined;
  // If this process was slow, others may have taken and released the lock, and deleted the file with this number.
  if (latestLockNumber(folder) !== previous + 1) return undefined;
  for (const suffix of ['', '.released']) rmSync(join(folder, lockFileName(previous) + suffix), { force: true });
  return () => store.append(`${path}.released`, '');
}
