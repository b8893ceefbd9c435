import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { addressesOf } from '../devices/names.ts';
import { deviceOf } from '../state/holds.ts';
import { tryLock } from '../state/locks.ts';
import type { Recorder } from './recorder.ts';

const RESERVATION = 'timer.json';

/** Keeps changes to one device from overlapping. It takes one lock for each address by which the device is known. */
export class DeviceLock {
  private readonly recorder: Recorder;
  private readonly folders: string[];
  private releases: (() => void)[] = [];

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    this.folders = addressesOf(deviceOf(recorder.history.opening)).map((address) =>
      recorder.store.path('devices', sha256(address).slice(0, 20)),
    );
  }

  /** Returns whether this session now has the lock. */
  tryTake(): boolean {
    const { store } = this.recorder;
    if (this.releases.length > 0) return true;
    for (const folder of this.folders) {
      const release = !this.isReserved(folder) && tryLock(store, folder);
      if (release) this.releases.push(release);
      // The last holder may have reserved the device and died since the first look.
      if (!release || this.isReserved(folder)) {
        this.unlock();
        return false;
      }
    }
    return true;
  }

  /** Keeps others out until this time, even if the runner dies. On some platforms their commit would confirm ours. */
  reserveUntil(until: number): void {
    const { store, id: session } = this.recorder;
    for (const folder of this.folders)
      store.write(join(folder, RESERVATION), JSON.stringify({ version: 1, session, until }));
  }

  /** Releases the lock, unless a timer is pending. */
  release(): void {
    if (this.recorder.history.timed || this.releases.length === 0) return;
    for (const folder of this.folders) rmSync(join(folder, RESERVATION), { force: true });
    this.unlock();
  }

  /** Gives the lock up in any case. A reservation stays. */
  unlock(): void {
    for (const release of this.releases.splice(0)) release();
  }

  private isReserved(folder: string): boolean {
    const { store, id } = this.recorder;
    const reservation = store.read<{ session: string; until: number }>(join(folder, RESERVATION));
    return reservation !== undefined && reservation.session !== id && host().now() < reservation.until;
  }
}
