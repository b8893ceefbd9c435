import { orUndefined } from '../../base/errors.ts';
import { isObject, type Json, objectFrom } from '../../base/json.ts';
import { lookUp } from '../patterns/placeholders.ts';
import { type Branch, outputsIn, type Step, type Workflow } from '../schemas/workflow.ts';
import { namesIn, parseCondition } from '../workflow/conditions.ts';
import type { Read, TestResult } from './run.ts';

/** One visit to a step during a test run, with the reads and values that chose its branch. */
export interface Visit {
  step: Step;
  reads: Read[];
  /** These branches were tried, in order. Each comes with the values that its conditions used. */
  tried: { branch: Branch; isTaken: boolean; values: [name: string, value: Json][] }[];
}

function namesOf({ conditions }: Branch): string[] {
  const parsed = conditions.flatMap(({ condition }) => orUndefined(() => parseCondition(condition)) ?? []);
  return [...new Set(parsed.flatMap(namesIn))];
}

export function visitsOf({ steps }: Workflow, { state, events, reads }: NonNullable<TestResult['run']>): Visit[] {
  const unset = (of: Step[]): object =>
    objectFrom(of.flatMap(({ validation }) => outputsIn(validation)).map(({ name }) => [name, null]));
  const variables = { ...state.scope.variables, ...unset(steps) };
  const starts = events.flatMap(({ type }, at) => (type === 'step-start' ? at : []));
  return starts.flatMap((start, visit) => {
    const step = steps.find(({ step_id }) => step_id === state.stepPath[visit]);
    if (!step) return [];
    const own = events.slice(start, starts[visit + 1]);
    Object.assign(variables, unset([step]), ...own.map(({ outputs }) => outputs).filter(isObject));
    const taken = step.action_select.findIndex(({ action_id }) => action_id === state.branches[visit]?.actionId);
    const triedAll = state.effect.kind === 'end' && state.effect.message.startsWith('no action_select');
    const tried = step.action_select.slice(0, taken < 0 && triedAll ? undefined : taken + 1).map((branch, at) => ({
      branch,
      isTaken: at === taken,
      values: namesOf(branch).map((name): [string, Json] => [name, lookUp(variables, name) ?? null]),
    }));
    return { step, reads: reads.filter((read) => read.visit === visit), tried };
  });
}

/** Returns the index of the visit at which the run left the expected path, or of the last visit if it never did. */
export function divergingVisitIndex({ expected, run }: TestResult): number {
  const { stepPath = [], branches = [] } = run?.state ?? {};
  const { action_ids: actions, step_path: path } = expected ?? {};
  const found = stepPath.findIndex(
    (_, at) => (actions && actions[at] !== branches[at]?.actionId) || (path && path[at + 1] !== stepPath[at + 1]),
  );
  return found < 0 ? stepPath.length - 1 : found;
}
