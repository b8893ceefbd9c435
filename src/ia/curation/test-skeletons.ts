import type { JsonObject } from '../../base/json.ts';
import { snakeCase, unusedName } from '../../base/text.ts';
import { withinTime } from '../../base/time-limit.ts';
import { findRun, type Recipe, type Target } from '../bundles/find-test.ts';
import { suiteOf } from '../bundles/suite.ts';
import { alertOf, type Group, type Library } from '../files/library.ts';
import { rulesOf } from '../matching/rules.ts';
import { fillMessage } from '../patterns/placeholders.ts';
import type { Test } from '../schemas/bundle.ts';
import { atLeastOne } from '../schemas/bundle.ts';
import { type Branch, checksIn, type Step, type Workflow } from '../schemas/workflow.ts';
import { describeConditions, isChange, passesOf } from '../workflow/outline.ts';
import type { RunState } from '../workflow/state.ts';
import { testsOf } from './group-tests.ts';

const SAMPLE_LIMIT_MS = 1000;
const STAND_INS = { string: 'example', integer: 1, float: 1.5, boolean: true };

type Body = Pick<Test, 'responses' | 'expected'> & Partial<Test>;

/** Those of the first test, else those that the signature takes from its samples. */
function alertVarsFor(group: Group, { inputs = [] }: Workflow, tests: Test[]): JsonObject {
  const fromSamples = rulesOf([group]).rules.flatMap(({ events }) =>
    events.map(
      ({ event: { message_sample: sample = '' }, test }) =>
        withinTime(SAMPLE_LIMIT_MS, () => test(sample, () => sample))?.value,
    ),
  );
  const standIns = inputs.map(({ name, source, type }) => ({
    [/alert_vars\.(\w+)/.exec(source ?? '')?.[1] ?? name]: STAND_INS[type],
  }));
  return Object.assign({}, ...standIns, ...fromSamples.reverse(), tests[0]?.alert_payload.alert_vars);
}

function bodyOf(
  { state: { effect, stepPath, branches }, responses, logs, denied, context }: Recipe,
  { stepId }: Target,
): Body {
  return {
    description: 'Generated from the workflow. Put real device output in place of what it made up.',
    kb_context_override: Object.keys(context).length > 0 ? context : undefined,
    responses: atLeastOne(responses, stepId),
    log_entries: logs?.split('\n'),
    approvals:
      denied === undefined
        ? undefined
        : { default: 'APPROVED', overrides: [{ step_id: stepId, command: denied, decision: 'DENIED' }] },
    expected: {
      outcome: effect.kind === 'end' ? effect.outcome : 'failure',
      step_path: stepPath,
      action_ids: branches.map(({ actionId }) => actionId),
    },
  };
}

/** A test that fails until someone finishes it. */
function unfinishedBody({ step_id, validation }: Step, branch: Branch, variables: JsonObject): Body {
  const commands = checksIn(validation).flatMap(({ check }) => check.eval_cli?.commands ?? []);
  const responses = (commands.length > 0 ? commands : ['show clock']).map((command) => ({
    step_id,
    command: fillMessage(command, { variables, floats: [] }),
    output: 'TODO',
  }));
  return {
    description: `TODO: give the outputs that lead to step ${step_id} and make this hold: ${describeConditions(branch)}`,
    responses,
    expected: { outcome: 'escalation', action_ids: [branch.action_id] },
  };
}

export interface TestSkeletons {
  file: string;
  /** The whole bundle. */
  text: string;
  added: string[];
  /** The branches to which no output that was tried leads. */
  unreached: string[];
}

/** A test for each branch that no passing test takes, and a denial for each change. Tests that are there stay as they are. */
export function testSkeletons(library: Library, group: Group, addsUnfinished: boolean): TestSkeletons {
  const { workflow, existing, tests: old, bundleWith } = testsOf(group);
  const alertVars = alertVarsFor(group, workflow, old);
  const runs = (existing ? suiteOf(library, existing).results : []).flatMap(({ status, run }): RunState[] =>
    status === 'pass' && run ? [run.state] : [],
  );
  const isCovered = ({ stepId, actionId, denies }: Target): boolean =>
    runs.some(({ branches, effect }) => {
      const counted = denies ? (effect.kind === 'end' && effect.wasDenied ? branches.slice(-1) : []) : branches;
      return counted.some((taken) => taken.stepId === stepId && taken.actionId === actionId);
    });

  const tests: Test[] = [];
  const unreached: string[] = [];
  for (const step of workflow.steps) {
    for (const branch of step.action_select) {
      for (const denies of passesOf(workflow, branch).flat().some(isChange) ? [false, true] : [false]) {
        const target = { stepId: step.step_id, actionId: branch.action_id, denies };
        if (isCovered(target)) continue;
        const recipe = findRun(
          workflow,
          target,
          alertVars,
          old.flatMap(({ responses }) => responses),
        );
        const base = snakeCase(`${denies ? 'deny' : 'step'} ${step.step_id} ${branch.name}`);
        const isTaken = (name: string): boolean => [...old, ...tests].some((test) => test.name === name);
        if (recipe) runs.push(recipe.state);
        else if (!denies) unreached.push(`step ${step.step_id}, branch ${branch.action_id}`);
        if (!recipe && (denies || !addsUnfinished || isTaken(base))) continue;
        const { description, ...body } = recipe ? bodyOf(recipe, target) : unfinishedBody(step, branch, alertVars);
        const payload = {
          mode: 'strict' as const,
          alert_def_id: alertOf(group),
          alert_vars: recipe?.alertVars ?? alertVars,
        };
        tests.push({
          name: unusedName(base, isTaken),
          description,
          source: 'synthetic',
          alert_payload: payload,
          ...body,
        });
      }
    }
  }
  return { ...bundleWith(tests), added: tests.map(({ name }) => name), unreached };
}
