import { orUndefined } from '../../base/errors.ts';
import { type Json, type JsonObject, objectFrom } from '../../base/json.ts';
import type { Test } from '../schemas/bundle.ts';
import { outputsIn, stepWithId, type Workflow } from '../schemas/workflow.ts';
import { advance, start } from '../workflow/engine.ts';
import type { RunEvent, RunState } from '../workflow/state.ts';
import { boundaryValues, combinations, outputsToTry } from './trial-values.ts';

const MAX_STATES = 1500;

export interface TargetBranch {
  stepId: string;
  actionId: string;
  /** The test must deny the change that the branch makes. */
  denies: boolean;
}

/** A run of the engine, with the inputs that a test needs in order to repeat it. */
export interface CandidateRun {
  state: RunState;
  alertVars: JsonObject;
  context: JsonObject;
  responses: Test['responses'];
  logs?: string;
  denied?: string;
}

function startingRuns(workflow: Workflow, alertVars: JsonObject, boundaries: Map<string, Json[]>): CandidateRun[] {
  const outputs = new Set(workflow.steps.flatMap(({ validation }) => outputsIn(validation)).map(({ name }) => name));
  return combinations([...boundaries].filter(([name]) => !outputs.has(name))).map((chosen) => {
    const part = (isContext: boolean): JsonObject =>
      objectFrom([...chosen].filter(([name]) => name.startsWith('kb_') === isContext));
    const alert = { alertVars: { ...alertVars, ...part(false) }, context: part(true) };
    return { ...alert, state: start(workflow, { ...alert, incidentId: 'TEST' }).state, responses: [] };
  });
}

/** Searches for the shortest run of the engine that takes the target branch. The `known` outputs are tried first. */
export function findRun(
  workflow: Workflow,
  target: TargetBranch,
  alertVars: JsonObject,
  known: Test['responses'],
): CandidateRun | undefined {
  const boundaries = boundaryValues(workflow);
  const isTarget = (branch?: RunState['branches'][number]): boolean =>
    branch?.stepId === target.stepId && branch.actionId === target.actionId;
  const hasReachedTarget = ({ state, denied }: CandidateRun): boolean =>
    target.denies ? denied !== undefined : state.branches.some(isTarget);

  const answersTo = ({
    state: { effect, stepPath, scope, branches },
    responses,
    logs,
  }: CandidateRun): [RunEvent, Partial<CandidateRun>][] => {
    const step = stepWithId(workflow, stepPath.at(-1));
    if (effect.kind === 'approval') {
      const denies = target.denies && effect.about !== 'read' && isTarget(branches.at(-1));
      return [[{ kind: 'decision', isApproved: !denies }, denies ? { denied: effect.commands[0] } : {}]];
    }
    if (!step || (effect.kind !== 'read' && effect.kind !== 'logs')) return [[{ kind: 'done' }, {}]];
    if (effect.kind === 'logs')
      return (logs === undefined ? outputsToTry(step, undefined, scope, boundaries) : [logs]).map((text) => [
        { kind: 'output', text },
        { logs: text },
      ]);
    if (effect.isEvidence) return [[{ kind: 'output', text: '' }, {}]];
    const { command } = effect;
    const real = known.filter((response) => response.command === command).map(({ output }) => output);
    return [...new Set([...real, ...outputsToTry(step, command, scope, boundaries)])].map((text) => [
      { kind: 'output', text },
      { responses: [...responses, { step_id: step.step_id, command, output: text }] },
    ]);
  };

  const search = (from: CandidateRun[], isGoal: (run: CandidateRun) => boolean): CandidateRun | undefined => {
    const seen = new Set<string>();
    const queue = [...from];
    for (const run of queue) {
      if (isGoal(run)) return run;
      const { scope, phase, effect, stepPath, revalidations } = run.state;
      const key = JSON.stringify([scope, phase, effect, stepPath.at(-1), revalidations, run.logs]);
      if (effect.kind === 'end' || seen.has(key) || seen.add(key).size > MAX_STATES) continue;
      for (const [event, inputs] of answersTo(run))
        queue.push({ ...run, ...inputs, state: advance(workflow, run.state, event).state });
    }
    return undefined;
  };
  return orUndefined(() => {
    const atTarget = search(startingRuns(workflow, alertVars, boundaries), hasReachedTarget);
    const endsIn =
      (outcome: string | undefined) =>
      ({ state: { effect } }: CandidateRun) =>
        effect.kind === 'end' && effect.outcome === (outcome ?? effect.outcome);
    // A run that goes on to a repair covers more branches than one that gives up.
    return atTarget && (search([atTarget], endsIn('resolution')) ?? search([atTarget], endsIn(undefined)));
  });
}
