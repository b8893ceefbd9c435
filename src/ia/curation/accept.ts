import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { equal } from '../../base/json.ts';
import { withItems, withValue } from '../../base/yaml-edits.ts';
import { commandsSentIn, runTest, type TestResult } from '../bundles/run.ts';
import type { Group, Library } from '../files/library.ts';
import type { Test } from '../schemas/bundle.ts';
import { entryOf } from '../schemas/group-settings.ts';
import { testSettingsChanges } from './group-settings.ts';
import { testsOf } from './group-tests.ts';
import { requireDraft } from './skeletons.ts';

const UNKNOWN_OUTPUT = 'TODO';

/**
 * Runs the test, and adds a response for each command that lacks one. The output is copied from another response to
 * that command if there is one, and is a TODO otherwise.
 */
export function withResponses(
  test: Test,
  others: Test[],
  run: (test: Test) => TestResult,
): { added: Test['responses']; result: TestResult } {
  const added: Test['responses'] = [];
  const known = [test, ...others].flatMap(({ responses }) => responses);
  for (;;) {
    const result = run({ ...test, responses: [...test.responses, ...added] });
    const missing = result.run?.missing;
    if (!missing || added.at(-1)?.output === UNKNOWN_OUTPUT) return { added, result };
    const fitting = known.filter(({ command }) => command === missing.command);
    const { output = UNKNOWN_OUTPUT } = fitting.find(({ step_id }) => step_id === missing.step_id) ?? fitting[0] ?? {};
    added.push({ ...missing, output });
  }
}

/** Makes a test expect the path that it takes now that the workflow has been fixed. */
export function planAccept(
  { reader }: Library,
  group: Group,
  name: string,
): Plan<{ file: string; test: string; complete: boolean }> {
  requireDraft(group);
  const { workflow, existing, tests } = testsOf(group);
  const at = tests.findIndex((each) => each.name === name);
  const test = tests[at];
  if (!existing?.bundle || !test) throw new TendError(`${group.folder} has no test named ${name}.`);
  const { file, bundle } = existing;
  const { added, result } = withResponses(test, tests, (each) => runTest(workflow, bundle, each));
  if (!result.run) throw refusal(`${name} cannot be run: ${result.error ?? 'it needs a model'}.`);
  const { state, ending } = result.run;
  const unknown = [...test.responses, ...added].find(({ output }) => output === UNKNOWN_OUTPUT);
  const actual = {
    outcome: ending.outcome,
    step_path: state.stepPath,
    action_ids: state.branches.map(({ actionId }) => actionId),
  };
  let text = added.length > 0 ? withItems(existing.text, file, ['tests', at, 'responses'], added) : existing.text;
  for (const key of unknown || result.status === 'pass' ? [] : (['outcome', 'step_path', 'action_ids'] as const))
    if (test.expected[key] && !equal(test.expected[key], actual[key]))
      text = withValue(text, file, ['tests', at, 'expected', key], actual[key]);
  const pinned = entryOf(workflow.settings?.tests, name)?.commands;
  const commands = commandsSentIn(result.run.events);
  const settings = unknown || equal(pinned ?? [], commands) ? {} : { commands };
  const changes = [
    ...textChanges(reader.root, file, text),
    ...testSettingsChanges(reader.root, group, [[name, settings]]),
  ];
  const next =
    unknown && `Put the device's output for "${unknown.command}" in place of its TODO, then accept it again.`;
  return {
    set: { title: `accept the run of ${name}`, changes },
    summary:
      next ??
      (changes.length > 0
        ? `${name} now expects ${actual.outcome}${settings.commands ? `, and these commands: ${commands.join('; ') || 'none'}` : ''}.`
        : `${name} takes the path that it expects.`),
    warnings: added
      .filter((each) => each !== unknown)
      .map(
        ({ step_id: step, command }) =>
          `Step ${step}'s output of "${command}" was copied from another response. Check that it fits.`,
      ),
    result: { file, test: name, complete: !unknown },
  };
}
