import { TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import { advance, start } from '../../ia/workflow/engine.ts';
import type { RunEvent, RunState, Transition } from '../../ia/workflow/state.ts';
import { describeFreeze, freezesAt } from '../../kb/context/calendar.ts';
import type { Notifiers } from '../notify/notifiers.ts';
import type { History } from '../state/history.ts';
import type { Event } from '../state/journal.ts';
import { repeatsOf } from '../state/repeats.ts';
import { followUpSections } from '../state/request-sections.ts';
import { type DeviceConnection, Halt, type ReadEffect } from './connection.ts';
import { type SessionEnd, sentences } from './finishing.ts';
import type { ApprovalGate } from './gate.ts';
import { evidenceOf, finishedSteps, outputBlocks } from './log-entries.ts';
import { type Rechecked, recheck, recheckIfResolved } from './recheck.ts';
import type { DeviceOutput, Recorder } from './recorder.ts';
import { type ApprovalEffect, planOf, purposeOf, raiseRequest } from './requests.ts';
import { rollBack } from './rollback.ts';

const ENDINGS = { resolution: 'resolved', escalation: 'escalated', failure: 'failed' } as const;

type Origin = Pick<Extract<Event, { type: 'advanced' }>, 'approvedRead' | 'rechecked' | 'repeats' | 'readAt'>;

/** This error is thrown when a dry run reaches its first change. */
export class DryRunStop extends Error {
  readonly commands: string[];
  /** These lines say what the request would add to the commands. */
  readonly remarks: string[];

  constructor(commands: string[], remarks: string[]) {
    super('a dry run stops at the first change');
    this.commands = commands;
    this.remarks = remarks;
  }
}

function dryRunRemarks({ calendar }: History, request: Parameters<typeof followUpSections>[0]): string[] {
  return [
    ...followUpSections(request, false).map(({ heading, commands }) => `${heading} ${commands.join('; ')}`.trim()),
    ...(calendar ? freezesAt(calendar, host().now()).map(describeFreeze) : []),
  ];
}

function contextVariables({ context }: History): JsonObject {
  return Object.fromEntries(Object.entries(context ?? {}).filter(([key]) => key.startsWith('kb_')));
}

function captureRoleOf(effect: ReadEffect): DeviceOutput['role'] {
  if (effect.kind === 'logs') return 'logs';
  return effect.isEvidence ? 'evidence' : 'check';
}

/** Carries out the workflow engine's effects until the run ends, starting from the last state in the journal. */
export class WorkflowDriver {
  private readonly recorder: Recorder;
  private readonly connection: DeviceConnection;
  private readonly notifier: Notifiers;
  private readonly workflow: Workflow;
  private beforeStep: (() => Promise<void>) | undefined;
  /** A dry run has no gate. */
  private readonly gate: ApprovalGate | undefined;
  /** Outputs are not journaled until their check is complete, so that a resumed step reads all of them again. */
  private outputs: DeviceOutput[] = [];

  /** This says when the first of those outputs was asked for, and how often the alert had been repeated by then. */
  private firstRead: Pick<Origin, 'repeats' | 'readAt'> | undefined;

  constructor(connection: DeviceConnection, notifier: Notifiers, workflow: Workflow, gate: ApprovalGate | undefined) {
    this.recorder = connection.recorder;
    this.connection = connection;
    this.notifier = notifier;
    this.workflow = workflow;
    this.gate = gate;
  }

  /** `beforeStep` lets more urgent work go first. */
  async run(beforeStep?: () => Promise<void>): Promise<SessionEnd> {
    const { history } = this.recorder;
    const { alert_vars: alertVars, incident_id: incidentId } = history.opening.alert;
    try {
      let state =
        history.run?.state ??
        this.recordTransition(start(this.workflow, { alertVars, incidentId, context: contextVariables(history) }));
      this.beforeStep = beforeStep;
      while (state.effect.kind !== 'end') state = await this.carryOut(state);
      const { wasDenied, outcome, message, isDeviceError } = state.effect;
      const last = history.requests.at(-1);
      const unsent =
        last?.withdrawal &&
        `The ${last.decision?.verdict === 'approve' ? 'approved ' : ''}change of step ${last.approval.stepId} was not sent: ${last.withdrawal}`;
      return {
        ending: wasDenied ? 'denied' : ENDINGS[outcome],
        message: sentences(unsent, message),
        isByWorkflow: !isDeviceError,
      };
    } catch (error) {
      if (!(error instanceof Halt) && !(error instanceof TendError)) throw error;
      const { log, captures } = outputBlocks(this.recorder, this.outputs, []);
      if (log) this.recorder.record({ type: 'noted' }, log, captures);
      return { ending: error instanceof Halt ? error.ending : 'failed', message: error.message, isByWorkflow: false };
    }
  }

  private async carryOut(state: RunState): Promise<RunState> {
    const { workflow, connection } = this;
    const { effect } = state;
    switch (effect.kind) {
      case 'approval':
        return this.ask(state, effect);
      case 'read':
      case 'logs':
        return this.read(state, effect);
      case 'wait':
        await connection.waitUntil((this.recorder.history.run?.at ?? 0) + effect.seconds * 1000);
        return this.recordTransition(advance(workflow, state, { kind: 'done' }));
      case 'rollback':
        return this.recordTransition(advance(workflow, state, await rollBack(connection, effect)));
      default:
        throw new Error('a change is never kept apart from its approval');
    }
  }

  private startOfRead(): Pick<Origin, 'repeats' | 'readAt'> {
    return { repeats: repeatsOf(this.recorder.store, this.recorder.id), readAt: host().now() };
  }

  private async read(state: RunState, effect: ReadEffect): Promise<RunState> {
    this.firstRead ??= this.startOfRead();
    const { output, problem } = await this.connection.read(effect, state, captureRoleOf(effect));
    await this.beforeStep?.();
    this.outputs.push(output);
    const message = `At step ${output.stepId} ${problem}`;
    const event: RunEvent = problem
      ? { kind: 'failed', outcome: 'escalation', message }
      : { kind: 'output', text: output.text };
    const next = advance(this.workflow, state, event);
    const { phase, effect: wanted } = next.state;
    const isMidCheck = phase.kind === 'validating' && phase.reads.length > 0 && wanted.kind !== 'approval';
    return isMidCheck ? next.state : this.recordTransition(next);
  }

  private async ask(state: RunState, effect: ApprovalEffect): Promise<RunState> {
    const { workflow, gate, recorder, connection } = this;
    const plan = planOf(recorder.history, effect);
    if (typeof plan === 'string') throw new Halt('escalated', `At step ${state.stepPath.at(-1)} ${plan}`);
    const purpose = purposeOf(workflow, state, effect);
    if (!gate) throw new DryRunStop(plan.batch.lines, dryRunRemarks(recorder.history, { ...purpose, ...plan }));
    const request = recorder.history.pending ?? raiseRequest(recorder, plan, purpose);
    let start = this.startOfRead();
    let cleared: Rechecked | undefined;
    const adopt = ({ state: now, observations, captures, difference }: Rechecked): RunState =>
      this.recordTransition({ state: now, observations, trace: [] }, { rechecked: { captures, difference }, ...start });
    const verdict = await gate.awaitDecision(request, async () => {
      start = this.startOfRead();
      cleared = await recheckIfResolved(connection, workflow, state);
      return cleared !== undefined;
    });
    if (verdict === 'withdraw' && cleared) return adopt(cleared);
    if (verdict === 'withdraw') {
      // The runner that saw the fault clear has died, so the request is made anew and the device is read once more.
      recorder.record({ type: 'withdrawn', reason: 'the fault had cleared' });
      return state;
    }
    const isApproved = verdict === 'approve';
    const decided = advance(workflow, state, { kind: 'decision', isApproved });
    if (!isApproved) return this.recordTransition(decided);
    start = this.startOfRead();
    const result = await gate.carryOut(request, plan, () => recheck(connection, workflow, state));
    if (result.kind === 'rechecked') return adopt(result);
    return this.recordTransition(
      advance(workflow, decided.state, result),
      result.kind === 'output' ? { approvedRead: [plan.batch.lines[0] ?? '', result.text] } : {},
    );
  }

  /** Writes a transition to the journal, with the outputs that were read for it and the steps that it finished. */
  private recordTransition(transition: Transition, origin: Origin = {}): RunState {
    const { recorder } = this;
    const { state, observations } = transition;
    const visit = ((origin.rechecked ? state : recorder.history.run?.state)?.stepPath.length ?? 1) - 1;
    const evidence = observations.map((observation) => ({
      ...evidenceOf(recorder, observation),
      visit,
      at: host().now(),
    }));
    const { log, captures } = outputBlocks(recorder, this.outputs, observations);
    const steps = finishedSteps(recorder, transition, evidence);
    const waiting =
      state.effect.kind === 'wait' ? recorder.block('WAITING', { details: `${state.effect.seconds} s` }) : '';
    const blocks = steps.map((step) => recorder.block('STEP_COMPLETE', step));
    const secrets = recorder.masker.secretsIn(state);
    recorder.record(
      { type: 'advanced', state, evidence, secrets, ...this.firstRead, ...origin },
      log + blocks.join('') + waiting,
      captures,
    );
    this.outputs = [];
    this.firstRead = undefined;
    for (const step of steps) this.notifier.progress(step);
    return state;
  }
}
