import { attempt, TendError } from '../../base/errors.ts';
import { equal, type Json, type JsonObject, own } from '../../base/json.ts';
import { asPythonText } from '../patterns/placeholders.ts';
import type { Bundle, Test } from '../schemas/bundle.ts';
import { entryOf, type TestSettings } from '../schemas/group-settings.ts';
import type { Workflow } from '../schemas/workflow.ts';
import { compare } from '../workflow/conditions.ts';
import { advance, start } from '../workflow/engine.ts';
import type { Ending, RunState, TraceEvent } from '../workflow/state.ts';
import { type MissingResponse, ScriptedHost } from './scripted-host.ts';

/** A text that a run read from the device or the logs. `visit` is an index into the step path. */
export interface Read {
  visit: number;
  command: string | undefined;
  text: string;
}

export interface TestResult {
  name: string;
  status: 'pass' | 'fail' | 'skipped' | 'error';
  expected: Test['expected'] | undefined;
  diffs: string[];
  /** This message says why the engine could not run the test. */
  error?: string;
  hasTimedOut?: boolean;
  run?: { state: RunState; ending: Ending; events: TraceEvent[]; reads: Read[]; missing?: MissingResponse };
}

const testSettingsOf = ({ settings }: Workflow, { name }: Test): TestSettings => entryOf(settings?.tests, name) ?? {};

/** Returns every changing line that a run sent, in order. */
export const commandsSentIn = (events: TraceEvent[]): string[] =>
  events.flatMap(({ type, command }) =>
    /^(config_cli|exec_cli|rollback)-executed$/.test(type) ? String(command) : [],
  );

function runToEnd(
  workflow: Workflow,
  bundle: Pick<Bundle, 'default_approvals'>,
  test: Test,
  revalidatesFrom: RunState['revalidatesFrom'],
): NonNullable<TestResult['run']> {
  const script = new ScriptedHost(bundle, test, testSettingsOf(workflow, test));
  const { alert_vars: alertVars, incident_id: incidentId = 'TEST' } = test.alert_payload;
  const alert = {
    alertVars: alertVars as JsonObject,
    incidentId: incidentId as Json,
    context: (test.kb_context_override ?? {}) as JsonObject,
  };
  let { state, trace } = start(workflow, alert, revalidatesFrom);
  const reads: Read[] = [];
  for (;;) {
    script.trace.push(...trace);
    const { effect, stepPath } = state;
    if (effect.kind === 'end')
      return { state, ending: effect, events: script.trace, reads, missing: script.missingAt(effect) };
    const answer = script.answer(effect, stepPath.at(-1) ?? '');
    if (answer.kind === 'output')
      reads.push({
        visit: stepPath.length - 1,
        command: effect.kind === 'read' ? effect.command : undefined,
        text: answer.text,
      });
    ({ state, trace } = advance(workflow, state, answer));
  }
}

/** Formats a value as Python prints it, because the format's own test runner reports differences that way. */
export function pythonRepr(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(pythonRepr).join(', ')}]`;
  return typeof value === 'string' ? `'${value}'` : (asPythonText(value) ?? 'None');
}

function differences(expected: Test['expected'], state: RunState, { outcome, wasDenied }: Ending): string[] {
  const differs = (name: string, wanted: Json, actual: Json): string =>
    `${name}: expected ${pythonRepr(wanted)}, got ${pythonRepr(actual)}`;
  const lists = { step_path: state.stepPath, action_ids: state.branches.map(({ actionId }) => actionId) };
  const missed = expected.must_visit?.filter((id) => !state.stepPath.includes(id)) ?? [];
  const entered = expected.must_not_visit?.filter((id) => state.stepPath.includes(id)) ?? [];
  return [
    ...(expected.outcome === outcome || (expected.outcome === 'denial' && wasDenied)
      ? []
      : [differs('outcome', expected.outcome, outcome)]),
    ...(['step_path', 'action_ids'] as const).flatMap((key) =>
      !expected[key] || equal(expected[key], lists[key]) ? [] : differs(key, expected[key], lists[key]),
    ),
    ...(missed.length > 0 ? [`must_visit: never visited ${pythonRepr(missed)}`] : []),
    ...(entered.length > 0 ? [`must_not_visit: visited ${pythonRepr(entered)}`] : []),
    ...Object.entries((expected.variables ?? {}) as JsonObject).flatMap(([name, wanted]) => {
      const actual = own(state.scope.variables, name) ?? null;
      return compare(wanted, '==', actual) ? [] : differs(`variables.${name}`, wanted, actual);
    }),
  ];
}

export function runTest(
  workflow: Workflow,
  bundle: Pick<Bundle, 'default_approvals'>,
  test: Test,
  revalidatesFrom: RunState['revalidatesFrom'] = 'first-step',
): TestResult {
  const { name, expected } = test;
  if (test.agent_only || [test.mode, test.alert_payload.mode].includes('hybrid-reasoning'))
    return { name, expected, status: 'skipped', diffs: [] };
  const run = attempt(() => runToEnd(workflow, bundle, test, revalidatesFrom));
  if (run instanceof TendError)
    return {
      name,
      expected,
      status: 'error',
      diffs: [],
      error: run.message,
      hasTimedOut: run.rule === 'runaway-pattern',
    };
  const diffs = differences(expected, run.state, run.ending);
  const { commands } = testSettingsOf(workflow, test);
  const sent = commandsSentIn(run.events);
  if (commands && !equal(commands, sent))
    diffs.push(`commands: expected ${pythonRepr(commands)}, got ${pythonRepr(sent)}`);
  return { name, expected, status: diffs.length > 0 ? 'fail' : 'pass', diffs, run };
}

export interface Coverage {
  total: number;
  /** These are the branches that no passing test takes. `step` and `branch` are indexes into the workflow. */
  uncovered: { step: number; branch: number; label: string }[];
}

export function coverageOf({ steps }: Workflow, results: TestResult[]): Coverage {
  const taken = results.flatMap(({ status, run }) => (status === 'pass' && run ? run.state.branches : []));
  const keys = new Set(taken.map(({ stepId, actionId }) => JSON.stringify([stepId, actionId])));
  const all = steps.flatMap(({ step_id, action_select }, step) =>
    action_select.map(({ action_id, name }, branch) => ({
      step,
      branch,
      key: JSON.stringify([step_id, action_id]),
      label: `step ${step_id}, branch ${action_id} (${name})`,
    })),
  );
  return {
    total: all.length,
    uncovered: all.filter(({ key }) => !keys.has(key)).map(({ step, branch, label }) => ({ step, branch, label })),
  };
}
