import { rmSync } from 'node:fs';
import { reasonOf } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { THIS_PROCESS } from '../../base/processes.ts';
import { isoTime } from '../../base/times.ts';
import type { Ending } from '../state/journal.ts';
import type { Refusal, RelayStatus } from '../state/relays.ts';
import type { SessionStore } from '../state/store.ts';
import { Metrics } from './metrics.ts';

const REFUSALS_FILE = 'refusals.json';
const MAX_REFUSALS = 20;
const MAX_REASON_LENGTH = 300;
const SAVE_MS = 500;
/** A reason is logged at once, and then with its count at most this often. */
const LOG_AGAIN_MS = 10_000;
const MAX_LOGGED_AT_ONCE = 20;

/** Counts what the relay takes and turns away, and tells its log, its metrics and its status file. */
export class Monitor {
  readonly metrics = new Metrics();
  private readonly store: SessionStore;
  private readonly say: (message: string) => void;
  private readonly isQuiet = /^(warn|error|critical)/i.test(host().env.LOG_LEVEL ?? '');
  private readonly refusals = new Map<string, Refusal & { loggedAt: number }>();
  private status: Omit<RelayStatus, 'pid'> | undefined;
  private saving: NodeJS.Timeout | undefined;
  private logged = 0;

  constructor(store: SessionStore, say: (message: string) => void) {
    this.store = store;
    this.say = say;
    // A restart must not hide that a person was never told of a request.
    const { refusals = [] } = store.read<Pick<RelayStatus, 'refusals'>>(store.path(REFUSALS_FILE)) ?? {};
    for (const refusal of refusals.toReversed()) this.refusals.set(refusal.reason, { ...refusal, loggedAt: 0 });
  }

  /** Writes a line to the relay's log. `LOG_LEVEL` can leave out those that are routine. */
  report(message: string, isRoutine = false): void {
    if (!isRoutine || !this.isQuiet) this.say(`${isoTime(host().now())} ${message}`);
  }

  ended(id: string, ending: Ending): void {
    this.metrics.sessions.inc({ outcome: ending });
    this.report(`${id}: ${ending}`, ending === 'resolved');
  }

  /** Notes that something was turned away or went wrong. Equal reasons are counted together, so a storm cannot flood the log. */
  refused(text: string): void {
    const { refusals } = this;
    const reason = text.slice(0, MAX_REASON_LENGTH);
    const at = host().now();
    const { count: earlier = 0, loggedAt = 0 } = refusals.get(reason) ?? {};
    const isLogged = at - loggedAt >= LOG_AGAIN_MS && this.logged++ < MAX_LOGGED_AT_ONCE;
    if (isLogged) this.report(earlier > 0 ? `${reason} (${earlier + 1} times)` : reason);
    refusals.delete(reason);
    refusals.set(reason, { reason, count: earlier + 1, at, loggedAt: isLogged ? at : loggedAt });
    for (const oldest of refusals.keys()) if (refusals.size > MAX_REFUSALS) refusals.delete(oldest);
    this.saving ??= setTimeout(() => this.saveLater(), SAVE_MS);
  }

  /** Writes the status file, by which screens and commands find the relay, and removes it on exit. */
  announce(status: Omit<RelayStatus, 'pid'>): void {
    this.status = status;
    this.save();
    process.once('exit', () => rmSync(this.path, { force: true }));
  }

  private get path(): string {
    return this.store.path('relays', `${process.pid}.json`);
  }

  private saveLater(): void {
    this.saving = undefined;
    this.logged = 0;
    try {
      this.save();
    } catch (error) {
      this.report(`The relay's status could not be saved: ${reasonOf(error)}`);
    }
  }

  private save(): void {
    const refusals = [...this.refusals.values()].reverse().map(({ reason, count, at }) => ({ reason, count, at }));
    if (refusals.length > 0) this.store.write(this.store.path(REFUSALS_FILE), JSON.stringify({ version: 1, refusals }));
    if (this.status)
      this.store.write(this.path, JSON.stringify({ version: 1, ...THIS_PROCESS, ...this.status, refusals }));
  }
}
