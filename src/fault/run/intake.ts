import { posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { firstError, quoteFinding } from '../../base/findings.ts';
import type { Remote } from '../../base/git/remote.ts';
import { webAddress } from '../../base/git/remote.ts';
import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { fingerprint, objectFrom } from '../../base/json.ts';
import { withLock } from '../../base/lock.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { sameWord } from '../../base/text.ts';
import { checkChanges } from '../../ia/checks/changes.ts';
import { Report } from '../../ia/checks/report.ts';
import type { Reader } from '../../ia/files/reader.ts';
import { lookUpFault } from '../../ia/matching/lookup.ts';
import { extractedBy } from '../../ia/schemas/signature.ts';
import { type Alert, eventTextsOf } from '../alerts/alert.ts';
import { identifyingVariables } from '../alerts/variables.ts';
import { deviceOfHost, findDevice } from '../devices/names.ts';
import { block, fenced } from '../log/blocks.ts';
import { Masker } from '../log/mask.ts';
import { type FaultSettings, readFaultSettings } from '../settings.ts';
import { alertIdOf, type Opening, type Repair } from '../state/journal.ts';
import { sessionBehind } from '../state/own-lines.ts';
import { addClear, addRepeats, MAX_REPEATS } from '../state/repeats.ts';
import { rememberAlert, sessionOfAlert } from '../state/seen-alerts.ts';
import type { Session } from '../state/session.ts';
import type { SessionIndex } from '../state/session-index.ts';
import { openSessionWith, storeSession } from './opening.ts';

const DEFAULT_APPROVAL_MINUTES = 30;

export interface Admission {
  id: string;
  incidentId: string;
  alertId: string;
  repeats: number;
  /** If the session is not new, the alert has joined it. */
  isNew: boolean;
}

export interface RepairSources {
  /** The reader reads the real repository, even when a dry run keeps its session in a temporary folder. */
  reader: Reader;
  remote: Remote;
  /** A relay gives the last settings that had no mistake. */
  settings?(): FaultSettings;
}

/** Looks up the alert's repair. If there is none, `repair` is a text that says why. */
function findRepair(
  { reader, remote }: RepairSources,
  alert: Alert,
  at: number,
): { repair: Repair | string; log: string } {
  const { block: found, problems } = lookUpFault(reader, alert.alert_def_id, eventTextsOf(alert));
  const { fs_path: fsPath, raw_path: rawPath } = found.artifacts;
  const folder = posix.dirname(rawPath === 'none' ? fsPath : rawPath);
  const url = folder === '.' ? undefined : webAddress(remote, 'tree', folder);
  const candidates = found.candidates.map(({ alert_def_id: id, fault_name: name }) => `${id} ${name}`).join(', ');
  const log = block(at, 'IA_ARTIFACTS_LOADED', {
    incident_id: alert.incident_id,
    match_method: found.match_method,
    alert_def_id: found.alert_def_id,
    fault_name: found.fault_name,
    alert_definition_bundle_url: url ?? 'none',
    fs_path: fsPath,
    raw_path: rawPath,
    candidates,
    problems: problems.join(' '),
  });
  if (found.match_method === 'none') return { repair: 'No matching fault signature found', log };
  if (found.alert_def_id === 'unknown') return { repair: `The alert fits several signatures: ${candidates}`, log };
  if (rawPath === 'none') return { repair: `${found.alert_def_id} has no repair workflow`, log };
  const { workflow, findings, settingsFile } = reader.artifact(rawPath);
  const error = firstError(findings);
  if (!workflow)
    return {
      repair: `The workflow cannot be read: ${error ? quoteFinding(error) : rawPath}`,
      log,
    };
  const signature = fsPath === 'none' ? undefined : reader.artifact(fsPath).signature;
  const report = settingsFile && new Report(settingsFile);
  if (report) checkChanges(workflow, signature ? extractedBy(signature) : [], report);
  const settingsError = firstError([...(settingsFile?.findings ?? []), ...(report?.findings ?? [])]);
  // A change must not go ahead without the rollback that was meant for it.
  if (settingsError) return { repair: `The repair cannot be run: ${quoteFinding(settingsError)}`, log };
  const osVersions = signature?.metadata.os_versions ?? [];
  const settings = workflow.settings && { changes: workflow.settings.changes };
  return {
    repair: {
      alertId: found.alert_def_id,
      faultName: found.fault_name,
      severity: signature?.metadata.severity,
      description: signature?.metadata.description,
      folder,
      url,
      osVersions,
      workflow: { ...workflow, settings },
    },
    log,
  };
}

/** Returns a key that is the same for all repeats of an alert. */
function repeatKeyOf(opening: Pick<Opening, 'alert' | 'repair'>): string {
  const values = Object.entries(identifyingVariables(opening)).map(
    ([name, value]) => [name, typeof value === 'object' ? value : String(value)] as const,
  );
  const parts = [alertIdOf(opening), opening.alert.device_hostname.toLowerCase(), objectFrom(values)];
  return sha256(fingerprint(parts)).slice(0, 20);
}

/** Returns the key of a session that cannot begin. The alerts of a device that is not listed share one for each fault. */
const blockedKeyOf = (opening: Pick<Opening, 'alert' | 'repair' | 'device' | 'obstacle'>, key: string): string =>
  sha256(
    fingerprint([
      opening.device ? key : alertIdOf(opening),
      opening.alert.device_hostname.toLowerCase(),
      opening.obstacle ?? '',
    ]),
  ).slice(0, 20);

/** Returns the log block that keeps the line or the alert which began a session. */
function receivedBlock(alert: Alert, at: number): string {
  const masker = new Masker();
  const lines = eventTextsOf(alert).flatMap((text) => masker.maskOutput(text).split('\n'));
  const { _raw, ...variables } = alert.alert_vars;
  const fields = {
    incident_id: alert.incident_id,
    via: alert.via,
    line: lines[0],
    alert_vars: masker.maskMessage(JSON.stringify(variables)),
  };
  return block(at, 'ALERT_RECEIVED', fields) + fenced(lines.length > 1 ? lines : []);
}

/** Returns what a session for this alert would begin with, which includes a copy of the artifacts and settings that it needs. */
function prepare(sources: RepairSources, received: Alert, source: Opening['source'], at: number) {
  const read = attempt(() => sources.settings?.() ?? readFaultSettings(sources.reader.root));
  const settings = read instanceof TendError ? {} : read;
  const { name = received.device_hostname, device } =
    (received.via ? deviceOfHost(settings, received.device_hostname) : undefined) ??
    findDevice(settings, received.device_hostname) ??
    {};
  const alert = sameWord(name, received.device_hostname) ? received : { ...received, device_hostname: name };
  const { repair: found, log } = findRepair(sources, alert, at);
  const obstacles = [
    typeof found === 'string' && found,
    read instanceof TendError && read.message,
    !device && `${name} is not among the devices of ${SETTINGS_FILE}. \`tend fault device add\` records one`,
  ];
  const opening = {
    alert,
    source,
    device,
    repair: typeof found === 'string' ? undefined : found,
    approvalMinutes: settings.faults?.approval_minutes ?? DEFAULT_APPROVAL_MINUTES,
    obstacle: obstacles.find((obstacle) => typeof obstacle === 'string'),
  };
  return { opening, key: repeatKeyOf(opening), log };
}

export interface AdmissionRules {
  /** The alert stands for this many log lines, of which the last arrived at this time. */
  lines?: { count: number; at: number };
  /** An alert with this identity starts at most one session, however often it comes. */
  identity?: string;
  /** This is called before a session is opened, and may throw to refuse it. */
  beforeNew?(opening: Pick<Opening, 'alert' | 'device'>): void;
}

/** This error says that an alert was turned away because there are too many. */
export class TooManyAlerts extends TendError {}

const admissionTo = ({ id, incidentId, alertId }: Session, repeats: number): Admission => ({
  id,
  incidentId,
  alertId,
  repeats,
  isNew: false,
});

/** Stores the alert as a new session. If it repeats an open session, or was caused by one, it is counted there instead. */
export function admit(
  index: SessionIndex,
  sources: RepairSources,
  received: Alert,
  source: Opening['source'],
  { lines, identity, beforeNew }: AdmissionRules = {},
): Promise<Admission> {
  const { store } = index;
  store.makeFolder(store.path());
  return withLock(store.path('intake'), () => {
    const at = host().now();
    const seen = identity === undefined ? undefined : sessionOfAlert(index, identity);
    if (seen) return admissionTo(seen, seen.repeats);
    const { opening, key, log } = prepare(sources, received, source, at);
    const { alert } = opening;
    const isSameFault = ({ history }: Session): boolean =>
      history !== undefined && repeatKeyOf(history.opening) === key;
    const cause = lines && sessionBehind(index, alert, isSameFault, lines.at);
    const blockedKey = opening.obstacle && blockedKeyOf(opening, key);
    const earlier =
      cause ?? openSessionWith(index, key, at) ?? (blockedKey ? openSessionWith(index, blockedKey, at) : undefined);
    const remember = (id: string): void => void (identity && rememberAlert(store, identity, id));
    if (earlier) {
      const count = Math.min(lines?.count ?? 1, MAX_REPEATS - earlier.repeats);
      // Only a sender that waits for this answer is told to slow down. Other repeats are no longer counted.
      if (count <= 0 && !lines && !identity)
        throw new TooManyAlerts(`Too many alerts: a session has been repeated ${MAX_REPEATS} times`);
      const repeat = { incidentId: alert.incident_id, ownLine: cause && eventTextsOf(alert)[0] };
      if (count > 0) addRepeats(store, earlier.id, repeat, count, at, !lines);
      remember(earlier.id);
      return admissionTo(earlier, earlier.repeats + Math.max(0, count));
    }
    beforeNew?.(opening);
    const id = storeSession(store, blockedKey || key, opening, {
      log: receivedBlock(alert, at) + log,
      beforeOpening: remember,
    });
    const repeats = Math.min((lines?.count ?? 1) - 1, MAX_REPEATS);
    if (repeats > 0) addRepeats(store, id, { incidentId: alert.incident_id }, repeats, at, false);
    return { id, incidentId: alert.incident_id, alertId: alertIdOf(opening), repeats, isNew: true };
  });
}

/** Tells the open session of this alert that its fault has cleared. Returns its id, if there is such a session. */
export function reportClear(index: SessionIndex, sources: RepairSources, alert: Alert): string | undefined {
  const at = host().now();
  const id = openSessionWith(index, prepare(sources, alert, 'relay', at).key, at)?.id;
  if (id) addClear(index.store, id);
  return id;
}
