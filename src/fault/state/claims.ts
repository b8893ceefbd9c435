import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, statOf } from '../../base/files.ts';
import { isAlive } from '../../base/lock.ts';
import type { Store } from './store.ts';

export interface Process {
  pid: number;
  /** Tells it from a later process with the same id, where the system says when it began. */
  began?: string;
}

function beginningOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? 'ended' : fields[19];
  } catch {
    return undefined;
  }
}

export const THIS_PROCESS: Process = { pid: process.pid, began: beginningOf(process.pid) };

export function isRunning(other: Process | undefined): boolean {
  return other !== undefined && isAlive(other.pid) && (beginningOf(other.pid) ?? other.began) === other.began;
}

const claimName = (turn: number): string => `claim-${turn}.json`;

function latestTurn(folder: string): number {
  return namesIn(folder).reduce((most, name) => Math.max(most, Number(/^claim-(\d+)\.json$/.exec(name)?.[1] ?? 0)), 0);
}

export function holderOf(store: Store, folder: string, turn = latestTurn(folder)): Process | undefined {
  const path = join(folder, claimName(turn));
  return statOf(`${path}.released`) ? undefined : store.read<Process>(path);
}

/**
 * Takes the folder's lock unless a live process has it, and gives the way to release it. Each holder creates the next
 * numbered file, so a dead one's lock is taken over at once and by one process only.
 */
export function claim(store: Store, folder: string): (() => void) | undefined {
  const previous = latestTurn(folder);
  const path = join(folder, claimName(previous + 1));
  if (isRunning(holderOf(store, folder, previous)) || !store.createOnce(path, THIS_PROCESS)) return undefined;
  // While this process was slow, others may have come, gone and tidied its number away.
  if (latestTurn(folder) !== previous + 1) return undefined;
  for (const suffix of ['', '.released']) rmSync(join(folder, claimName(previous) + suffix), { force: true });
  return () => store.append(`${path}.released`, '');
}
