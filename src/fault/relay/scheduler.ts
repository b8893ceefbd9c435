import { isExpected } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import type { Runner } from '../run/runner.ts';
import { Parked } from '../run/waiting.ts';
import type { History } from '../state/history.ts';
import { clearsOf } from '../state/repeats.ts';
import { decisionFile, hasRunner, STOP_FILE } from '../state/session.ts';
import type { Monitor } from './monitor.ts';
import type { Turns } from './turns.ts';

/** No new session starts while this many are in memory. One that a person has answered goes on regardless. */
const MAX_RUNNING = 200;
/** A session that broke with an error, such as a full disk, is tried again after this long. */
const RETRY_BROKEN_MS = 30_000;
const DISCOVER_MS = 1000;
const RESUMED_AT_ONCE = 10;
const SWEEP_MS = 100;
const SWEPT_AT_ONCE = 200;
/** Thousands of requests can expire together, and each has a bundle to write. */
const WOKEN_AT_ONCE = 10;

type Release = () => void;

/** Decides when the relay's sessions run. Only those that are being worked on are in memory, and the rest are on disk. */
export class Scheduler {
  /** This is called when a session begins to wait for a person. */
  onWaiting: (history: History) => void = () => {};
  /** Maps each session that waits for a person to the time of its request. */
  readonly waitingSince = new Map<string, number>();
  private readonly runner: Runner;
  private readonly monitor: Monitor;
  private readonly turns: Turns;
  private readonly queue = new Map<string, Release>();
  private readonly parked = new Map<string, Parked['facts'] & { release: Release }>();
  private readonly brokenAt = new Map<string, number>();
  /** Closed sessions are remembered so that they are not read every second. Thousands may await acknowledgement. */
  private closed = new Set<string>();
  private running = 0;
  private isStarting = false;

  constructor(runner: Runner, monitor: Monitor, turns: Turns) {
    this.runner = runner;
    this.monitor = monitor;
    this.turns = turns;
  }

  get queued(): number {
    return this.queue.size;
  }

  /** Resumes every session whose runner is gone, now and from now on. */
  begin(): void {
    const discover = (): void =>
      void this.discover()
        .catch((error: unknown) => this.markBroken('the open sessions', error))
        .finally(() => setTimeout(discover, DISCOVER_MS));
    setImmediate(discover);
    setInterval(() => this.sweep(), SWEEP_MS);
  }

  /** Takes up a session, unless another runner has it. One that is urgent does not wait for its turn. */
  add(id: string, isUrgent = false): void {
    const release = this.runner.claim(id);
    if (!release) return;
    if (isUrgent) this.start(id, release, false);
    else this.queue.set(id, release);
    void this.startQueued();
  }

  private async startQueued(): Promise<void> {
    if (this.isStarting) return;
    this.isStarting = true;
    for (const [id, release] of this.queue) {
      if (this.running >= MAX_RUNNING) break;
      await this.turns.take(() => this.queue.delete(id) && this.start(id, release, false));
    }
    this.isStarting = false;
  }

  private start(id: string, release: Release, wasParked: boolean): void {
    let announced: unknown;
    const onWaiting = (history: History): void => {
      if (announced === history.pending) return;
      announced = history.pending;
      this.waitingSince.set(id, (history.pending?.approval.expiresAt ?? 0) - history.opening.approvalMinutes * 60_000);
      this.onWaiting(history);
    };
    const finish = ({ end, continuation }: History): void => {
      release();
      this.waitingSince.delete(id);
      this.closed.add(id);
      if (end) this.monitor.ended(id, end.ending);
      if (continuation) this.add(continuation.session, continuation.isRollback);
    };
    this.running++;
    this.runner
      .runClaimed(id, { mayPark: true, wasParked, onWaiting, beforeStep: () => this.turns.whenCalm() })
      .then(finish)
      .catch((error: unknown) => {
        if (error instanceof Parked) return void this.parked.set(id, { ...error.facts, release });
        this.waitingSince.delete(id);
        this.markBroken(id, error);
        release();
      })
      .catch((error: unknown) => this.markBroken(id, error))
      .finally(() => {
        this.running--;
        void this.startQueued();
      });
  }

  /** Looks at the parked sessions that were looked at longest ago, and wakes those that have something to do. */
  private sweep(): void {
    const { store } = this.runner.sessionIndex;
    let left = Math.min(this.parked.size, SWEPT_AT_ONCE);
    let woken = 0;
    for (const [id, session] of this.parked) {
      if (left-- === 0) break;
      const { request, clears, until, release } = session;
      const isAnswered = [decisionFile(request), STOP_FILE].some((name) => statOf(store.sessionFile(id, name)));
      const isDue = host().now() >= until || clearsOf(store, id) > clears;
      this.parked.delete(id);
      if (isAnswered) this.waitingSince.delete(id);
      if (isAnswered || (isDue && this.running < MAX_RUNNING && woken++ < WOKEN_AT_ONCE)) this.start(id, release, true);
      else this.parked.set(id, session);
    }
  }

  private async discover(): Promise<void> {
    const { sessionIndex: index, claimed } = this.runner;
    const open = index.store.openSessions().map(({ id }) => id);
    this.closed = new Set(open.filter((id) => this.closed.has(id)));
    const isKnown = (id: string): boolean =>
      claimed.has(id) || this.closed.has(id) || host().now() - (this.brokenAt.get(id) ?? 0) < RETRY_BROKEN_MS;
    const unknown = open.filter((id) => !isKnown(id));
    while (unknown.length > 0)
      await this.turns.take(() => {
        for (const id of unknown.splice(0, RESUMED_AT_ONCE)) if (!isKnown(id)) this.resume(id);
      });
  }

  private resume(id: string): void {
    try {
      const session = this.runner.sessionIndex.session(id);
      const history = session?.history;
      if (history?.entryTypes.has('closed')) this.closed.add(id);
      else if (session && history && !hasRunner(session)) {
        this.monitor.report(`${id}: resumed`, true);
        this.add(id, Boolean(session.decision ?? history.opening.rollbackOf) || history.entryTypes.has('sending'));
      }
    } catch (error) {
      this.markBroken(id, error);
    }
  }

  private markBroken(id: string, error: unknown): void {
    this.brokenAt.set(id, host().now());
    const details = error instanceof Error ? error.stack : error;
    this.monitor.report(`${id}: interrupted: ${isExpected(error) ? error.message : details}`);
  }
}
