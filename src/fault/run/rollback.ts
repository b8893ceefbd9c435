import { isDeepStrictEqual } from 'node:util';
import type { Rollback, RunEvent } from '../../ia/workflow/state.ts';
import { isSameConfig, standingChanges } from '../state/changes.ts';
import type { ApprovalRequest } from '../state/history.ts';
import type { StandingChange } from '../state/journal.ts';
import { type DeviceConnection, Halt } from './connection.ts';
import { plainBatch } from './requests.ts';
import { sendFollowUp, uninterrupted } from './sending.ts';
import { noteEdit, recordComparison, takeSnapshot } from './snapshots.ts';
import { awaitExpiry } from './timed-commit.ts';

/** Returns why the rollback must not be sent without asking, if there is a reason. */
async function obstacleTo(
  connection: DeviceConnection,
  { after }: StandingChange,
  { approval }: ApprovalRequest,
): Promise<string | undefined> {
  const { recorder } = connection;
  if (approval.confirm) return 'the device was to undo the change itself';
  if (!after) return 'the configuration after the change is not known';
  const config = await takeSnapshot(connection);
  if (typeof config === 'string') return config;
  noteEdit(recorder, config);
  if (recorder.history.wasEdited) return 'someone else has edited the configuration since the change';
  return isSameConfig(config, after) ? undefined : 'a later change has no rollback';
}

/** Returns a sentence about what went wrong, if anything did. */
async function sendAndCheck(
  connection: DeviceConnection,
  change: StandingChange,
  request: ApprovalRequest,
): Promise<string | undefined> {
  const { recorder } = connection;
  const { before, after, requests, rollback } = change;
  const appliedEarlier = recorder.history.allApplied.length;
  const problem = await sendFollowUp(connection, request, 'rollback');
  const config = await takeSnapshot(connection);
  const accepted = recorder.history.allApplied.slice(appliedEarlier);
  recordComparison(recorder, {
    title: `The rollback of step ${request.approval.stepId}`,
    before: after,
    after: config,
    accepted,
  });
  const isAsBefore = typeof config !== 'string' && isSameConfig(config, before);
  // The configuration shows whether configuration lines have worked, even if the runner died while sending them.
  if (isAsBefore && (!problem || rollback.platform)) {
    recorder.record({ type: 'undone', requests, by: 'rollback' });
    return undefined;
  }
  if (typeof config !== 'string')
    recordComparison(recorder, { title: 'What remains of the change', before, after: config });
  if (problem) return `The rollback FAILED, so look at the device: ${problem}`;
  return `The rollback was sent, but ${typeof config === 'string' ? config : 'the configuration is not as it was before the change'}`;
}

async function undo(connection: DeviceConnection, { about, commands }: Rollback): Promise<string | undefined> {
  const { recorder, lock } = connection;
  const { history } = recorder;
  const timerProblem = await awaitExpiry(connection);
  if (timerProblem) return timerProblem;
  const { lines } = plainBatch(history.opening, about, commands);
  const [change] = standingChanges(history);
  const request = history.requests[(change?.requests.at(-1) ?? 0) - 1];
  // The change left the configuration as it was, or has been undone already.
  if (!change || !request || !isDeepStrictEqual(change.rollback.lines, lines)) return undefined;
  await connection.poll(() => lock.tryTake());
  const obstacle = request.followUps.rollback ? undefined : await obstacleTo(connection, change, request);
  if (obstacle) return `The rollback was not sent: ${obstacle}`;
  return uninterrupted(() => sendAndCheck(connection, change, request));
}

/** Sends the rollback that the engine asks for, but only if the device is exactly as the change left it. */
export async function rollBack(connection: DeviceConnection, rollback: Rollback): Promise<RunEvent> {
  const message = await undo(connection, rollback)
    .catch((error: unknown) => {
      if (error instanceof Halt) return `The rollback was not sent. ${error.message}`;
      throw error;
    })
    .finally(() => connection.lock.release());
  return message ? { kind: 'failed', outcome: 'escalation', message } : { kind: 'done' };
}
