import { setTimeout as sleep } from 'node:timers/promises';
import { attemptAsync, orUndefined, TendError } from '../../base/errors.ts';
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
import { Notifiers } from '../notify/notifiers.ts';
import type { Outbox } from '../notify/outbox.ts';
import { WebhookNotifier } from '../notify/webhook.ts';
import type { History } from '../state/history.ts';
import type { Opening } from '../state/journal.ts';
import { alertIdOf } from '../state/journal.ts';
import { tryLock } from '../state/locks.ts';
import { SessionIndex } from '../state/session-index.ts';
import type { SessionStore } from '../state/store.ts';
import type { Webex } from '../webex/api.ts';
import { WebexNotifier } from '../webex/notifier.ts';
import { writeMetadata } from './bundle.ts';
import { closeSession, recordEnd } from './closing.ts';
import { DeviceConnection } from './connection.ts';
import { continueSession } from './continuing.ts';
import { finishOnDevice, type SessionEnd } from './finishing.ts';
import { ApprovalGate } from './gate.ts';
import { type Admission, type AdmissionRules, admit, type RepairSources } from './intake.ts';
import { contextFields } from './log-entries.ts';
import { Recorder } from './recorder.ts';
import { platformOf } from './requests.ts';
import { runRollback } from './rollback-session.ts';
import { isSending } from './sending.ts';
import { WorkflowDriver } from './steps.ts';

const VAULT_FRESH_MS = 1000;

interface RunnerOptions {
  webex?: Webex;
  outbox?: Outbox;
  isDryRun?: boolean;
}

export interface RunOptions {
  /** A session that only waits for a person may throw `Parked`. */
  mayPark?: boolean;
  /** This process had the session before, and parked it. */
  wasParked?: boolean;
  onWaiting?(history: History): void;
  /** The session waits for this before it works on what the device has answered. */
  beforeStep?(): Promise<void>;
}

/** Runs sessions. Only the runner sends a workflow's commands to devices. */
export class Runner {
  readonly sessionIndex: SessionIndex;
  readonly sources: RepairSources;
  readonly webex: Webex | undefined;
  readonly outbox: Outbox | undefined;
  /** This process has the locks of these sessions. */
  readonly claimed = new Set<string>();
  private readonly isDryRun: boolean;
  private vault: { snapshot: Promise<Vault>; at: number } | undefined;

  constructor(store: SessionStore, sources: RepairSources, { webex, outbox, isDryRun = false }: RunnerOptions) {
    this.sessionIndex = new SessionIndex(store);
    this.sources = sources;
    this.webex = webex;
    this.outbox = outbox;
    this.isDryRun = isDryRun;
  }

  admit(alert: Alert, source: Opening['source'], rules?: AdmissionRules): Promise<Admission> {
    return admit(this.sessionIndex, this.sources, alert, source, rules);
  }

  /** Takes a session's lock and returns the function that releases it, unless a live process holds it. */
  claim(id: string): (() => void) | undefined {
    const { store } = this.sessionIndex;
    const release = tryLock(store, store.path('sessions', id));
    if (!release) return undefined;
    this.claimed.add(id);
    return () => {
      this.claimed.delete(id);
      release();
    };
  }

  /** Runs a session to its end and returns true. Returns false if a live process already holds the session. */
  async run(id: string): Promise<boolean> {
    const release = this.claim(id);
    if (release) await this.runClaimed(id).finally(release);
    return release !== undefined;
  }

  /** Resolves once no change is being sent, so that the process can exit without leaving an outcome unknown. */
  async waitForSends(): Promise<void> {
    while (isSending()) await sleep(50);
  }

  /** Runs a session whose lock the caller holds, and returns its history. */
  async runClaimed(id: string, options: RunOptions = {}): Promise<History> {
    const { sessionIndex: index, outbox } = this;
    const recorder = new Recorder(index.store, id);
    const { history } = recorder;
    const notifier = new Notifiers([
      new WebexNotifier(recorder, this.webex),
      ...(outbox ? [new WebhookNotifier(recorder, index, outbox)] : []),
      { waiting: () => options.onWaiting?.(history), final() {} },
    ]);
    if (!history.end) {
      // A rollback request is written before any runner takes its session up.
      const isResumed = !options.wasParked && (!history.opening.rollbackOf || history.notified.size > 0);
      if (!history.context) await this.loadKbContext(recorder);
      else if (isResumed)
        recorder.record({ type: 'noted' }, recorder.block('RESUMED', { details: 'another runner took over' }));
      if (!options.wasParked) writeMetadata(recorder);
      notifier.received();
      recordEnd(recorder, await this.repair(recorder, notifier, options));
    }
    await continueSession(index, this.sources, recorder);
    await closeSession(recorder, notifier);
    return history;
  }

  private async repair(
    recorder: Recorder,
    notifier: Notifiers,
    { mayPark = false, beforeStep }: RunOptions,
  ): Promise<SessionEnd> {
    const { history } = recorder;
    const { opening } = history;
    const { alert, repair, rollbackOf, obstacle = '' } = opening;
    if (obstacle || !repair || !opening.device) return { ending: 'escalated', message: obstacle, isByWorkflow: false };
    const { root } = this.sources.reader;
    const settings = { ...opening.device, platform: platformOf(opening) };
    const earlier = (rollbackOf && this.sessionIndex.session(rollbackOf.session)?.history?.allApplied) ?? [];
    const device = await connect(alert.device_hostname, settings, root, () => [...earlier, ...history.allApplied]);
    const connection = new DeviceConnection(recorder, device, settings, root);
    const gate = new ApprovalGate(connection, notifier, mayPark);
    try {
      const end = await (rollbackOf
        ? runRollback(connection, gate, rollbackOf)
        : new WorkflowDriver(connection, notifier, repair.workflow, this.isDryRun ? undefined : gate).run(beforeStep));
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
