import { host } from '../../base/host.ts';
import { isoTime } from '../../base/times.ts';
import { dialectOf } from '../devices/platforms/index.ts';
import { isSameConfig } from '../state/changes.ts';
import type { ApprovalRequest } from '../state/history.ts';
import type { Approval } from '../state/journal.ts';
import { type DeviceConnection, Halt, pollUntil, retryPauseMs } from './connection.ts';
import type { Recorder } from './recorder.ts';
import { sendFollowUp, uninterrupted } from './sending.ts';
import { noteEdit, recordComparison, takeSnapshot } from './snapshots.ts';

/** Junos looks at its timer once a minute, and any device needs a while to undo a change. */
const GRACE_MS = 90_000;

const timerMsOf = ({ confirm }: Approval): number => 1000 * (confirm?.timer?.seconds ?? 0);

/** Reserves the device for as long as a timer that starts now can last. */
export function reserveForTimer({ lock }: DeviceConnection, approval: Approval): void {
  if (approval.confirm) lock.reserveUntil(host().now() + timerMsOf(approval) + GRACE_MS);
}

function recordTimerEnd(recorder: Recorder, { number }: Approval, isUndone: boolean): void {
  recorder.record(
    isUndone ? { type: 'undone', requests: [number], by: 'timer' } : { type: 'timer-ended', request: number },
  );
}

async function sendConfirmation(connection: DeviceConnection, request: ApprovalRequest): Promise<string | undefined> {
  const { approval, after, sendingAt = 0, followUps } = request;
  if (!followUps.confirm) {
    // This read needs a new login, so a change that has cut off access is never confirmed.
    const config = await takeSnapshot(connection);
    if (host().now() >= sendingAt + timerMsOf(approval)) return 'its timer had run out';
    if (typeof config === 'string') return config;
    if (isSameConfig(config, request.before) && !isSameConfig(config, after)) return 'the device had already undone it';
    noteEdit(connection.recorder, config);
  }
  return uninterrupted(() => sendFollowUp(connection, request, 'confirm')).catch((error: unknown) => {
    if (error instanceof Halt) return error.message;
    throw error;
  });
}

/** Confirms the pending timed commit, if there is one. Returns a sentence about what went wrong, if anything did. */
export async function confirmTimer(connection: DeviceConnection): Promise<string | undefined> {
  const { recorder, lock } = connection;
  const request = recorder.history.timed;
  // An earlier runner may have seen the timer end, and died before it could end the session.
  const isUnconfirmed = ({ approval, isSent, undoneBy, followUps: { confirm } }: ApprovalRequest): boolean =>
    Boolean(approval.confirm && isSent && (undoneBy || !confirm?.isFinished || confirm.problem));
  if (!request)
    return recorder.history.requests.some(isUnconfirmed) ? 'The timed commit was not confirmed in time' : undefined;
  const { approval, before, after } = request;
  await pollUntil(() => lock.tryTake());
  const problem = await sendConfirmation(connection, request);
  if (problem) return `The timed commit was not confirmed: ${problem}`;
  const config = await takeSnapshot(connection);
  const isUndone = typeof config !== 'string' && isSameConfig(config, before) && !isSameConfig(config, after);
  recordComparison(recorder, { title: 'Once confirmed, against the configuration before', before, after: config });
  recordTimerEnd(recorder, approval, isUndone);
  if (typeof config === 'string') return `The timed commit was confirmed, but then ${config}`;
  return isUndone ? 'The confirmation came too late' : undefined;
}

/**
 * Waits until the device has undone the pending timed commit, if there is one. Returns a sentence if the configuration
 * is not as it was before. Stopping the session does not end the wait, since the device goes on counting.
 */
export async function awaitExpiry(connection: DeviceConnection): Promise<string | undefined> {
  const { recorder, lock, device, settings } = connection;
  const request = recorder.history.timed;
  if (!request) return undefined;
  const { approval, before, after, sendingAt = 0, sentAt = sendingAt } = request;
  const expiresAt = sentAt + timerMsOf(approval);
  const endsWithLogin = dialectOf(settings).timed?.needsOneLogin;
  await pollUntil(() => lock.tryTake());
  const details = `for the device to undo the timed commit, ${endsWithLogin ? 'now that its login ends' : `at ${isoTime(expiresAt)}`}`;
  recorder.record({ type: 'noted' }, recorder.block('WAITING', { details }));
  device.hangUp?.();
  for (let readAt = endsWithLogin ? 0 : expiresAt; ; readAt = host().now() + retryPauseMs()) {
    await pollUntil(() => host().now() >= readAt);
    const isLast = host().now() >= expiresAt + GRACE_MS;
    const config = await takeSnapshot(connection);
    const isUndone = typeof config !== 'string' && isSameConfig(config, before);
    if (!isUndone && !isLast) continue;
    recordComparison(recorder, { title: 'After the timer, against the configuration before', before, after: config });
    recordTimerEnd(recorder, approval, isUndone);
    if (isUndone) return undefined;
    if (typeof config === 'string') return `The timer has run out, but ${config}. Look at the device`;
    return isSameConfig(config, after)
      ? 'The timer has run out, but the change is STILL IN EFFECT. Another commit may have confirmed it'
      : 'The timer has run out, but the configuration is not as it was before the change. Look at its diff';
  }
}
