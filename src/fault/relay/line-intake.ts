import { setTimeout as sleep } from 'node:timers/promises';
import { isExpected, reasonOf, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import type { Fault, LogEntry } from '../../ia/matching/detector.ts';
import { misnamedProblems, rulesOf, signatureGroups } from '../../ia/matching/loading.ts';
import { Scanner } from '../../ia/matching/scanner.ts';
import { alertOf } from '../alerts/alert.ts';
import { findDevice, listedDevice } from '../devices/names.ts';
import { type Admission, type AdmissionRules, TooManyAlerts } from '../run/intake.ts';
import type { History } from '../state/history.ts';
import { alertIdOf } from '../state/journal.ts';
import { type Origin, placeLine } from './line-origin.ts';
import type { Relay } from './relay.ts';

const SIGNATURES_FRESH_MS = 1000;
const MAX_PENDING = 10_000;
const MAX_PENDING_BYTES = 32 * 1024 * 1024;
const RETRY_MS = 1000;
const RATE_WINDOW_MS = 600_000;
const DEFAULT_SESSIONS_PER_DEVICE = 10;

type Sender = Origin & { onAdmitted?(admission: Admission): void };

/** This is a fault that the detector has raised or cleared, and that has not reached its session yet. */
interface Pending {
  fault: Fault;
  isClear: boolean;
  text: string;
  origin: Sender;
  count: number;
  at: number;
}

/** Passes log lines through the detector, and what it raises or clears on to the sessions. */
export class LineIntake {
  private readonly relay: Relay;
  private readonly scanner: Scanner;
  /** Equal faults wait here as one, so a storm of lines costs no more than the disk can take. */
  private readonly pending = new Map<string, Pending>();
  /** These are the times at which lines started each device's latest sessions. Unlisted devices share one entry. */
  private readonly starts = new Map<string, number[]>();
  private origin: Sender = { via: '', trustsHost: false };
  private signatures = { checkedAt: 0, artifacts: [] as unknown[] };
  private draining: Promise<void> = Promise.resolve();
  private isDrainDue = false;
  private pendingBytes = 0;

  constructor(relay: Relay) {
    this.relay = relay;
    this.scanner = new Scanner([], {
      name: 'the lines',
      isEndless: true,
      entryOf: (text, line) => this.entryOf(text, line),
      onRaise: (fault, entry) => this.note(fault, entry, false),
      onRepeat: (fault, entry) => this.note(fault, entry, false),
      onClear: (fault, entry) => this.note(fault, entry, true),
      onProblem: (problem) => relay.monitor.refused(problem),
    });
  }

  /** Takes whole lines from one sender. The result resolves once their faults have reached the disk. */
  take(lines: Buffer, origin: Sender): Promise<void> {
    const { scanner } = this;
    const before = scanner.lines;
    this.loadSignatures();
    this.origin = origin;
    scanner.feed([lines]);
    this.relay.monitor.metrics.lines.inc({ result: 'taken' }, scanner.lines - before);
    return this.drain();
  }

  /** Takes one line that a person has sent, and returns the session that it starts or joins, if any. */
  async takeOne(line: string, device: string): Promise<Admission | undefined> {
    const admitted: Admission[] = [];
    const origin = { via: 'tend fault send', device, trustsHost: false, isSentByHand: true };
    await this.take(Buffer.from(`${line}\n`), { ...origin, onAdmitted: (admission) => admitted.push(admission) });
    return admitted[0];
  }

  /** Has the detector notice the clear line of a waiting session, which another source or an earlier relay may have begun. */
  watchForClear({ opening }: History): void {
    const { device_hostname: name, alert_vars: values } = opening.alert;
    if (opening.rollbackOf) return;
    this.loadSignatures();
    const device = findDevice(this.relay.settings, name)?.name ?? name;
    const variables = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)]));
    this.scanner.assumeOpen(alertIdOf(opening), variables, {
      time: host().now(),
      device,
      text: '',
      line: 0,
      stamp: undefined,
    });
  }

  /** The signatures are looked at only when they are needed, so an idle relay reads nothing. */
  loadSignatures(): void {
    const { reader } = this.relay.runner.sources;
    if (performance.now() < this.signatures.checkedAt + SIGNATURES_FRESH_MS && this.signatures.checkedAt > 0) return;
    const groups = signatureGroups(reader);
    const artifacts = groups.flatMap((group) => group.artifacts);
    const earlier = this.signatures.artifacts;
    this.signatures = { checkedAt: performance.now(), artifacts };
    if (artifacts.length === earlier.length && artifacts.every((artifact, at) => artifact === earlier[at])) return;
    const { rules, problems } = rulesOf(groups);
    for (const problem of [...misnamedProblems(reader), ...problems]) this.relay.monitor.refused(problem);
    this.scanner.setRules(rules);
    // A signature that has changed starts with no open faults.
    for (const id of earlier.length > 0 ? this.relay.scheduler.waitingSince.keys() : []) {
      const history = this.relay.runner.sessionIndex.session(id)?.history;
      if (history) this.watchForClear(history);
    }
  }

  private entryOf(text: string, line: number): LogEntry | undefined {
    const { monitor, settings } = this.relay;
    const placed = placeLine(text, this.origin, settings, host().now());
    if (typeof placed !== 'string') return { ...placed, text, line };
    monitor.metrics.lines.inc({ result: 'dropped' });
    monitor.refused(`Dropped a line: ${placed}`);
    return undefined;
  }

  private note(fault: Fault, { text }: LogEntry, isClear: boolean): void {
    const { monitor } = this.relay;
    const key = JSON.stringify([isClear, fault.alert_def_id, fault.device, fault.alert_vars]);
    const known = this.pending.get(key);
    if (known) Object.assign(known, { count: known.count + 1, at: host().now(), origin: this.origin });
    else if (this.pending.size < MAX_PENDING && this.pendingBytes < MAX_PENDING_BYTES) {
      this.pending.set(key, { fault, isClear, text, origin: this.origin, count: 1, at: host().now() });
      this.pendingBytes += key.length + text.length;
    } else {
      monitor.metrics.alerts.inc({ result: 'refused' });
      monitor.refused('Refused a fault: lines have raised too many that are not stored yet');
    }
  }

  private drain(): Promise<void> {
    if (this.isDrainDue || this.pending.size === 0) return this.draining;
    this.isDrainDue = true;
    this.draining = this.draining.then(async () => {
      this.isDrainDue = false;
      for (const key of [...this.pending.keys()]) {
        const item = this.pending.get(key);
        this.pending.delete(key);
        this.pendingBytes -= key.length + (item?.text.length ?? 0);
        while (item && !(await this.pass(item))) await sleep(RETRY_MS);
      }
    });
    return this.draining;
  }

  /** Returns false if the fault has to be tried again, as on a full disk. */
  private async pass({ fault, isClear, text, origin, count, at }: Pending): Promise<boolean> {
    const { relay } = this;
    const { metrics } = relay.monitor;
    try {
      const alert = alertOf(
        { alertId: fault.alert_def_id, device: fault.device, variables: fault.alert_vars, line: text, via: origin.via },
        at,
      );
      if (isClear) return await relay.clear(alert).then(() => true);
      const admission = await relay.admit(alert, {
        lines: { count, at },
        beforeNew: (opening) => this.requireAllowed(opening),
      });
      origin.onAdmitted?.(admission);
      metrics.alerts.inc({ result: 'taken' }, count);
    } catch (error) {
      const mayPass = isExpected(error) && !(error instanceof TendError) && !origin.isSentByHand;
      if (!mayPass) metrics.alerts.inc({ result: 'refused' }, count);
      relay.monitor.refused(`${mayPass ? 'A fault has to wait' : 'Refused a fault'}: ${reasonOf(error)}`);
      return !mayPass;
    }
    return true;
  }

  private requireAllowed({ alert, device }: Parameters<NonNullable<AdmissionRules['beforeNew']>>[0]): void {
    const { settings } = this.relay;
    const now = host().now();
    // With RADKit any name is a device, so only the inventory keeps the list of names short.
    const isListed = device !== undefined && listedDevice(settings, alert.device_hostname) !== undefined;
    const name = isListed ? alert.device_hostname : 'the devices that are not listed';
    const limit = settings.faults?.max_sessions_per_device ?? DEFAULT_SESSIONS_PER_DEVICE;
    const recent = (this.starts.get(name) ?? []).filter((time) => time > now - RATE_WINDOW_MS);
    if (recent.length >= limit)
      throw new TooManyAlerts(
        `lines have started ${limit} sessions in ten minutes for ${name}. faults.max_sessions_per_device in ${SETTINGS_FILE} sets that limit`,
      );
    this.relay.requireRoom(1);
    this.starts.set(name, [...recent, now]);
  }
}
