import { TendError } from '../../base/errors.ts';
import { equal, type JsonObject, objectFrom } from '../../base/json.ts';
import { withoutFullStop } from '../../base/text.ts';
import { fillCommand, fillMessage, lookUp } from '../patterns/placeholders.ts';
import { type Action, actionsOf, type Branch, type Step, stepWithId, type Workflow } from '../schemas/workflow.ts';
import { approvalOf, changeIn } from './changes.ts';
import { evaluate, isTrue, parseCondition } from './conditions.ts';
import type {
  Effect,
  Ending,
  Observation,
  Phase,
  Rollback,
  RunEvent,
  RunState,
  TraceEvent,
  Transition,
} from './state.ts';
import { ValidationPass } from './validation.ts';
import { type Alert, initialScope } from './variables.ts';

export const MAX_VISITS = 64;
const MAX_REVALIDATIONS = 6;
const READ_ONLY_COMMAND = /^\s*(show|ping|traceroute)(\s|$)/;

type PhaseOf<Kind> = Extract<Phase, { kind: Kind }>;

/** Advances a copy of the state until the host has to do something. */
class Run implements Transition {
  readonly state: RunState;
  readonly trace: TraceEvent[] = [];
  readonly observations: Observation[] = [];
  private readonly workflow: Workflow;

  constructor(workflow: Workflow, state: RunState) {
    this.workflow = workflow;
    this.state = structuredClone(state);
  }

  private get stepId(): string {
    return this.state.stepPath.at(-1) ?? '';
  }

  private get step(): Step | undefined {
    return stepWithId(this.workflow, this.stepId);
  }

  /** Ends the run. Unless it is resolved, its changes are rolled back first. */
  end(ending: Ending): void {
    const rollsBack = ending.outcome !== 'resolution' && Boolean(this.state.rollbacks?.length);
    this.state.phase = { kind: rollsBack ? 'rolling-back' : 'ended', ending };
  }

  /** Ends the run with no rollback, which is a person's decision when the workflow did not get to its own end. */
  private halt(ending: Ending): void {
    this.state.phase = { kind: 'ended', ending };
  }

  visit(target: string | undefined): void {
    const step = stepWithId(this.workflow, target);
    if (this.state.stepPath.length > 0) this.record('step-complete');
    if (!step)
      this.end({
        outcome: 'failure',
        message:
          target === undefined ? `workflow ran off the end after step ${this.stepId}` : `unknown step_id: ${target}`,
      });
    else if (this.state.stepPath.length >= MAX_VISITS)
      this.end({ outcome: 'failure', message: `max iterations (${MAX_VISITS}) exceeded` });
    else {
      this.state.stepPath.push(step.step_id);
      this.state.phase = { kind: 'validating', reads: [] };
      this.record('step-start', { name: step.name });
    }
  }

  /**
   * Handles the host's answer. An approval returns the approved effect directly, so nothing else can run in its place.
   */
  accept(event: RunEvent): Effect | undefined {
    const { effect, phase } = this.state;
    if (effect.kind === 'approval' && event.kind === 'decision' && event.isApproved) {
      const { about, commands } = effect;
      return about === 'read'
        ? { kind: 'read', command: commands[0] ?? '', isEvidence: phase.kind === 'collecting' }
        : { ...effect, kind: 'change', about };
    }
    const expected = {
      read: 'output',
      logs: 'output',
      approval: 'decision',
      change: 'done',
      rollback: 'done',
      wait: 'done',
      end: undefined,
    }[effect.kind];
    if (event.kind !== expected && (event.kind !== 'failed' || !expected))
      throw new Error(`${event.kind} does not answer ${effect.kind}`);

    if (phase.kind === 'collecting') {
      // A failure to collect evidence never changes the outcome.
      const command = phase.commands.shift() ?? '';
      if (event.kind === 'output') phase.ending.evidence = { ...phase.ending.evidence, [command]: event.text };
    } else if (phase.kind === 'rolling-back') this.acceptRollback(phase.ending, event);
    else if (event.kind === 'failed') this.acceptFailure(event);
    else if (effect.kind === 'approval') {
      this.halt({
        outcome: 'escalation',
        wasDenied: true,
        message: `Operator denied ${effect.about} at step ${this.stepId}: ${effect.commands.join('; ')}`,
      });
    } else if (phase.kind === 'validating' && event.kind === 'output') phase.reads.push(event.text);
    else if (effect.kind === 'change') {
      for (const command of effect.commands) this.record(`${effect.about}-executed`, { command });
      this.keepRollback(effect);
    }
    return undefined;
  }

  private acceptFailure({ outcome, message, isAltered }: Extract<RunEvent, { kind: 'failed' }>): void {
    const { effect } = this.state;
    const ending = { outcome, message, isDeviceError: true };
    const isRefusal = effect.kind === 'change' && outcome === 'failure';
    if (isRefusal && isAltered) this.keepRollback(effect);
    if (isRefusal) this.end(ending);
    else this.halt(ending);
  }

  private acceptRollback(ending: Ending, event: RunEvent): void {
    if (event.kind === 'failed')
      this.halt({ ...ending, message: `${withoutFullStop(ending.message.trim())}. ${event.message}` });
    else {
      for (const command of this.state.rollbacks?.pop()?.commands ?? []) this.record('rollback-executed', { command });
      this.end(ending);
    }
  }

  /** Changes that follow each other with the same rollback, as those of one branch do, are undone together. */
  private keepRollback({ about, rollback: commands }: Extract<Effect, { kind: 'change' }>): void {
    const { rollbacks = [] } = this.state;
    if (commands && !equal(commands, rollbacks.at(-1)?.commands))
      this.state.rollbacks = [...rollbacks, { about, commands }];
  }

  proceed(): Effect {
    for (;;) {
      const { phase } = this.state;
      if (phase.kind === 'ended') return { kind: 'end', ...phase.ending };
      const effect = this.runPhase(phase);
      if (effect?.kind === 'read' && !READ_ONLY_COMMAND.test(effect.command))
        return { kind: 'approval', about: 'read', commands: [effect.command] };
      if (effect) return effect;
    }
  }

  private runPhase(phase: Exclude<Phase, { kind: 'ended' }>): Effect | undefined {
    if (phase.kind === 'rolling-back') return { kind: 'rollback', ...(this.state.rollbacks?.at(-1) as Rollback) };
    if (phase.kind === 'validating') return this.validate(phase);
    return phase.kind === 'acting' ? this.act(phase) : this.collect(phase);
  }

  private record(type: string, details: JsonObject = {}): void {
    this.trace.push({ type, step_id: this.stepId, ...details });
  }

  private escalate(problem: string): undefined {
    this.end({ outcome: 'escalation', message: `${problem} at step ${this.stepId}` });
    return undefined;
  }

  private validate({ reads }: PhaseOf<'validating'>): Effect | undefined {
    const { state, step, stepId } = this;
    const pass = new ValidationPass(stepId, state.scope, reads);
    const progress = pass.run(step?.validation ?? {});
    if ('needs' in progress) return progress.needs;
    state.scope = pass.scope;
    this.trace.push(...pass.trace);
    this.observations.push(...pass.observations);
    if ('problem' in progress) return this.escalate(progress.problem);

    const holds = ({ conditions }: Branch): boolean =>
      conditions.every(({ condition }) => isTrue(evaluate(parseCondition(condition), state.scope.variables)));
    const branch = step?.action_select.find(holds);
    if (!branch) return this.escalate('no action_select entry matched');
    const { action_id: actionId, action_groups: groups } = branch;
    state.branches.push({ stepId, actionId });
    this.record('action-selected', {
      action_id: actionId,
      action_name: branch.name,
      validation_matched: progress.matched,
    });
    // Several action groups are increasingly strong repairs, one for each pass. A single group repeats.
    const passes = state.revalidations.filter((done) => done.stepId === stepId && done.actionId === actionId).length;
    if (groups.length > 1 && passes >= groups.length)
      return this.escalate(`every action group of branch ${actionId} was tried`);
    state.phase = { kind: 'acting', actionId, group: Math.min(passes, groups.length - 1), next: 0 };
    return undefined;
  }

  private act(phase: PhaseOf<'acting'>): Effect | undefined {
    const { workflow, step } = this;
    const branch = step?.action_select.find(({ action_id }) => action_id === phase.actionId);
    const group = branch?.action_groups[phase.group];
    const actions = actionsOf(workflow, group);
    if (!branch || !actions) throw new TendError(`there is no action group named ${group}`);
    const action = actions[phase.next++];
    const change = action && changeIn(action);
    if (change) {
      const request = approvalOf(workflow, branch, change, this.state.scope);
      return typeof request === 'string' ? this.escalate(request) : request;
    }
    if (action?.wait) {
      this.record('wait', action.wait);
      return { kind: 'wait', seconds: action.wait.duration };
    }
    if (action) this.runExit(action, phase.actionId);
    else this.visit(step && workflow.steps[workflow.steps.indexOf(step) + 1]?.step_id);
    return undefined;
  }

  /** Runs an action that jumps to a step or ends the run. */
  private runExit({ goto, revalidate, resolve, escalate, fail }: Action, actionId: string): void {
    const { state, stepId } = this;
    const message = fillMessage((resolve ?? escalate ?? fail)?.message ?? fail?.reason ?? '', state.scope);
    if (goto) {
      this.record('goto', { target: goto.step_id });
      this.visit(goto.step_id);
    } else if (revalidate) {
      this.record('revalidate');
      const count = state.revalidations.filter((done) => done.stepId === stepId).length;
      state.revalidations.push({ stepId, actionId });
      if (count >= MAX_REVALIDATIONS) this.escalate('revalidate limit exceeded');
      else this.visit(state.revalidatesFrom === 'same-step' ? stepId : this.workflow.steps[0]?.step_id);
    } else if (escalate) {
      this.record('escalate', { message });
      const { commands = [], vars = [] } = escalate.data ?? {};
      const evidence = objectFrom(vars.map((name) => [name, lookUp(state.scope.variables, name) ?? null]));
      const usable = commands
        .map((command) => fillCommand(command, state.scope))
        .flatMap((filled) => ('text' in filled ? filled.text : []));
      state.phase = { kind: 'collecting', commands: usable, ending: { outcome: 'escalation', message, evidence } };
    } else {
      this.record(resolve ? 'resolve' : 'fail', { message });
      this.end({ outcome: resolve ? 'resolution' : 'failure', message });
    }
  }

  private collect({ commands: [command], ending }: PhaseOf<'collecting'>): Effect | undefined {
    if (command === undefined) this.end(ending);
    return command === undefined ? undefined : { kind: 'read', command, isEvidence: true };
  }
}

/** Starts a run. `state.effect` says what the host has to do. An error in the workflow itself throws a `TendError`. */
export function start(
  workflow: Workflow,
  alert: Alert,
  revalidatesFrom: RunState['revalidatesFrom'] = 'first-step',
): Transition {
  const { scope, problem } = initialScope(workflow, alert);
  const blank = { scope, stepPath: [], branches: [], revalidations: [], revalidatesFrom };
  const run = new Run(workflow, {
    ...blank,
    phase: { kind: 'validating', reads: [] },
    effect: { kind: 'wait', seconds: 0 },
  });
  if (problem) run.end({ outcome: 'escalation', message: problem });
  else run.visit(workflow.steps[0]?.step_id);
  run.state.effect = run.proceed();
  return { state: run.state, trace: run.trace, observations: run.observations };
}

/** Returns the next transition. The same state and event always give the same result, and `state` is not modified. */
export function advance(workflow: Workflow, state: RunState, event: RunEvent): Transition {
  const run = new Run(workflow, state);
  run.state.effect = run.accept(event) ?? run.proceed();
  return { state: run.state, trace: run.trace, observations: run.observations };
}
