import { join, posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { firstError, quoteFinding } from '../../base/findings.ts';
import type { Remote } from '../../base/git/remote.ts';
import { webAddress } from '../../base/git/remote.ts';
import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { fingerprint, objectFrom } from '../../base/json.ts';
import { withLock } from '../../base/lock.ts';
import { SETTINGS_FILE } from '../../base/settings.ts';
import { unusedName } from '../../base/text.ts';
import { fileTime, isoTime } from '../../base/times.ts';
import type { Reader } from '../../ia/files/reader.ts';
import { lookUpFault } from '../../ia/matching/lookup.ts';
import { type Alert, eventTextsOf } from '../alerts/alert.ts';
import { identifyingVariables } from '../alerts/variables.ts';
import { settingsOfDevice } from '../devices/inventory.ts';
import { block, bullets } from '../log/blocks.ts';
import { logFileOf } from '../places.ts';
import { readFaultSettings } from '../settings.ts';
import { alertIdOf, type Entry, JOURNAL, JOURNAL_VERSION, type Opening, type Repair } from '../state/journal.ts';
import { isOver, REPEATS_FILE, type Session, stateOf } from '../state/session.ts';
import type { SessionIndex } from '../state/session-index.ts';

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
  const { workflow, findings } = reader.artifact(rawPath);
  const error = firstError(findings);
  if (!workflow)
    return {
      repair: `The workflow cannot be read: ${error ? quoteFinding(error) : rawPath}`,
      log,
    };
  const osVersions = (fsPath !== 'none' && reader.artifact(fsPath).signature?.metadata.os_versions) || [];
  return {
    repair: { alertId: found.alert_def_id, faultName: found.fault_name, folder, url, osVersions, workflow },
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

function headerOf({ alert, source, repair, device }: Opening, at: number): string {
  const { incident_id: incident, device_hostname: name, mode } = alert;
  const alertId = alertIdOf({ alert, repair });
  const header = {
    started: fileTime(at),
    incident_id: incident,
    incident_id_source: source,
    mode: 'strict',
    alert_def_id: alertId,
  };
  const remarks = [
    ...(mode === 'strict'
      ? []
      : [`The alert asked for ${mode}. It runs as strict, since tend follows a workflow as written.`]),
    ...(device?.via === 'simulated' ? [`${name} is a simulated router.`] : []),
  ];
  const notes = remarks.map((details) => block(at, 'NOTE', { incident_id: incident, details }));
  return `# Troubleshooting session: ${incident} / ${alertId} on ${name}\n\n${bullets(header)}${notes.join('')}`;
}

/**
 * Stores the alert as a new session, with a copy of the artifacts and settings that the session will need. If the alert
 * repeats an open session, it is counted there instead.
 */
export function admit(
  index: SessionIndex,
  sources: RepairSources,
  alert: Alert,
  source: Opening['source'],
): Promise<Admission> {
  const { store } = index;
  store.makeFolder(store.path());
  return withLock(store.path('intake'), () => {
    const at = host().now();
    const { repair: found, log } = findRepair(sources, alert, at);
    const repair = typeof found === 'string' ? undefined : found;
    const key = repeatKeyOf({ alert, repair });
    const isOpen = (session: Session | undefined): boolean =>
      Boolean(session?.history && !session.stop && !isOver(stateOf(session, at)));
    const earlier = store
      .openSessions()
      .flatMap((open) => (open.key === key ? [index.session(open.id)] : []))
      .find(isOpen);
    if (earlier) {
      store.append(store.sessionFile(earlier.id, REPEATS_FILE), `${isoTime(at)} ${alert.incident_id}\n`, true);
      return { id: earlier.id, incidentId: earlier.incidentId, alertId: earlier.alertId, repeats: earlier.repeats + 1 };
    }

    const { device_hostname: name, incident_id: incidentId } = alert;
    const alertId = alertIdOf({ alert, repair });
    const isTaken = (id: string): boolean =>
      Boolean(statOf(store.path('sessions', id)) ?? statOf(join(store.root, logFileOf(id))));
    const id = unusedName(`${fileTime(at)}-${alertId}-${name}`, isTaken, '-');
    const read = attempt(() => readFaultSettings(sources.reader.root));
    const settings = read instanceof TendError ? {} : read;
    const device = settingsOfDevice(settings, name);
    const obstacles = [
      typeof found === 'string' && found,
      read instanceof TendError && read.message,
      !device && `${name} is not among the devices of ${SETTINGS_FILE}. \`tend fault device add\` records one`,
    ];
    const opening: Opening = {
      version: JOURNAL_VERSION,
      id,
      alert,
      source,
      device,
      repair,
      approvalMinutes: settings.faults?.approval_minutes ?? DEFAULT_APPROVAL_MINUTES,
      obstacle: obstacles.find((obstacle) => typeof obstacle === 'string'),
    };
    const entry: Entry = { type: 'opened', at, ...opening, log: headerOf(opening, at) + log };
    store.markOpen(id, key);
    store.append(store.sessionFile(id, JOURNAL), `${JSON.stringify(entry)}\n`, true);
    return { id, incidentId, alertId, repeats: 0 };
  });
}
