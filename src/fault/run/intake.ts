import { posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { firstError, quoteFinding } from '../../base/findings.ts';
import type { Remote } from '../../base/git/remote.ts';
import { webAddress } from '../../base/git/remote.ts';
import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { fingerprint, objectFrom } from '../../base/json.ts';
import { withLock } from '../../base/lock.ts';
import { SETTINGS_FILE } from '../../base/settings.ts';
import { sameWord } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { checkChanges } from '../../ia/checks/changes.ts';
import { Report } from '../../ia/checks/report.ts';
import type { Reader } from '../../ia/files/reader.ts';
import { lookUpFault } from '../../ia/matching/lookup.ts';
import { extractedBy } from '../../ia/schemas/signature.ts';
import { type Alert, eventTextsOf } from '../alerts/alert.ts';
import { identifyingVariables } from '../alerts/variables.ts';
import { findDevice } from '../devices/names.ts';
import { block } from '../log/blocks.ts';
import { readFaultSettings } from '../settings.ts';
import { alertIdOf, type Opening, type Repair } from '../state/journal.ts';
import { REPEATS_FILE } from '../state/session.ts';
import type { SessionIndex } from '../state/session-index.ts';
import { openSessionWith, storeSession } from './opening.ts';

const DEFAULT_APPROVAL_MINUTES = 30;

export interface Admission {
  id: string;
  incidentId: string;
  alertId: string;
  /** How often this alert has been repeated. If it is above 0, the alert joined an open session. */
  repeats: number;
}

export interface RepairSources {
  /** The reader reads the real repository, even when a dry run keeps its session in a temporary folder. */
  reader: Reader;
  remote: Remote;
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

/**
 * Stores the alert as a new session, with a copy of the artifacts and settings that the session will need. If the alert
 * repeats an open session, it is counted there instead.
 */
export function admit(
  index: SessionIndex,
  sources: RepairSources,
  received: Alert,
  source: Opening['source'],
): Promise<Admission> {
  const { store } = index;
  store.makeFolder(store.path());
  return withLock(store.path('intake'), () => {
    const at = host().now();
    const read = attempt(() => readFaultSettings(sources.reader.root));
    const settings = read instanceof TendError ? {} : read;
    const { name = received.device_hostname, device } = findDevice(settings, received.device_hostname) ?? {};
    const alert = sameWord(name, received.device_hostname) ? received : { ...received, device_hostname: name };
    const { repair: found, log } = findRepair(sources, alert, at);
    const repair = typeof found === 'string' ? undefined : found;
    const key = repeatKeyOf({ alert, repair });
    const earlier = openSessionWith(index, key, at);
    if (earlier) {
      store.append(store.sessionFile(earlier.id, REPEATS_FILE), `${isoTime(at)} ${alert.incident_id}\n`, true);
      return { id: earlier.id, incidentId: earlier.incidentId, alertId: earlier.alertId, repeats: earlier.repeats + 1 };
    }

    const obstacles = [
      typeof found === 'string' && found,
      read instanceof TendError && read.message,
      !device && `${name} is not among the devices of ${SETTINGS_FILE}. \`tend fault device add\` records one`,
    ];
    const opening = {
      alert,
      source,
      device,
      repair,
      approvalMinutes: settings.faults?.approval_minutes ?? DEFAULT_APPROVAL_MINUTES,
      obstacle: obstacles.find((obstacle) => typeof obstacle === 'string'),
    };
    const id = storeSession(store, key, opening, { log });
    return { id, incidentId: alert.incident_id, alertId: alertIdOf(opening), repeats: 0 };
  });
}
