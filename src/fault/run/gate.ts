import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { isoTime } from '../../base/times.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import type { RunEvent, RunState } from '../../ia/workflow/state.ts';
import { type Batch, DeviceError, type Sent } from '../devices/device.ts';
import { fenced } from '../log/blocks.ts';
import { describeDecision, digestOf, settle } from '../state/answers.ts';
import { claim } from '../state/claims.ts';
import type { Request } from '../state/history.ts';
import type { Approval, Decision } from '../state/journal.ts';
import { decisionFile } from '../state/session.ts';
import type { Notifier } from '../webex/notifier.ts';
import { Halt, type Line } from './line.ts';
import { outputBlocks } from './narration.ts';
import { recheck } from './recheck.ts';
import type { Output, Recorder } from './recorder.ts';
import { type Asking, approvalFor } from './requests.ts';

const DECISION_EVENTS = { approve: 'APPROVED', deny: 'DENIED', expire: 'APPROVAL_EXPIRED' };

/** The only way from a workflow to a change: ask, wait, check again, and send at most once. */
export class Gate {
  /** Changes that are on their way to a device, in this process. */
  static inFlight = 0;
  private readonly recorder: Recorder;
  private readonly line: Line;
  private readonly notifier: Notifier;
  private readonly workflow: Workflow;

  constructor(recorder: Recorder, line: Line, notifier: Notifier, workflow: Workflow) {
    this.recorder = recorder;
    this.line = line;
    this.notifier = notifier;
    this.workflow = workflow;
  }

  /** Gives the request once a person has answered it. After a kill it goes on with the one that was pending. */
  async answered(state: RunState, asking: Asking, { lines }: Batch): Promise<Request> {
    const { recorder, notifier } = this;
    const request = recorder.history.pending ?? this.ask(state, asking, lines);
    const { approval } = request;
    if (!request.decision) {
      notifier.card(request);
      const decision = await this.line.until(() => this.decisionOn(approval));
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
      notifier.retire(request);
    }
    if (request.decision?.verdict === 'expire')
      throw new Halt(
        'expired',
        `Nobody answered the request of step ${approval.stepId} by ${isoTime(approval.expiresAt)}, so it was not sent`,
      );
    return request;
  }

  /** Carries out an approved request, and gives the workflow's next event. */
  async carryOut(request: Request, state: RunState, asking: Asking, batch: Batch): Promise<RunEvent> {
    const { recorder, line, workflow } = this;
    const { store, history } = recorder;
    const { approval, decision } = request;
    if (request.isSent) throw this.unknownOutcome(request);
    if (decision?.digest !== digestOf(history.opening, approval.id, batch.lines))
      throw new Halt('escalated', `The approval at step ${approval.stepId} is for other commands, so nothing was sent`);
    if (asking.about === 'custom_action') return { kind: 'done' };

    const { host, port } = line.settings;
    const target = (host ? `${host}:${port ?? 22}` : history.opening.alert.device_hostname).toLowerCase();
    const lock = store.path('devices', sha256(target).slice(0, 20));
    const release = await line.until(() => this.requireInTime(approval) && claim(store, lock));
    try {
      const isFirstChange = asking.about !== 'read' && !history.visit.hasChanged;
      const objection = isFirstChange && (await recheck(recorder, line, workflow, state, asking));
      if (objection)
        throw new Halt('escalated', `The approved change of step ${approval.stepId} was not sent: ${objection}`);
      return await this.send(request, asking, batch);
    } finally {
      release();
    }
  }

  private ask(state: RunState, asking: Asking, lines: string[]): Request {
    const { recorder } = this;
    const approval = approvalFor(recorder.history, this.workflow, state, asking, lines);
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
    const shown = lines.map((command) => recorder.masker.quoting(command));
    recorder.record({ type: 'asked', approval }, needed + fenced(shown, Infinity) + waiting);
    return recorder.history.pending as Request;
  }

  /** Expiry competes for the same file as people do, so a request is never both answered and expired. */
  private decisionOn(approval: Approval): Decision | undefined {
    const { store, id } = this.recorder;
    const at = host().now();
    if (at >= approval.expiresAt) return settle(store, id, approval, { verdict: 'expire', by: '', via: 'clock', at });
    return store.read<Decision>(store.ofSession(id, decisionFile(approval.number)));
  }

  private requireInTime({ expiresAt, stepId }: Approval): true {
    if (host().now() < expiresAt) return true;
    throw new Halt(
      'expired',
      `The approval at step ${stepId} ran out at ${isoTime(expiresAt)}, before it could be sent`,
    );
  }

  private unknownOutcome({ approval, applied }: Request): Halt {
    const known = applied ? `It had applied: ${applied.join('; ') || 'nothing'}` : 'Its outcome is unknown';
    const message = `The runner was interrupted while sending "${approval.commands.join('; ')}" at step ${approval.stepId}. ${known}. It is not sent again: look at the device`;
    return new Halt('escalated', message);
  }

  private async send(request: Request, { about }: Asking, batch: Batch): Promise<RunEvent> {
    const { recorder, line } = this;
    const { store, id } = recorder;
    const { approval } = request;
    const mayBegin = (): void => {
      line.requireGo();
      this.requireInTime(approval);
      recorder.record({ type: 'sending' });
      // Even two runners that each believed they held the session could not both get past this.
      if (!store.createOnce(store.ofSession(id, `sent-${approval.number}.json`), {}))
        throw this.unknownOutcome(request);
    };
    Gate.inFlight++;
    const sent = await line.device
      .send(batch, mayBegin)
      .catch((error: unknown): Sent => {
        if (!(error instanceof DeviceError)) throw error;
        return { output: error.output ?? '', applied: [], problem: { outcome: 'escalation', message: error.message } };
      })
      .finally(() => Gate.inFlight--);
    const { output: text, applied, problem } = sent;
    const isRead = about === 'read';
    const action = isRead ? 'eval_cli' : about === 'config_cli' ? about : 'exec_cli';
    const role = problem ? 'error' : isRead ? 'check' : 'change';
    const output: Output = { stepId: approval.stepId, role, commands: batch.lines, action, text, at: host().now() };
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
