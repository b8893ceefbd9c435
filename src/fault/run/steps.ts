import { TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import { advance, start } from '../../ia/workflow/engine.ts';
import type { RunEvent, RunState, Transition } from '../../ia/workflow/state.ts';
import type { History } from '../state/history.ts';
import type { Notifier } from '../webex/notifier.ts';
import { type DeviceConnection, Halt, type ReadEffect } from './connection.ts';
import { ApprovalGate } from './gate.ts';
import { evidenceOf, finishedSteps, outputBlocks } from './log-entries.ts';
import type { DeviceOutput, Recorder } from './recorder.ts';
import { type ApprovalEffect, batchOf } from './requests.ts';

const ENDINGS = { resolution: 'resolved', escalation: 'escalated', failure: 'failed' } as const;

export type SessionEnd = Omit<NonNullable<History['end']>, 'at'>;

/** This error is thrown when a dry run reaches its first change. */
export class DryRunStop extends Error {
  readonly commands: string[];

  constructor(commands: string[]) {
    super('a dry run stops at the first change');
    this.commands = commands;
  }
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
  private readonly notifier: Notifier;
  private readonly workflow: Workflow;
  /** A dry run has no gate. */
  private readonly gate: ApprovalGate | undefined;
  /** Outputs are not journaled until their check is complete, so that a resumed step reads all of them again. */
  private outputs: DeviceOutput[] = [];

  constructor(
    recorder: Recorder,
    connection: DeviceConnection,
    notifier: Notifier,
    workflow: Workflow,
    isDryRun: boolean,
  ) {
    this.recorder = recorder;
    this.connection = connection;
    this.notifier = notifier;
    this.workflow = workflow;
    this.gate = isDryRun ? undefined : new ApprovalGate(recorder, connection, notifier, workflow);
  }

  async run(): Promise<SessionEnd> {
    const { history } = this.recorder;
    const { alert_vars: alertVars, incident_id: incidentId } = history.opening.alert;
    try {
      let state =
        history.run?.state ??
        this.recordTransition(start(this.workflow, { alertVars, incidentId, context: contextVariables(history) }));
      for (;;) {
        const { effect } = state;
        if (effect.kind === 'end')
          return {
            ending: effect.wasDenied ? 'denied' : ENDINGS[effect.outcome],
            message: effect.message,
            isByWorkflow: true,
          };
        if (effect.kind === 'approval') state = await this.ask(state, effect);
        else if (effect.kind === 'read' || effect.kind === 'logs') state = await this.read(state, effect);
        else if (effect.kind === 'wait') {
          await this.connection.waitUntil((history.run?.at ?? 0) + effect.seconds * 1000);
          state = this.recordTransition(advance(this.workflow, state, { kind: 'done' }));
        } else throw new Error('a change is never kept apart from its approval');
      }
    } catch (error) {
      if (!(error instanceof Halt) && !(error instanceof TendError)) throw error;
      const { log, captures } = outputBlocks(this.recorder, this.outputs, []);
      if (log) this.recorder.record({ type: 'noted' }, log, captures);
      return { ending: error instanceof Halt ? error.ending : 'failed', message: error.message, isByWorkflow: false };
    }
  }

  private async read(state: RunState, effect: ReadEffect): Promise<RunState> {
    const role = captureRoleOf(effect);
    const { output, problem } = await this.connection.read(effect, state, role);
    this.outputs.push(output);
    const message = `At step ${output.stepId} ${problem}`;
    if (problem && role !== 'evidence') throw new Halt('escalated', message);
    const event: RunEvent = problem
      ? { kind: 'failed', outcome: 'escalation', message }
      : { kind: 'output', text: output.text };
    const next = advance(this.workflow, state, event);
    const { phase, effect: wanted } = next.state;
    const isMidCheck = phase.kind === 'validating' && phase.reads.length > 0 && wanted.kind !== 'approval';
    return isMidCheck ? next.state : this.recordTransition(next);
  }

  private async ask(state: RunState, effect: ApprovalEffect): Promise<RunState> {
    const { workflow, gate } = this;
    const batch = batchOf(this.recorder.history.opening, effect);
    if (typeof batch === 'string') throw new Halt('escalated', `At step ${state.stepPath.at(-1)} ${batch}`);
    if (!gate) throw new DryRunStop(batch.lines);
    const request = await gate.awaitDecision(state, effect, batch);
    const isApproved = request.decision?.verdict === 'approve';
    const decided = advance(workflow, state, { kind: 'decision', isApproved });
    if (!isApproved) return this.recordTransition(decided);
    const event = await gate.carryOut(request, state, effect, batch);
    if (event.kind === 'failed' && state.phase.kind !== 'collecting')
      throw new Halt(ENDINGS[event.outcome], event.message);
    return this.recordTransition(
      advance(workflow, decided.state, event),
      event.kind === 'output' ? [batch.lines[0] ?? '', event.text] : undefined,
    );
  }

  /** Writes a transition to the journal, with the outputs that were read for it and the steps that it finished. */
  private recordTransition(transition: Transition, approvedRead?: [string, string]): RunState {
    const { recorder } = this;
    const { state, observations } = transition;
    const visit = (recorder.history.run?.state.stepPath.length ?? 1) - 1;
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
      { type: 'advanced', state, evidence, approvedRead, secrets },
      log + blocks.join('') + waiting,
      captures,
    );
    this.outputs = [];
    for (const step of steps) this.notifier.progress(step);
    return state;
  }
}
