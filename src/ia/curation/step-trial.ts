import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { type Json, own } from '../../base/json.ts';
import { escapeRegExp, listed, plainText, snakeCase, unusedName } from '../../base/text.ts';
import { commandsSentIn, pythonRepr, runTest } from '../bundles/run.ts';
import { suiteOf } from '../bundles/suite.ts';
import type { Group, Library } from '../files/library.ts';
import { lookUp, placeholdersIn } from '../patterns/placeholders.ts';
import { type Test, withAtLeastOneResponse } from '../schemas/bundle.ts';
import { type Branch, outputsIn, patternsIn, stepWithId } from '../schemas/workflow.ts';
import { errorIn } from '../workflow/device-errors.ts';
import { withResponses } from './accept.ts';
import { testSettingsChanges } from './group-settings.ts';
import { testsOf } from './group-tests.ts';
import { requireDraft } from './skeletons.ts';

/** A trial is what a step does with one output, in a test that has been borrowed to get there. */
export interface StepTrial {
  test: Test;
  /** This is the name of the test that was borrowed. */
  basis: string;
  isMatched: boolean;
  captures: [name: string, value: Json][];
  branch: Branch | undefined;
  /** This says why no branch is taken. */
  problem: string | undefined;
  /** A live session would take this line of the output for an error, and escalate before any branch. */
  deviceError: string | undefined;
  /** These values went into the step's pattern. */
  borrowed: [name: string, value: Json][];
}

/** Returns the test with other values in its alert. The earlier steps still get their responses, which quote the old ones. */
function withValues(test: Test, values: Record<string, string>): Test {
  const { alert_payload: alert, responses } = test;
  const unknown = Object.keys(values).find((name) => !Object.hasOwn(alert.alert_vars, name));
  if (unknown)
    throw new TendError(
      `the alert has no variable ${unknown}. It has ${listed(Object.keys(alert.alert_vars), 20) || 'none'}.`,
    );
  const renamed = (text: string): string =>
    Object.entries(values).reduce((result, [name, value]) => {
      const old = own(alert.alert_vars, name);
      const pattern = new RegExp(`(?<![\\w./])${escapeRegExp(String(old))}(?![./]?\\w)`, 'g');
      return old === '' ? result : result.replace(pattern, () => value);
    }, text);
  return {
    ...test,
    alert_payload: { ...alert, alert_vars: { ...alert.alert_vars, ...values } },
    responses: responses.map((each) => ({ ...each, command: renamed(each.command), output: renamed(each.output) })),
  };
}

export const describeValues = (values: StepTrial['captures']): string =>
  values.map(([name, value]) => `${name} = ${pythonRepr(value)}`).join(', ');

export const describeDeviceError = (line: string): string =>
  `A live session would escalate before any branch, because the device reports an error: "${line}".`;

/** The output answers the step's first command, or its look at the logs. `values` replace those of the borrowed alert. */
export function tryStep(
  library: Library,
  group: Group,
  stepId: string,
  typed: string,
  values: Record<string, string> = {},
): StepTrial {
  const { workflow, existing, tests } = testsOf(group);
  const step = stepWithId(workflow, stepId);
  if (!step) throw new TendError(`the workflow has no step ${stepId}.`);
  const results = existing ? suiteOf(library, existing).results : [];
  const at = results.findIndex(({ run }) => run?.state.stepPath.includes(stepId));
  const basis = tests[at] && withValues(tests[at], values);
  const run = basis && runTest(workflow, existing?.bundle ?? {}, basis).run;
  if (!basis || !run) throw refusal(`no test gets as far as step ${stepId}. \`tend ia add tests\` writes one.`);
  const visit = run.state.stepPath.indexOf(stepId);
  if (visit < 0) throw refusal(`with these values, the test ${basis.name} does not get as far as step ${stepId}.`);
  const { command } = run.reads.find((read) => read.visit === visit) ?? run.missing ?? {};
  const output = plainText(typed);
  const others = basis.responses.filter((each) => each.step_id !== stepId || each.command !== command);
  const given =
    command === undefined
      ? { log_entries: output.split('\n') }
      : { responses: [...others, { step_id: stepId, command, output }] };
  const test = { ...basis, ...given, approvals: { default: 'APPROVED' as const } };
  // Without its other steps the run stops here, so the values are those that this step has left.
  const steps = workflow.steps.filter(({ step_id: id }) => run.state.stepPath.slice(0, visit + 1).includes(id));
  const tried = runTest({ ...workflow, steps, settings: undefined }, {}, test);
  if (!tried.run) throw refusal(`${tried.error}`);
  const selected = tried.run.events.find(({ type, step_id: id }) => type === 'action-selected' && id === stepId);
  const { variables } = tried.run.state.scope;
  const patterns = patternsIn(step.validation);
  return {
    test,
    basis: basis.name,
    isMatched: selected?.validation_matched === true,
    captures: outputsIn(step.validation).map(({ name }) => [name, own(variables, name) ?? null]),
    branch: step.action_select.find(({ action_id: id }) => id === selected?.action_id),
    problem: selected ? undefined : tried.run.ending.message,
    deviceError: command === undefined ? undefined : errorIn(output),
    borrowed: [...new Set(patterns.flatMap(placeholdersIn))].map((name) => [name, lookUp(variables, name) ?? null]),
  };
}

/** Adds the trial as a test, which expects what the workflow does with that output now. */
export function planKeep({ reader }: Library, group: Group, stepId: string, trial: StepTrial): Plan<{ test: string }> {
  requireDraft(group);
  if (trial.deviceError) throw refusal(`${describeDeviceError(trial.deviceError)} So it is not kept as a test.`);
  const { workflow, tests, bundleWith } = testsOf(group);
  const name = unusedName(snakeCase(`step ${stepId} ${trial.branch?.name ?? 'no branch'} real output`), (taken) =>
    tests.some((each) => each.name === taken),
  );
  const draft = { ...trial.test, name, description: `Real output for step ${stepId}.`, source: 'captured' as const };
  const { added, result } = withResponses(draft, tests, (each) => runTest(workflow, {}, each));
  if (!result.run) throw refusal(`${name} cannot be run: ${result.error}.`);
  const { state, ending, events, reads } = result.run;
  const expected = {
    outcome: ending.outcome,
    step_path: state.stepPath,
    action_ids: state.branches.map(({ actionId }) => actionId),
  };
  const isUsed = ({ step_id: id, command }: Test['responses'][number]): boolean =>
    reads.some((read) => read.command === command && (id === undefined || id === state.stepPath[read.visit]));
  const { file, text } = bundleWith([
    { ...draft, responses: withAtLeastOneResponse([...draft.responses, ...added].filter(isUsed), stepId), expected },
  ]);
  const commands = commandsSentIn(events);
  const pins = testSettingsChanges(reader.root, group, commands.length > 0 ? [[name, { commands }]] : []);
  return {
    set: { title: `add the test ${name}`, changes: [...textChanges(reader.root, file, text), ...pins] },
    summary: `Added ${name} to ${file}.`,
    warnings: ['The output is kept as it is. Check that it holds no secret.'],
    result: { test: name },
  };
}
