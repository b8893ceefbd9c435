import { host } from '../../base/host.ts';
import { withoutFullStop } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import type { RunEvent } from '../../ia/workflow/state.ts';
import type { Batch } from '../devices/device.ts';
import type { Notifiers } from '../notify/notifiers.ts';
import { digestOf } from '../state/answers.ts';
import { isSameConfig, mayHaveAltered } from '../state/changes.ts';
import type { ApprovalRequest } from '../state/history.ts';
import type { Approval, Decision, Snapshot } from '../state/journal.ts';
import { type DeviceConnection, Halt } from './connection.ts';
import type { DeviceOutput, Recorder } from './recorder.ts';
import type { ChangePlan } from './requests.ts';
import { describeApplied, sendOnce, sentBlocks, uninterrupted } from './sending.ts';
import { noteEdit, readable, recordComparison, takeSnapshot } from './snapshots.ts';
import { reserveForTimer } from './timed-commit.ts';
import { recordDecision, type Waiting, waitForDecision } from './waiting.ts';

const MAX_CHECKS = 2;
const ACTION_TYPES: Record<Approval['about'], DeviceOutput['action']> = {
  read: 'eval_cli',
  config_cli: 'config_cli',
  exec_cli: 'exec_cli',
  custom_action: 'exec_cli',
};

function requireInTime({ expiresAt, stepId }: Approval): true {
  if (host().now() < expiresAt) return true;
  throw new Halt('expired', `The approval at step ${stepId} ran out at ${isoTime(expiresAt)}, before it could be sent`);
}

function interruptedSend({ approval, applied }: ApprovalRequest): Halt {
  const known = applied ? 'What it left behind was not read' : 'Its outcome is unknown';
  const message = `The runner was interrupted while sending "${approval.commands.join('; ')}" at step ${approval.stepId}. ${known}. It is not sent again: look at the device`;
  return new Halt('escalated', message);
}

function eventOf(request: ApprovalRequest): RunEvent {
  const { approval, problem, applied = [] } = request;
  if (!problem) return { kind: 'done' };
  const message = `${approval.undoes ? 'In the rollback' : `At step ${approval.stepId}`} ${problem.message}${applied.length > 0 ? '' : `. ${describeApplied([])}`}`;
  return { kind: 'failed', outcome: problem.outcome, message, isAltered: mayHaveAltered(request) };
}

/** Every change goes through this gate. It waits for the decision on a request, and sends the change at most once. */
export class ApprovalGate {
  private readonly recorder: Recorder;
  private readonly connection: DeviceConnection;
  private readonly notifier: Notifiers;
  private readonly mayPark: boolean;

  constructor(connection: DeviceConnection, notifier: Notifiers, mayPark: boolean) {
    this.recorder = connection.recorder;
    this.connection = connection;
    this.notifier = notifier;
    this.mayPark = mayPark;
  }

  /** Waits until the request is answered or withdrawn, and returns which. Throws if it expires. */
  async awaitDecision(
    request: ApprovalRequest,
    hasCleared?: Waiting['hasCleared'],
  ): Promise<Decision['verdict'] | undefined> {
    const { recorder, connection, notifier, mayPark } = this;
    const { approval } = request;
    if (!request.decision) {
      recordDecision(recorder, approval, await waitForDecision(request, { connection, notifier, mayPark, hasCleared }));
      notifier.answered(request);
    }
    if (request.decision?.verdict === 'expire')
      throw new Halt(
        'expired',
        `Nobody answered the request of step ${approval.stepId} by ${isoTime(approval.expiresAt)}, so it was not sent`,
      );
    return request.decision?.verdict;
  }

  /**
   * Carries out an approved request under the device's lock, and returns how it went. `checkAgain` gets the
   * configuration as it is now. If it returns anything, nothing is sent and that is the result.
   */
  async carryOut<Instead>(
    request: ApprovalRequest,
    { batch, ...followUps }: ChangePlan,
    checkAgain: (config: Snapshot | undefined) => Promise<Instead | undefined>,
  ): Promise<RunEvent | Instead> {
    const { recorder, connection } = this;
    const { approval, decision } = request;
    const { about, stepId } = approval;
    if (request.isCompared) return eventOf(request);
    if (request.isSent) throw interruptedSend(request);
    if (
      decision?.digest !== digestOf(recorder.history.opening, { ...followUps, id: approval.id, commands: batch.lines })
    )
      throw new Halt('escalated', `The approval at step ${stepId} is for other commands, so nothing was sent`);
    if (about === 'custom_action') return { kind: 'done' };

    await connection.poll(() => requireInTime(approval) && connection.lock.tryTake());
    try {
      if (about === 'read') return await uninterrupted(() => this.send(request, batch, undefined));
      let read = await takeSnapshot(connection);
      // The second snapshot shows whether someone was editing while the checks were made. If so, they are made again.
      for (let checks = 0, isSettled = false; !isSettled && checks < MAX_CHECKS; checks++) {
        const earlier = readable(read);
        const instead = await checkAgain(earlier);
        if (instead) return instead;
        read = earlier ? await takeSnapshot(connection) : read;
        isSettled = !earlier || isSameConfig(earlier, readable(read));
      }
      const before = readable(read);
      noteEdit(recorder, before);
      if (!before && (approval.rollback || approval.confirm))
        throw new Halt(
          'escalated',
          `The change of step ${stepId} was not sent, since it could not be taken back safely: ${read}`,
        );
      return await uninterrupted(() => this.send(request, batch, read));
    } finally {
      connection.lock.release();
    }
  }

  /** `config` is the configuration before a change, or the reason why it is not known. A read has none. */
  private async send(request: ApprovalRequest, batch: Batch, config: Snapshot | string | undefined): Promise<RunEvent> {
    const { recorder, connection } = this;
    const { approval } = request;
    const { stepId, number } = approval;
    const before = readable(config);
    const sent = await sendOnce(connection, batch, `sent-${number}`, () => {
      requireInTime(approval);
      reserveForTimer(connection, approval);
      recorder.record({ type: 'sending', before });
    }).catch((error: unknown) => {
      if (!(error instanceof Halt) || request.isSent || error.ending === 'expired') throw error;
      throw new Halt(
        error.ending,
        `${withoutFullStop(error.message)}. The approved commands of step ${stepId} were not sent`,
      );
    });
    const { output: text, applied, problem, isTimerOff } = sent;
    const action = ACTION_TYPES[approval.about];
    const { log, captures } = sentBlocks(connection, action, { stepId, action, commands: batch.lines }, sent);
    recorder.record({ type: 'sent', applied, problem, isTimerOff }, log, captures);
    if (config === undefined) return problem ? eventOf(request) : { kind: 'output', text };
    if (request.hasTimer) reserveForTimer(connection, approval);
    if (request.isSent) {
      const after = before ? await takeSnapshot(connection) : config;
      const title = recorder.history.opening.rollbackOf ? 'The rollback' : `The change of step ${stepId}`;
      recordComparison(recorder, { title, accepted: applied, before, after, isAfter: true });
    }
    return eventOf(request);
  }
}
