import { withLock } from '../../base/lock.ts';
import type { History } from '../state/history.ts';
import { readRepeats } from '../state/repeats.ts';
import type { SessionIndex } from '../state/session-index.ts';
import { admit, type RepairSources } from './intake.ts';
import type { Recorder } from './recorder.ts';
import { changesToRollBack, requestRollback } from './rollback-request.ts';

/** Returns whether a session that ends badly should ask for a rollback. One that was sent to the end, or refused, is not asked for again. */
export function needsRollbackRequest({ store, history }: Recorder): boolean {
  const effect = history.run?.state.effect;
  // The repair has worked, although it could not be saved or confirmed.
  if (effect?.kind === 'end' && effect.outcome === 'resolution') return false;
  const [newest] = changesToRollBack(store, history);
  const sent = history.requests[(newest?.requests.at(-1) ?? 0) - 1]?.followUps.rollback;
  return newest !== undefined && !(sent?.isFinished && (!sent.problem || sent.isRefused));
}

/** Returns the incident id of the last repeat that came after the reads by which the session was resolved. */
async function lateRepeatOf({ store, id }: Recorder, { repeatsVerified }: History): Promise<string | undefined> {
  // An alert that found the session open has been counted by the time this lock is free.
  const repeats = await withLock(store.path('intake'), () => readRepeats(store, id));
  return repeats.slice(repeatsVerified ?? Infinity).findLast(({ ownLine }) => !ownLine)?.incidentId;
}

/** Opens the session that has to follow one that has ended, if any has to. */
export async function continueSession(index: SessionIndex, sources: RepairSources, recorder: Recorder): Promise<void> {
  const { history } = recorder;
  const { end, opening, continuation } = history;
  if (!end || continuation) return;
  if (end.ending !== 'resolved') {
    if (!needsRollbackRequest(recorder)) return;
    const session = await requestRollback(index, history, `That session is ${end.ending}: ${end.message}`);
    recorder.record(
      { type: 'continued', session, isRollback: true },
      recorder.block('ROLLBACK_REQUESTED', { details: session }),
    );
    return;
  }
  const incidentId = await lateRepeatOf(recorder, history);
  if (!incidentId) return;
  const { id: session } = await admit(index, sources, { ...opening.alert, incident_id: incidentId }, opening.source);
  const details = `the alert came again after the device was read, so ${session} looks at it anew`;
  recorder.record({ type: 'continued', session, isRollback: false }, recorder.block('ALERT_REPEATED', { details }));
}
