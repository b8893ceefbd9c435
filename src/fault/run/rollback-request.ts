import { orUndefined, refusal } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { withLock } from '../../base/lock.ts';
import { GROUP_SETTINGS } from '../../ia/files/places.ts';
import { listedDevice } from '../devices/names.ts';
import { readFaultSettings } from '../settings.ts';
import { ROLLBACK_PREFIX } from '../state/briefing.ts';
import { calendarFor, readCalendar } from '../state/calendar.ts';
import { firstSnapshotOf, mayHaveAltered, standingChanges } from '../state/changes.ts';
import { EDIT_TITLE } from '../state/config-diff.ts';
import type { ApprovalRequest, History } from '../state/history.ts';
import type { RollbackPlan, StandingChange } from '../state/journal.ts';
import { tryLock } from '../state/locks.ts';
import { recentSessionsOf } from '../state/recent.ts';
import type { Session } from '../state/session.ts';
import type { SessionIndex } from '../state/session-index.ts';
import type { SessionStore } from '../state/store.ts';
import { openSessionWith, storeSession } from './opening.ts';
import { Recorder } from './recorder.ts';
import { type ChangePlan, raiseRequest, saveBatchOf } from './requests.ts';

// A rollback that a person has to approve is a session of its own, so the repair can end and be reported meanwhile.

/** This file is in the repair's folder once a later session has undone the change. */
export const undoneMarker = (store: SessionStore, session: string, { requests }: StandingChange): string =>
  store.sessionFile(session, `undone-${requests[0]}.json`);

/** Returns the changes of a session that can still be rolled back, newest first. */
export const changesToRollBack = (store: SessionStore, history: History): StandingChange[] =>
  standingChanges(history).filter((change) => !statOf(undoneMarker(store, history.opening.id, change)));

export const rollbackPlanOf = ({ opening }: History, { rollback: batch }: StandingChange): ChangePlan => ({
  batch,
  save: batch.platform && saveBatchOf(opening),
});

export function askForRollback(
  recorder: Recorder,
  { session, cause }: RollbackPlan,
  change: StandingChange,
): ApprovalRequest {
  return raiseRequest(recorder, rollbackPlanOf(recorder.history, change), {
    about: change.rollback.platform ? 'config_cli' : 'exec_cli',
    undoes: change.requests[0],
    stepId: 'rollback',
    stepName: `of ${session}`,
    objective: `Undo the change of ${session}. ${cause}`,
    afterwards: 'the configuration is compared with the one before the repair',
  });
}

/** Throws unless the session has a change that can be rolled back now. */
function requireRollback(store: SessionStore, history: History): void {
  const { opening, requests, end } = history;
  const { id, rollbackOf } = opening;
  if (rollbackOf) throw refusal(`${id} is itself a rollback. To ask for it again, name ${rollbackOf.session}.`);
  if (changesToRollBack(store, history).length > 0) {
    if (!end)
      throw refusal(`${id} has not been ended by its runner. Run \`tend fault stop\` or \`tend fault serve\` first.`);
    return;
  }
  const sent = requests.filter(({ isSent, approval }) => isSent && approval.about !== 'read');
  if (sent.length === 0) throw refusal(`${id} changed nothing, so there is nothing to roll back.`);
  if (sent.some(({ approval }) => approval.rollback)) throw refusal(`${id} has no change left to roll back.`);
  throw refusal(
    `the change of ${id} had no rollback in its group's ${GROUP_SETTINGS}, so it has to be undone by hand.`,
  );
}

/** Opens a session that asks to roll back what is left of this one, unless there is one already. Returns its id. */
export async function requestRollback(index: SessionIndex, history: History, cause: string): Promise<string> {
  const { store } = index;
  const { opening, context } = history;
  const { id: session, alert, repair, source, approvalMinutes } = opening;
  // Days may have passed since the repair, so the settings and the freezes are today's.
  const settings = orUndefined(() => readFaultSettings(store.root));
  const device = (settings && listedDevice(settings, alert.device_hostname)?.device) ?? opening.device;
  await readCalendar(store);
  const calendar = calendarFor(store, history);
  const key = sha256(`rollback ${session}`).slice(0, 20);
  return withLock(store.path('intake'), () => {
    const changes = changesToRollBack(store, history);
    const earlier = openSessionWith(index, key, host().now());
    if (earlier) return earlier.id;
    const plan = { session, cause, changes, first: firstSnapshotOf(history), latest: history.latestSnapshot };
    let release: (() => void) | undefined;
    const id = storeSession(
      store,
      key,
      {
        alert: { ...alert, incident_id: `${alert.incident_id}-rollback`, mode: 'strict' },
        repair: repair && { ...repair, faultName: ROLLBACK_PREFIX + repair.faultName },
        source,
        device,
        approvalMinutes,
        obstacle: undefined,
        rollbackOf: plan,
      },
      // No runner may take the session up before its request is written.
      {
        beforeOpening: (id) => {
          release = tryLock(store, store.path('sessions', id));
        },
      },
    );
    try {
      const recorder = new Recorder(store, id);
      if (context) recorder.record({ type: 'informed', context, calendar });
      const edit = history.wasEdited && history.diffs.findLast(({ title }) => title === EDIT_TITLE);
      if (edit) recorder.record({ type: 'compared', diff: edit, isEdit: true });
      if (changes[0]) askForRollback(recorder, plan, changes[0]);
      return id;
    } finally {
      release?.();
    }
  });
}

/** Returns the latest session of the last day that changed this device, if `typed` names a device that has one. */
export function findRepairOn(index: SessionIndex, typed: string, now: number): Session | undefined {
  const device = orUndefined(() => listedDevice(readFaultSettings(index.store.root), typed))?.name ?? typed;
  return recentSessionsOf(index, { id: '', device }, now).find(
    ({ history }) => history && !history.opening.rollbackOf && history.requests.some(mayHaveAltered),
  );
}

/** Raises the rollback request that a person has asked for. A dry run raises none, and returns no id. */
export async function askForLateRollback(
  index: SessionIndex,
  { id, history }: Session,
  by: string,
  isDryRun = false,
): Promise<{ id: string | undefined; commands: string[] }> {
  if (!history) throw refusal(`${id} was not run from this clone, so its changes are not known.`);
  requireRollback(index.store, history);
  const commands = changesToRollBack(index.store, history).flatMap(({ rollback }) => rollback.lines);
  return { id: isDryRun ? undefined : await requestRollback(index, history, `${by} asked for it.`), commands };
}
