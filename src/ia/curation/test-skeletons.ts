import type { JsonObject } from '../../base/json.ts';
import { snakeCase, unusedName } from '../../base/text.ts';
import { withinTime } from '../../base/time-limit.ts';
import { type CandidateRun, findRun, type TargetBranch } from '../bundles/find-test.ts';
import { commandsSentIn, runTest } from '../bundles/run.ts';
import { suiteOf } from '../bundles/suite.ts';
import { alertOf, type Group, type Library } from '../files/library.ts';
import { rulesOf } from '../matching/loading.ts';
import { fillMessage } from '../patterns/placeholders.ts';
import type { Test } from '../schemas/bundle.ts';
import { withAtLeastOneResponse } from '../schemas/bundle.ts';
import { entryOf, type TestSettings } from '../schemas/group-settings.ts';
import { type Branch, checksIn, type Step, type Workflow } from '../schemas/workflow.ts';
import { describeConditions, isChange, passesOf } from '../workflow/outline.ts';
import type { RunState } from '../workflow/state.ts';
import { testsOf } from './group-tests.ts';

const SAMPLE_LIMIT_MS = 1000;
const EXAMPLE_VALUES = { string: 'example', integer: 1, float: 1.5, boolean: true };

type Body = Pick<Test, 'responses' | 'expected'> & Partial<Test>;

/**
 * Returns alert variables for new tests. It prefers the values of the first test, then those that the signature
 * extracts from its samples.
 */
function alertVarsFor(group: Group, { inputs = [] }: Workflow, tests: Test[]): JsonObject {
  const fromSamples = rulesOf([group]).rules.flatMap(({ events }) =>
    events.map(
      ({ event: { message_sample: sample = '' }, test }) =>
        withinTime(SAMPLE_LIMIT_MS, () => test(sample, () => sample))?.value,
    ),
  );
  const examples = inputs.map(({ name, source, type }) => ({
    [/alert_vars\.(\w+)/.exec(source ?? '')?.[1] ?? name]: EXAMPLE_VALUES[type],
  }));
  return Object.assign({}, ...examples, ...fromSamples.reverse(), tests[0]?.alert_payload.alert_vars);
}

function bodyOf(
  { state: { effect, stepPath, branches }, responses, logs, denied, context }: CandidateRun,
  { stepId }: TargetBranch,
): Body {
  return {
    description: 'Generated from the workflow. Put real device output in place of what it made up.',
    kb_context_override: Object.keys(context).length > 0 ? context : undefined,
    responses: withAtLeastOneResponse(responses, stepId),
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

/** Returns a test that fails until someone finishes it. */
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
  /** This is the text of the whole test bundle. */
  text: string;
  added: string[];
  /** These are the commands that the new tests send, and the old ones that did not state theirs. */
  pins: [name: string, TestSettings][];
  /** None of the outputs that were tried leads to these branches. */
  unreached: string[];
}

/**
 * Generates a test for each branch that no passing test takes, and a test that denies each change. Existing tests are
 * not changed.
 */
export function testSkeletons(library: Library, group: Group, addsUnfinished: boolean): TestSkeletons {
  const { workflow, existing, tests: old, bundleWith } = testsOf(group);
  const alertVars = alertVarsFor(group, workflow, old);
  const runs = (existing ? suiteOf(library, existing).results : []).flatMap(({ status, run }): RunState[] =>
    status === 'pass' && run ? [run.state] : [],
  );
  const isCovered = ({ stepId, actionId, denies }: TargetBranch): boolean =>
    runs.some(({ branches, effect }) => {
      if (denies && !(effect.kind === 'end' && effect.wasDenied)) return false;
      const counted = denies ? branches.slice(-1) : branches;
      return counted.some((taken) => taken.stepId === stepId && taken.actionId === actionId);
    });

  const tests: Test[] = [];
  const unreached: string[] = [];
  for (const step of workflow.steps) {
    for (const branch of step.action_select) {
      for (const denies of passesOf(workflow, branch).flat().some(isChange) ? [false, true] : [false]) {
        const target = { stepId: step.step_id, actionId: branch.action_id, denies };
        if (isCovered(target)) continue;
        const found = findRun(
          workflow,
          target,
          alertVars,
          old.flatMap(({ responses }) => responses),
        );
        const base = snakeCase(`${denies ? 'deny' : 'step'} ${step.step_id} ${branch.name}`);
        const isTaken = (name: string): boolean => [...old, ...tests].some((test) => test.name === name);
        if (found) runs.push(found.state);
        else if (!denies) unreached.push(`step ${step.step_id}, branch ${branch.action_id}`);
        if (!found && (denies || !addsUnfinished || isTaken(base))) continue;
        const { description, ...body } = found ? bodyOf(found, target) : unfinishedBody(step, branch, alertVars);
        const payload = {
          mode: 'strict' as const,
          alert_def_id: alertOf(group),
          alert_vars: found?.alertVars ?? alertVars,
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
  const pins = [...old, ...tests].flatMap((test): TestSkeletons['pins'] => {
    const { status, run } = runTest(workflow, existing?.bundle ?? {}, test);
    const commands = status === 'pass' ? commandsSentIn(run?.events ?? []) : [];
    return commands.length > 0 && !entryOf(workflow.settings?.tests, test.name)?.commands
      ? [[test.name, { commands }]]
      : [];
  });
  return { ...bundleWith(tests), pins, added: tests.map(({ name }) => name), unreached };
}
