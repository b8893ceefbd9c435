import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt, TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { isRunning, type Process } from '../../base/processes.ts';
import { readLog } from '../log/read.ts';
import { logFileOf } from '../places.ts';
import { describeChanges } from './changes.ts';
import { History } from './history.ts';
import { alertIdOf, type Decision, type Ending, type Repair, readJournal } from './journal.ts';
import { lockHolder } from './locks.ts';
import { type Note, noteFacts, readNotes } from './notes.ts';
import { repeatsOf } from './repeats.ts';
import type { SessionStore } from './store.ts';

export type State = 'running' | 'waiting' | 'interrupted' | Ending;

/** Who did something, and when. */
export interface UserAction {
  by: string;
  at: number;
}

/** What a session's files say about it. Its state also depends on the time, and on whether its runner is alive. */
export interface Session {
  id: string;
  file: string;
  incidentId: string;
  alertId: string;
  device: string;
  lastWriteAt: number;
  repeats: number;
  isAcknowledged: boolean;
  notes: Note[];
  /** Only a session that was run in this clone has a history. Any other has just a log, and cannot be resumed. */
  history?: History;
  holder?: Process;
  /** The answer to the pending request, which the runner may not have seen yet. */
  decision?: Decision;
  stop?: UserAction;
  logged?: { state: State; message: string; commands: string[]; requestAt?: number };
}

export const decisionFile = (number: number): string => `decision-${number}.json`;
export const STOP_FILE = 'stop.json';
export const acknowledgementOf = (store: SessionStore, id: string): string => store.path('acknowledged', `${id}.json`);

type Common = Pick<Session, 'id' | 'file' | 'isAcknowledged' | 'notes'>;

const repairs = new Map<string, Repair>();

/** Returns an equal repair that was read before, if there is one. Thousands of sessions may each have a copy of one workflow. */
function shared(repair: Repair): Repair {
  const known = repairs.get(repair.faultName);
  if (known && isDeepStrictEqual(known, repair)) return known;
  repairs.set(repair.faultName, repair);
  return repair;
}

function fromJournal(store: SessionStore, common: Common): Session | undefined {
  const { id } = common;
  const history = History.of(readJournal(store, id).entries);
  if (!history) return undefined;
  history.opening.repair &&= shared(history.opening.repair);
  const { alert } = history.opening;
  const { pending, end } = history;
  return {
    ...common,
    incidentId: alert.incident_id,
    alertId: alertIdOf(history.opening),
    device: alert.device_hostname,
    lastWriteAt: history.lastAt,
    repeats: repeatsOf(store, id),
    history,
    holder: history.entryTypes.has('closed') ? undefined : lockHolder(store, store.path('sessions', id)),
    decision: pending && store.read<Decision>(store.sessionFile(id, decisionFile(pending.approval.number))),
    stop: end ? undefined : store.read<UserAction>(store.sessionFile(id, STOP_FILE)),
  };
}

/**
 * Reads a session. If its state files are unreadable, it falls back to the log, so that listing sessions still works.
 */
export function readSession(store: SessionStore, id: string): Session | undefined {
  const file = logFileOf(id);
  const common = {
    id,
    file,
    isAcknowledged: statOf(acknowledgementOf(store, id)) !== undefined,
    notes: readNotes(store, id),
  };
  const ours = attempt(() => fromJournal(store, common));
  if (ours && !(ours instanceof TendError)) return ours;
  const lastWriteAt = statOf(join(store.root, file))?.mtimeMs;
  if (lastWriteAt === undefined) return undefined;
  const { incidentId, alertId, device, ...logged } = readLog(store.root, id);
  const isInterrupted = ours && (logged.state === 'running' || logged.state === 'waiting');
  return {
    ...common,
    incidentId,
    alertId,
    device,
    lastWriteAt,
    repeats: 0,
    logged: isInterrupted ? { state: 'interrupted', message: ours.message, commands: [] } : logged,
  };
}

export const hasRunner = ({ holder }: Session): boolean => isRunning(holder);

/** Returns the session's state. An ending that is certain counts at once, even if no runner has recorded it yet. */
export function stateOf(session: Session, now: number): State {
  const { history, logged, decision, stop } = session;
  if (!history) return logged?.state ?? 'running';
  const { end, pending } = history;
  if (end) return end.ending;
  // The session lasts until its timer has run out, since only then is the device's configuration known.
  if (history.timed && !pending) return hasRunner(session) ? 'running' : 'interrupted';
  if (decision?.verdict === 'deny') return 'denied';
  if (decision?.verdict === 'expire') return 'expired';
  if (pending && !decision && !stop) return now < pending.approval.expiresAt ? 'waiting' : 'expired';
  if (hasRunner(session)) return 'running';
  return stop && !pending?.isSent ? 'escalated' : 'interrupted';
}

export const isOver = (state: State): boolean => !['running', 'waiting', 'interrupted'].includes(state);

/** Returns whether a session in this state ended badly, and so stays in the inbox until someone acknowledges it. */
export const needsAcknowledgement = (state: State): boolean => ['escalated', 'failed', 'expired'].includes(state);

function describeUnrecordedEnd({ decision, stop }: Session, state: State): string {
  if (state === 'denied') return `Denied by ${decision?.by}.`;
  if (state === 'expired') return 'Nobody answered in time, and the change was not sent.';
  return state === 'escalated' ? `Stopped by ${stop?.by}.` : '';
}

/** Says how the session ended, starting with what it changed. Returns an empty text if it has not ended. */
export function outcomeOf(session: Session, now: number): string {
  const { history, logged } = session;
  if (history?.end || !history) return history?.end?.message ?? logged?.message ?? '';
  const ending = describeUnrecordedEnd(session, stateOf(session, now));
  return ending && `${describeChanges(history)} ${ending}`.trim();
}

/** Returns the session's end, even if it is only certain and no runner has recorded it. */
export function endOf(session: Session, now: number): History['end'] {
  const { history, decision, stop } = session;
  const state = stateOf(session, now);
  if (history?.end || !isOver(state)) return history?.end;
  const at = decision?.at ?? stop?.at ?? history?.pending?.approval.expiresAt ?? now;
  return { ending: state as Ending, message: outcomeOf(session, now), isByWorkflow: state === 'denied', at };
}

export interface SessionFacts {
  id: string;
  state: State;
  approval: { expires_at: string | null } | null;
  repeats: number;
  message: string;
  has_runner: boolean;
  [other: string]: unknown;
}

/**
 * Returns the session as JSON for `fault list`. A request from another agent's log has no id or digest, and can be
 * answered only on the screen.
 */
export function sessionFacts(session: Session, now: number): SessionFacts {
  const { id, file, alertId, device, incidentId, repeats, history, logged } = session;
  const state = stateOf(session, now);
  const approval = history?.pending?.approval;
  const waitsFor = {
    id: approval?.id ?? null,
    digest: approval?.digest ?? null,
    commands: approval?.commands ?? logged?.commands ?? [],
    rollback: approval?.rollback?.lines ?? null,
    confirm: approval?.confirm?.lines ?? null,
    confirm_within: approval?.confirm?.timer?.seconds ?? null,
    save: approval?.save?.lines ?? null,
    expires_at: approval ? new Date(approval.expiresAt).toISOString() : null,
  };
  return {
    id,
    file,
    alert_def_id: alertId,
    device,
    state,
    approval: state === 'waiting' ? waitsFor : null,
    incident_id: incidentId,
    repeats,
    message: outcomeOf(session, now),
    acknowledged: session.isAcknowledged,
    has_runner: hasRunner(session),
    notes: session.notes.map(noteFacts),
    rollback_of: history?.opening.rollbackOf?.session ?? null,
  };
}
