import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { orUndefined, reasonOf } from '../../base/errors.ts';
import type { GroupedAlert } from '../alerts/alertmanager.ts';
import { TooManyAlerts } from '../run/intake.ts';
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
    relay.spooled = this.queue.paths().reduce((sum, path) => sum + this.alertsIn(path).length, 0);
    void this.drain();
  }

  add(alerts: GroupedAlert[]): void {
    if (alerts.length === 0) return;
    this.relay.requireRoom(alerts.length);
    this.queue.add({ alerts }, true);
    this.relay.spooled += alerts.length;
    void this.drain();
  }

  private alertsIn(path: string): GroupedAlert[] {
    return orUndefined(() => this.queue.read(path))?.alerts ?? [];
  }

  private async drain(): Promise<void> {
    if (this.isDraining) return;
    this.isDraining = true;
    for (let paths = this.queue.paths(); paths.length > 0; paths = this.queue.paths())
      for (const path of paths) {
        for (const alert of this.alertsIn(path)) {
          while (!(await this.pass(alert))) await sleep(RETRY_MS);
          this.relay.spooled = Math.max(0, this.relay.spooled - 1);
        }
        rmSync(path, { force: true });
      }
    this.relay.spooled = 0;
    this.isDraining = false;
  }

  /** Returns false if the alert has to stay in the spool, as on a full disk. */
  private async pass({ alert, identity, isResolved }: GroupedAlert): Promise<boolean> {
    const { relay } = this;
    try {
      await (isResolved ? relay.clear(alert) : relay.admit(alert, { identity }));
      return true;
    } catch (error) {
      relay.monitor.refused(`An alert in the spool could not be stored: ${reasonOf(error)}`);
      return error instanceof TooManyAlerts;
    }
  }
}
