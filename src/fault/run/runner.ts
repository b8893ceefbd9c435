import { setTimeout as sleep } from 'node:timers/promises';
import { attemptAsync, isExpected, orUndefined, TendError } from '../../base/errors.ts';
import { currentDate, host } from '../../base/host.ts';
import { signatureFacts } from '../../ia/catalog/facts.ts';
import { calendarOf } from '../../kb/context/calendar.ts';
import { contextFor } from '../../kb/context/context.ts';
import { DEFAULT_VAULT } from '../../kb/places.ts';
import { readKbSettings } from '../../kb/settings.ts';
import { loadVault } from '../../kb/vault/load.ts';
import { Vault } from '../../kb/vault/vault.ts';
import type { Alert } from '../alerts/alert.ts';
import { connect } from '../devices/inventory.ts';
import type { Opening } from '../state/journal.ts';
import { alertIdOf } from '../state/journal.ts';
import { tryLock } from '../state/locks.ts';
import { hasRunner } from '../state/session.ts';
import { SessionIndex } from '../state/session-index.ts';
import type { SessionStore } from '../state/store.ts';
import type { Webex } from '../webex/api.ts';
import { Notifier } from '../webex/notifier.ts';
import { writeMetadata } from './bundle.ts';
import { closeSession, recordEnd } from './closing.ts';
import { DeviceConnection } from './connection.ts';
import { continueSession } from './continuing.ts';
import { finishOnDevice, type SessionEnd } from './finishing.ts';
import { type Admission, admit, type RepairSources } from './intake.ts';
import { contextFields } from './log-entries.ts';
import { Recorder } from './recorder.ts';
import { platformOf } from './requests.ts';
import { runRollback } from './rollback-session.ts';
import { isSending } from './sending.ts';
import { WorkflowDriver } from './steps.ts';

/** A session that broke with an error, such as a full disk, is tried again after this long. */
const RETRY_BROKEN_MS = 30_000;
const VAULT_FRESH_MS = 1000;

/** Runs sessions. Only the runner sends a workflow's commands to devices. */
export class Runner {
  readonly sessionIndex: SessionIndex;
  readonly sources: RepairSources;
  readonly webex: Webex | undefined;
  readonly running = new Set<string>();
  private readonly isDryRun: boolean;
  private readonly brokenAt = new Map<string, number>();
  /** Closed sessions are remembered so that they are not read every second. Thousands may await acknowledgement. */
  private readonly closed = new Set<string>();
  private vault: { snapshot: Promise<Vault>; at: number } | undefined;

  constructor(
    store: SessionStore,
    sources: RepairSources,
    { webex, isDryRun = false }: { webex?: Webex; isDryRun?: boolean },
  ) {
    this.sessionIndex = new SessionIndex(store);
    this.sources = sources;
    this.webex = webex;
    this.isDryRun = isDryRun;
  }

  admit(alert: Alert, source: Opening['source']): Promise<Admission> {
    return admit(this.sessionIndex, this.sources, alert, source);
  }

  /** Runs a session to its end and returns true. Returns false if a live process already holds the session. */
  async run(id: string): Promise<boolean> {
    const { store } = this.sessionIndex;
    const release = tryLock(store, store.path('sessions', id));
    if (!release) return false;
    this.running.add(id);
    try {
      await this.runSession(new Recorder(store, id));
      return true;
    } finally {
      this.running.delete(id);
      release();
    }
  }

  /**
   * Runs a session in the background. If it throws, it is left interrupted for a retry, and other sessions continue.
   */
  start(id: string, report: (message: string) => void): void {
    this.run(id)
      .then((hasRun) => hasRun && report(`${id}: ${this.sessionIndex.session(id)?.history?.end?.ending}`))
      .catch((error: unknown) => this.markBroken(id, error, report));
  }

  /** Returns the ids of the unfinished sessions whose runner has died. */
  abandoned(report: (message: string) => void): string[] {
    return this.sessionIndex.store.openSessions().flatMap(({ id }) => {
      if (this.running.has(id) || this.closed.has(id)) return [];
      if (host().now() - (this.brokenAt.get(id) ?? 0) < RETRY_BROKEN_MS) return [];
      try {
        const session = this.sessionIndex.session(id);
        if (session?.history?.entryTypes.has('closed')) this.closed.add(id);
        return session?.history && !this.closed.has(id) && !hasRunner(session) ? id : [];
      } catch (error) {
        this.markBroken(id, error, report);
        return [];
      }
    });
  }

  /** Resolves once no change is being sent, so that the process can exit without leaving an outcome unknown. */
  async waitForSends(): Promise<void> {
    while (isSending()) await sleep(50);
  }

  private markBroken(id: string, error: unknown, report: (message: string) => void): void {
    this.brokenAt.set(id, host().now());
    const details = error instanceof Error ? error.stack : error;
    report(`${id}: interrupted: ${isExpected(error) ? error.message : details}`);
  }

  private async runSession(recorder: Recorder): Promise<void> {
    const { history } = recorder;
    const notifier = new Notifier(recorder, this.webex);
    if (!history.end) {
      if (!history.context) await this.loadKbContext(recorder);
      // A rollback request is written before any runner takes its session up.
      else if (!history.opening.rollbackOf || history.notified.size > 0)
        recorder.record({ type: 'noted' }, recorder.block('RESUMED', { details: 'another runner took over' }));
      writeMetadata(recorder);
      notifier.received();
      recordEnd(recorder, await this.repair(recorder, notifier));
    }
    await continueSession(this.sessionIndex, this.sources, recorder);
    await closeSession(recorder, notifier);
  }

  private async repair(recorder: Recorder, notifier: Notifier): Promise<SessionEnd> {
    const { history } = recorder;
    const { opening } = history;
    const { alert, repair, rollbackOf, obstacle = '' } = opening;
    if (obstacle || !repair || !opening.device) return { ending: 'escalated', message: obstacle, isByWorkflow: false };
    const { root } = this.sources.reader;
    const settings = { ...opening.device, platform: platformOf(opening) };
    const earlier = (rollbackOf && this.sessionIndex.session(rollbackOf.session)?.history?.allApplied) ?? [];
    const device = await connect(alert.device_hostname, settings, root, () => [...earlier, ...history.allApplied]);
    const connection = new DeviceConnection(recorder, device, settings, root);
    try {
      const end = await (rollbackOf
        ? runRollback(connection, notifier, rollbackOf)
        : new WorkflowDriver(connection, notifier, repair.workflow, this.isDryRun).run());
      return await finishOnDevice(connection, end);
    } finally {
      device.hangUp?.();
      connection.lock.unlock();
    }
  }

  /**
   * Loads the vault once for a burst of alerts. An unreadable vault is treated as empty, so its facts are `unknown` and
   * the repair continues.
   */
  private readVault(): Promise<Vault> {
    const { vault } = this;
    if (vault && host().now() - vault.at < VAULT_FRESH_MS) return vault.snapshot;
    const place = { root: this.sources.reader.root, folder: DEFAULT_VAULT };
    const latest = {
      at: Infinity,
      snapshot: Promise.resolve(vault?.snapshot).then(async (previous) => {
        const read = await attemptAsync(loadVault(place, previous));
        latest.at = host().now();
        return read instanceof TendError ? new Vault(place, '', [], new Map(), []) : read;
      }),
    };
    this.vault = latest;
    return latest.snapshot;
  }

  private async loadKbContext(recorder: Recorder): Promise<void> {
    const { reader } = this.sources;
    const { alert } = recorder.history.opening;
    const alertId = alertIdOf(recorder.history.opening);
    const vault = await this.readVault();
    const calendar = calendarOf(vault);
    const { block: context } = contextFor(vault, {
      alert: alertId,
      device: alert.device_hostname,
      at: currentDate(),
      mode: alert.kb_query_mode ?? 'standard',
      signature: signatureFacts(reader, alertId),
      settings: orUndefined(() => readKbSettings(reader.root)),
    });
    recorder.record(
      { type: 'informed', context, calendar },
      recorder.block('KB_CONTEXT_LOADED', contextFields(context, calendar, host().now())),
    );
  }
}
