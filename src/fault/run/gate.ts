import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { isoTime } from '../../base/times.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import type { RunEvent, RunState } from '../../ia/workflow/state.ts';
import { type Batch, DeviceError, type SendResult } from '../devices/device.ts';
import { fenced } from '../log/blocks.ts';
import { describeDecision, digestOf, recordFirstDecision } from '../state/answers.ts';
import type { ApprovalRequest } from '../state/history.ts';
import type { Approval, Decision } from '../state/journal.ts';
import { tryLock } from '../state/locks.ts';
import { decisionFile } from '../state/session.ts';
import type { Notifier } from '../webex/notifier.ts';
import { type DeviceConnection, Halt } from './connection.ts';
import { outputBlocks } from './log-entries.ts';
import { recheck } from './recheck.ts';
import type { DeviceOutput, Recorder } from './recorder.ts';
import { type ApprovalEffect, approvalFor } from './requests.ts';

const DECISION_EVENTS = { approve: 'APPROVED', deny: 'DENIED', expire: 'APPROVAL_EXPIRED' };
const ACTION_TYPES: Record<ApprovalEffect['about'], DeviceOutput['action']> = {
  read: 'eval_cli',
  config_cli: 'config_cli',
  exec_cli: 'exec_cli',
  custom_action: 'exec_cli',
};

/**
 * Every change that a workflow makes goes through this gate. It asks for approval, waits for the decision, checks the
 * device again, and sends the change at most once.
 */
export class ApprovalGate {
  /** The number of changes that this process is sending to devices right now. */
  static inFlight = 0;
  private readonly recorder: Recorder;
  private readonly connection: DeviceConnection;
  private readonly notifier: Notifier;
  private readonly workflow: Workflow;

  constructor(recorder: Recorder, connection: DeviceConnection, notifier: Notifier, workflow: Workflow) {
    this.recorder = recorder;
    this.connection = connection;
    this.notifier = notifier;
    this.workflow = workflow;
  }

  /** Returns the request once a person has answered it. A resumed session continues with its pending request. */
  async awaitDecision(state: RunState, effect: ApprovalEffect, { lines }: Batch): Promise<ApprovalRequest> {
    const { recorder, notifier } = this;
    const request = recorder.history.pending ?? this.ask(state, effect, lines);
    const { approval } = request;
    if (!request.decision) {
      notifier.card(request);
      const decision = await this.connection.poll(() => this.decisionOn(approval));
      const { verdict, by, via, at, reason } = decision;
      const who =
        verdict === 'expire'
          ? {}
          : { decision: DECISION_EVENTS[verdict], operator: by, via, decided_at: isoTime(at), reason };
      const fields = {
        step_id: approval.stepId,
        approval_id: approval.id,
        ...who,
        details: describeDecision(decision),
      };
      recorder.record({ type: 'answered', decision }, recorder.block(DECISION_EVENTS[verdict], fields));
      notifier.closeCard(request);
    }
    if (request.decision?.verdict === 'expire')
      throw new Halt(
        'expired',
        `Nobody answered the request of step ${approval.stepId} by ${isoTime(approval.expiresAt)}, so it was not sent`,
      );
    return request;
  }

  /** Carries out an approved request, and returns the workflow's next event. */
  async carryOut(request: ApprovalRequest, state: RunState, effect: ApprovalEffect, batch: Batch): Promise<RunEvent> {
    const { recorder, connection, workflow } = this;
    const { store, history } = recorder;
    const { approval, decision } = request;
    if (request.isSent) throw this.unknownOutcome(request);
    if (decision?.digest !== digestOf(history.opening, approval.id, batch.lines))
      throw new Halt('escalated', `The approval at step ${approval.stepId} is for other commands, so nothing was sent`);
    if (effect.about === 'custom_action') return { kind: 'done' };

    const { host, port } = connection.settings;
    const target = (host ? `${host}:${port ?? 22}` : history.opening.alert.device_hostname).toLowerCase();
    const lock = store.path('devices', sha256(target).slice(0, 20));
    const release = await connection.poll(() => this.requireInTime(approval) && tryLock(store, lock));
    try {
      if (effect.about !== 'read') await recheck(recorder, connection, workflow, state);
      return await this.send(request, effect, batch);
    } finally {
      release();
    }
  }

  private ask(state: RunState, effect: ApprovalEffect, lines: string[]): ApprovalRequest {
    const { recorder } = this;
    const approval = approvalFor(recorder.history, this.workflow, state, effect, lines);
    const { stepId, stepName, id, digest, objective, evidence, expiresAt } = approval;
    const needed = recorder.block('APPROVAL_NEEDED', {
      step_id: stepId,
      step_name: stepName,
      commands: lines.join('; '),
      objective,
      evidence: evidence.at(-1)?.lines.join(' · '),
    });
    const details = `until ${isoTime(expiresAt)}`;
    const waiting = recorder.block('AWAITING_APPROVAL', { step_id: stepId, approval_id: id, digest, details });
    const shown = lines.map((command) => recorder.masker.maskMessage(command));
    recorder.record({ type: 'asked', approval }, needed + fenced(shown, Infinity) + waiting);
    return recorder.history.pending as ApprovalRequest;
  }

  /**
   * Returns the decision, if there is one. An expiry is written to the same file as a person's answer, so a request is
   * never both answered and expired.
   */
  private decisionOn(approval: Approval): Decision | undefined {
    const { store, id } = this.recorder;
    const at = host().now();
    if (at >= approval.expiresAt)
      return recordFirstDecision(store, id, approval, { verdict: 'expire', by: '', via: 'clock', at });
    return store.read<Decision>(store.sessionFile(id, decisionFile(approval.number)));
  }

  private requireInTime({ expiresAt, stepId }: Approval): true {
    if (host().now() < expiresAt) return true;
    throw new Halt(
      'expired',
      `The approval at step ${stepId} ran out at ${isoTime(expiresAt)}, before it could be sent`,
    );
  }

  private unknownOutcome({ approval, applied }: ApprovalRequest): Halt {
    const known = applied ? `It had applied: ${applied.join('; ') || 'nothing'}` : 'Its outcome is unknown';
    const message = `The runner was interrupted while sending "${approval.commands.join('; ')}" at step ${approval.stepId}. ${known}. It is not sent again: look at the device`;
    return new Halt('escalated', message);
  }

  private async send(request: ApprovalRequest, { about }: ApprovalEffect, batch: Batch): Promise<RunEvent> {
    const { recorder, connection } = this;
    const { store, id } = recorder;
    const { approval } = request;
    const beforeSend = (): void => {
      connection.throwIfStopped();
      this.requireInTime(approval);
      recorder.record({ type: 'sending' });
      // Only one process can create this file, so the batch is sent once even if two runners think they hold the lock.
      if (!store.createOnce(store.sessionFile(id, `sent-${approval.number}.json`), {}))
        throw this.unknownOutcome(request);
    };
    ApprovalGate.inFlight++;
    const sent = await connection.device
      .send(batch, beforeSend)
      .catch((error: unknown): SendResult => {
        if (!(error instanceof DeviceError)) throw error;
        return { output: error.output ?? '', applied: [], problem: { outcome: 'escalation', message: error.message } };
      })
      .finally(() => ApprovalGate.inFlight--);
    const { output: text, applied, problem } = sent;
    const isRead = about === 'read';
    const action = ACTION_TYPES[about];
    const successRole = isRead ? 'check' : 'change';
    const role = problem ? 'error' : successRole;
    const output: DeviceOutput = {
      stepId: approval.stepId,
      role,
      commands: batch.lines,
      action,
      text,
      at: host().now(),
    };
    const lines =
      applied.length > 0
        ? `Applied: ${applied.map((each) => each.trim()).join('; ')}`
        : 'No line is known to have been applied';
    const event = `${action.toUpperCase()}_${problem ? 'FAILED' : 'COMPLETE'}`;
    const { log, captures } = outputBlocks(recorder, [output], [], event, { reason: problem?.message, result: lines });
    recorder.record({ type: 'sent', applied, hasFailed: problem !== undefined }, log, captures);
    if (problem)
      return {
        kind: 'failed',
        outcome: problem.outcome,
        message: `At step ${approval.stepId} ${problem.message}. ${lines}`,
      };
    return isRead ? { kind: 'output', text } : { kind: 'done' };
  }
}
