import { attempt, TendError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { Alert } from '../alerts/alert.ts';
import { type Admission, type AdmissionRules, reportClear, TooManyAlerts } from '../run/intake.ts';
import type { Runner } from '../run/runner.ts';
import { type FaultSettings, readFaultSettings } from '../settings.ts';
import type { SessionStore } from '../state/store.ts';
import { Monitor } from './monitor.ts';
import { Scheduler } from './scheduler.ts';
import { Turns } from './turns.ts';

const DEFAULT_SPOOL_LIMIT = 50_000;
const DEFAULT_SENDER_SECONDS = 20;

/** Holds what the relay's sources share: the way from an alert to its session, the settings and the counts. */
export class Relay {
  readonly runner: Runner;
  readonly store: SessionStore;
  readonly monitor: Monitor;
  readonly turns = new Turns();
  readonly scheduler: Scheduler;
  /** This many alerts are on disk, and have no session yet. */
  spooled = 0;
  private lastSettings: FaultSettings;
  private mistake: string | undefined;

  constructor(runner: Runner, say: (message: string) => void) {
    this.runner = runner;
    this.store = runner.sessionIndex.store;
    this.monitor = new Monitor(this.store, say);
    this.scheduler = new Scheduler(runner, this.monitor, this.turns);
    this.lastSettings = readFaultSettings(this.store.root);
    runner.sources.settings = () => this.settings;
  }

  /** While the file has a mistake, its last good content applies, so that a typing error opens nothing up. */
  get settings(): FaultSettings {
    const read = attempt(() => readFaultSettings(this.store.root));
    const mistake = read instanceof TendError ? read.message : undefined;
    if (mistake && mistake !== this.mistake) this.monitor.refused(`The last good settings still apply: ${mistake}`);
    this.mistake = mistake;
    if (!(read instanceof TendError)) this.lastSettings = read;
    return this.lastSettings;
  }

  get senderTimeoutMs(): number {
    return 1000 * (this.settings.faults?.sender_timeout_seconds ?? DEFAULT_SENDER_SECONDS);
  }

  /** This many alerts have been acknowledged, and their work has not begun. */
  get backlog(): number {
    return this.spooled + this.scheduler.queued;
  }

  /** Throws if the spool has no room. A group that is larger than the whole spool is taken once that is empty. */
  requireRoom(count: number): void {
    const limit = this.settings.faults?.spool_limit ?? DEFAULT_SPOOL_LIMIT;
    if (this.backlog > 0 && this.backlog + count > limit)
      throw new TooManyAlerts(`Too many alerts: the spool is at its limit of ${limit}`);
  }

  /** Stores an alert as a session or a repeat, and has the session run when its turn comes. */
  admit(alert: Alert, rules?: AdmissionRules): Promise<Admission> {
    return this.turns.take(async () => {
      const admission = await this.runner.admit(alert, 'relay', rules);
      const { id, isNew, repeats } = admission;
      if (isNew) this.scheduler.add(id);
      // A flapping port repeats its line all day, so only a few of those are logged.
      if (isNew || (!rules?.identity && (!rules?.lines || repeats <= 1)))
        this.monitor.report(`${id}: ${isNew ? 'started' : plural(repeats, 'repeat')}`, true);
      return admission;
    });
  }

  /** Tells the alert's session, if it has one, that its fault is reported to have cleared. */
  async clear(alert: Alert): Promise<void> {
    const id = await this.turns.take(() => reportClear(this.runner.sessionIndex, this.runner.sources, alert));
    if (id) this.monitor.report(`${id}: reported as cleared`, true);
  }
}
