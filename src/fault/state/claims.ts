import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, statOf } from '../../base/files.ts';
import { isRunning, type Process, THIS_PROCESS } from '../../base/processes.ts';
import type { Store } from './store.ts';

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
