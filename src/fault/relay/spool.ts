import { renameSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf } from '../../base/errors.ts';
import type { GroupedAlert } from '../alerts/alertmanager.ts';
import { FileQueue } from '../state/file-queue.ts';
import type { Relay } from './relay.ts';

const RETRY_MS = 5000;

/**
 * Keeps groups of alerts on disk from their acknowledgement until each has its session. A group that a kill has cut
 * short is read again, which is harmless because an alert's identity starts only one session.
 */
export class Spool {
  private readonly relay: Relay;
  private readonly queue: FileQueue<{ alerts: GroupedAlert[] }>;
  private isDraining = false;

  constructor(relay: Relay) {
    this.relay = relay;
    this.queue = new FileQueue(relay.store, 'spool');
    relay.spooled = this.queue.paths().reduce((sum, path) => sum + this.countIn(path), 0);
    void this.drain();
  }

  add(alerts: GroupedAlert[]): void {
    if (alerts.length === 0) return;
    this.relay.requireRoom(alerts.length);
    this.queue.add({ alerts }, true);
    this.relay.spooled += alerts.length;
    void this.drain();
  }

  /** A file that cannot be read counts as empty here, and is dealt with when its turn comes. */
  private countIn(path: string): number {
    try {
      return this.queue.read(path)?.alerts.length ?? 0;
    } catch {
      return 0;
    }
  }

  private async drain(): Promise<void> {
    if (this.isDraining) return;
    this.isDraining = true;
    for (let hasMore = true; hasMore; ) {
      try {
        const paths = this.queue.paths();
        hasMore = paths.length > 0;
        for (const path of paths) await this.pass(path);
      } catch (error) {
        this.relay.monitor.refused(`The alerts in the spool have to wait: ${reasonOf(error)}`);
        await sleep(RETRY_MS);
      }
    }
    this.relay.spooled = 0;
    this.isDraining = false;
  }

  private async pass(path: string): Promise<void> {
    const { relay } = this;
    const alerts = this.queue.read(path)?.alerts;
    if (!alerts) {
      renameSync(path, `${path}.damaged`);
      return relay.monitor.refused(`A file of the spool is damaged, and its alerts are not taken: ${path}.damaged`);
    }
    for (const { alert, identity, isResolved } of alerts) {
      await (isResolved ? relay.clear(alert) : relay.admit(alert, { identity }));
      relay.spooled = Math.max(0, relay.spooled - 1);
    }
    rmSync(path, { force: true });
  }
}
