import { hasStoreWithoutConflicts } from '../../workspace/snapshot.ts';
import type { Screen } from '../screen.ts';
import type { Follower } from './follower.ts';

/** Polling a few stats also works where file events do not: network disks, containers and replaced files. */
const POLL_MS = 250;

export interface Polled {
  readonly disk: Follower;
  readonly current: Screen;
  /** A key's work is under way, and reads the repository itself when it is done. */
  readonly isBusy: boolean;
  inBackground(work: Promise<unknown>): void;
  mention(error: unknown): void;
  redraw(): void;
}

export function scanIfDue(shell: Polled): void {
  const { code, snapshot } = shell.disk;
  if (code.isDue && (shell.current.needsCode || hasStoreWithoutConflicts(snapshot))) shell.inBackground(code.scan());
}

/** Keeps the screens up with the disk, for as long as the program runs. */
export function poll(shell: Polled, pulseBefore = ''): void {
  const { disk } = shell;
  const mention = (error: unknown): void => shell.mention(error);
  setTimeout(async () => {
    if (!shell.isBusy && disk.isStale) await disk.refresh().catch(mention);
    if (!shell.isBusy) scanIfDue(shell);
    for (const system of shell.isBusy ? [] : disk.systems) if (system.isDue) system.refresh().catch(mention);
    const pulse = shell.current.pulse?.() ?? '';
    if (pulse !== pulseBefore) shell.redraw();
    poll(shell, pulse);
  }, POLL_MS);
}
