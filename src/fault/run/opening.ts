import { join } from 'node:path';
import { statOf } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { unusedName } from '../../base/text.ts';
import { fileTime } from '../../base/times.ts';
import { block, bullets } from '../log/blocks.ts';
import { logFileOf } from '../places.ts';
import { alertIdOf, type Entry, JOURNAL, JOURNAL_VERSION, type Opening } from '../state/journal.ts';
import { noteSession } from '../state/recent.ts';
import { isOver, type Session, stateOf } from '../state/session.ts';
import type { SessionIndex } from '../state/session-index.ts';
import type { SessionStore } from '../state/store.ts';

// The callers of these functions hold the intake lock.

function headerOf({ alert, source, repair, device, rollbackOf }: Opening, at: number): string {
  const { incident_id: incident, device_hostname: name, mode } = alert;
  const alertId = alertIdOf({ alert, repair });
  const header = {
    started: fileTime(at),
    incident_id: incident,
    incident_id_source: source,
    mode: 'strict',
    alert_def_id: alertId,
    rollback_of: rollbackOf?.session,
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
 * Returns the session that a repeat with this key would join. One that could not even begin takes repeats until it is
 * acknowledged, if its key includes its obstacle, as it does since version 2.
 */
export function openSessionWith(index: SessionIndex, key: string, now: number): Session | undefined {
  const id = index.store.latestWith(key);
  const session = id ? index.session(id) : undefined;
  const { history, stop, isAcknowledged } = session ?? {};
  if (!session || !history) return undefined;
  if (history.opening.obstacle && history.opening.key) return isAcknowledged ? undefined : session;
  return stop || isOver(stateOf(session, now)) ? undefined : session;
}

/** Writes the first entry of a new session, and returns its id. `log` follows the header. */
export function storeSession(
  store: SessionStore,
  key: string,
  fields: Omit<Opening, 'id' | 'version'>,
  { log = '', beforeOpening }: { log?: string; beforeOpening?(id: string): void },
): string {
  const at = host().now();
  const name = fields.alert.device_hostname;
  const isTaken = (id: string): boolean =>
    Boolean(statOf(store.path('sessions', id)) ?? statOf(join(store.root, logFileOf(id))));
  const id = unusedName(`${fileTime(at)}-${alertIdOf(fields)}-${name}`, isTaken, '-');
  const opening: Opening = { version: JOURNAL_VERSION, id, key, ...fields };
  const entry: Entry = { type: 'opened', at, ...opening, log: headerOf(opening, at) + log };
  beforeOpening?.(id);
  store.markOpen(id, key);
  noteSession(store, name, id, at);
  store.append(store.sessionFile(id, JOURNAL), `${JSON.stringify(entry)}\n`, true);
  return id;
}
