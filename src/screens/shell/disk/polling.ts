import { hasStoreWithoutConflicts } from '../../../workspace/snapshot.ts';
import type { ScreenStore } from '../../screen-store.ts';
import type { DiskWatcher } from './disk-watcher.ts';

/** This often, live repairs are looked at, and whatever else is due. */
export const POLL_MS = 250;

/** Setting up the watches can wait until the first keys have been answered. */
const LISTEN_AFTER_MS = 1000;

export interface Polled {
  readonly disk: DiskWatcher;
  readonly screen: ScreenStore | undefined;
  /** A key's work is under way, and reads the repository itself when it is done. */
  readonly isBusy: boolean;
  inBackground(work: Promise<unknown>): void;
  mention(error: unknown): void;
}

export function scanIfDue(shell: Polled): void {
  const { code, snapshot } = shell.disk;
  if (code.isDue && (shell.screen?.needsCode || hasStoreWithoutConflicts(snapshot))) shell.inBackground(code.scan());
}

/** Keeps the screens up with the disk, until the signal is aborted. */
export function followDisk(shell: Polled, signal: AbortSignal): void {
  setTimeout(() => signal.aborted || shell.inBackground(shell.disk.listen(signal)), LISTEN_AFTER_MS).unref();
  poll(shell, signal);
}

function poll(shell: Polled, signal: AbortSignal): void {
  const { disk } = shell;
  const mention = (error: unknown): void => shell.mention(error);
  setTimeout(async () => {
    if (signal.aborted) return;
    if (!shell.isBusy) await disk.refreshIfDue().catch(mention);
    if (!shell.isBusy) scanIfDue(shell);
    for (const system of shell.isBusy ? [] : disk.systems) if (system.isDue) system.refresh().catch(mention);
    shell.screen?.tick();
    poll(shell, signal);
  }, POLL_MS);
}
