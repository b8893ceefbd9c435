import pLimit from 'p-limit';
import { clamp } from '../../../ui/stores/pane-store.ts';
import type { FolderEvents } from './folder-events.ts';

/** While files keep changing, the pause doubles until it is this multiple of the time that the last look took. */
const BUSY_FACTOR = 20;
/** Network disks and some containers send no events, so there is also a look now and then, which must cost next to nothing. */
const IDLE_FACTOR = 2000;
const MIN_IDLE_MS = 2000;
const MAX_IDLE_MS = 600_000;
const MAX_BUSY_MS = 10_000;

/** Decides when to look at some files again. */
export class Pace {
  /** Without events, every pause is a short one. */
  private events: FolderEvents | undefined;
  private readonly minPauseMs: number;
  private hasNoticed = false;
  private readonly inTurn = pLimit(1);
  private last = { endedAt: 0, ms: 0 };
  private factor = 1;

  constructor(minPauseMs = 0) {
    this.minPauseMs = minPauseMs;
  }

  get isDue(): boolean {
    const { endedAt, ms } = this.last;
    const hasEvents = this.events?.isComplete;
    const pause =
      hasEvents && !this.hasNoticed
        ? clamp(IDLE_FACTOR * ms, MIN_IDLE_MS, MAX_IDLE_MS)
        : this.busyPause(hasEvents ? this.factor : BUSY_FACTOR);
    return this.inTurn.activeCount + this.inTurn.pendingCount === 0 && Date.now() >= endedAt + pause;
  }

  /** From now on, changes are reported through `notice`. One may have come before, so a look is due. */
  listen(events: FolderEvents): void {
    this.events = events;
    this.notice();
  }

  notice(): void {
    this.hasNoticed = true;
  }

  /** Makes the next look come as soon as it may, however long the last one took. */
  hurry(): void {
    this.notice();
    this.last.ms = 0;
  }

  /** Runs a look after the earlier ones. It returns how many milliseconds another like it would take. */
  run(look: () => Promise<number>): Promise<void> {
    return this.inTurn(() => this.runNow(look));
  }

  private async runNow(look: () => Promise<number>): Promise<void> {
    const wasQuiet = Date.now() > this.last.endedAt + 2 * this.busyPause(BUSY_FACTOR);
    this.factor = wasQuiet ? 1 : Math.min(BUSY_FACTOR, 2 * this.factor);
    this.hasNoticed = false;
    try {
      this.last.ms = await look();
    } finally {
      this.last.endedAt = Date.now();
    }
  }

  private busyPause(factor: number): number {
    return Math.max(this.minPauseMs, Math.min(MAX_BUSY_MS, factor * this.last.ms));
  }
}
