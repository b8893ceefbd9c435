import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { plural, unusedName } from '../../base/text.ts';
import { type Path, readYaml } from '../../base/yaml.ts';
import { withItems } from '../../base/yaml-edits.ts';
import { namesDefinedBy } from '../checks/workflow.ts';
import { branchPath, stepPath } from '../checks/workflow-flow.ts';
import { alertOf, type Group, type Library, memberOf } from '../files/library.ts';
import { type Action, type Branch, outputsIn, type Step, type Workflow } from '../schemas/workflow.ts';
import { isDefaultBranch } from '../workflow/outline.ts';
import { withActionHelp } from './editor-help.ts';
import { testSettingsChanges } from './group-settings.ts';
import { testSkeletons } from './test-skeletons.ts';

/** The result gives the position of the new part, so that an editor can open there. */
export type Skeleton = Plan<{ file: string; line: number; added: string[] }>;

export const escalation = (message: string, commands: string[] = []): Action => ({
  escalate: { type: 'open_support_case', message, ...(commands.length > 0 && { data: { commands } }) },
});

const UNDECIDED = escalation('TODO: act on this, or say why a person has to.');

function branchOf(id: string, name: string, condition: string, actions: Action[]): Branch {
  return { action_id: id, name, conditions: [{ condition }], action_groups: [{ actions }] };
}

interface StepParts {
  id: string;
  name: string;
  commands: string[];
  pattern: string;
  variable: string;
  ifFound: Action[];
  otherwise: Action[];
}

/** Returns a step that looks for one pattern. */
export function stepOf({ id, name, commands, pattern, variable, ifFound, otherwise }: StepParts): Step {
  return {
    step_id: id,
    name,
    validation: {
      eval_cli: { commands, pattern, outputs: [{ name: variable, source: '{{ result.matched }}', type: 'boolean' }] },
    },
    action_select: [
      branchOf(`${id}a`, 'found', `${variable} == True`, ifFound),
      branchOf(`${id}b`, 'not_found', 'default', otherwise),
    ],
  };
}

export function requireDraft(group: Group): void {
  if (!group.isDraft)
    throw refusal(`${group.folder} is published. Run \`tend ia revise ${alertOf(group)}\` to make a draft of it.`);
}

function planOf({ reader }: Library, file: string, text: string, place: Path, added: string[], what: string): Skeleton {
  const { line } = readYaml(text, file).positionOf(place);
  return {
    set: { title: `add ${what}`, changes: textChanges(reader.root, file, text) },
    summary: `Added ${what} at ${file}:${line}.`,
    result: { file, line, added },
  };
}

/** Finds the step with this id in a draft's workflow, or the last step if no id is given. */
function locate(
  group: Group,
  stepId: string | undefined,
): { file: string; text: string; workflow: Workflow; at: number; step: Step } {
  requireDraft(group);
  const { file = group.folder, text = '', workflow } = memberOf(group, 'RAW') ?? {};
  if (!workflow) throw refusal(`${file}: this needs a workflow without errors.`);
  const at = workflow.steps.findLastIndex(({ step_id }) => step_id === (stepId ?? step_id));
  const step = workflow.steps[at];
  if (!step)
    throw new TendError(
      `the workflow has no step ${stepId}. It has ${workflow.steps.map(({ step_id }) => step_id).join(', ')}.`,
    );
  return { file, text, workflow, at, step };
}

/** Adds a step at the end of the workflow, so that no branch between existing steps falls through into it. */
function planStep(library: Library, group: Group): Skeleton {
  const { file, text, workflow, at } = locate(group, undefined);
  const id = String(Math.max(0, ...workflow.steps.map(({ step_id }) => Number.parseInt(step_id, 10) || 0)) + 1);
  const variable = unusedName('is_found', (name) => namesDefinedBy(workflow).includes(name));
  const todo = [UNDECIDED];
  const step = stepOf({
    id,
    name: 'todo',
    commands: ['show TODO'],
    pattern: 'TODO',
    variable,
    ifFound: todo,
    otherwise: todo,
  });
  return planOf(
    library,
    file,
    withActionHelp(withItems(text, file, ['workflow', 'steps'], [step])),
    stepPath(at + 1),
    [id],
    `step ${id}`,
  );
}

/** Adds a branch before the default one. Its condition is false at first, so the workflow runs as it did before. */
function planBranch(library: Library, group: Group, stepId?: string): Skeleton {
  const { file, text, at, step } = locate(group, stepId);
  const branches = step.action_select;
  const isTaken = (id: string): boolean => branches.some(({ action_id }) => action_id === id);
  const id =
    [...'abcdefghijklmnopqrstuvwxyz'].map((letter) => step.step_id + letter).find((each) => !isTaken(each)) ??
    unusedName(step.step_id, isTaken);
  const condition = `${outputsIn(step.validation)[0]?.name ?? 'incident_id'} == "TODO"`;
  const fallback = branches.findIndex(isDefaultBranch);
  const position = fallback < 0 ? branches.length : fallback;
  const branch = branchOf(id, 'todo', condition, [UNDECIDED]);
  return planOf(
    library,
    file,
    withActionHelp(withItems(text, file, [...stepPath(at), 'action_select'], [branch], position)),
    branchPath(at, position),
    [id],
    `branch ${id}`,
  );
}

function planTests(library: Library, group: Group): Skeleton {
  requireDraft(group);
  const { file, text, added, pins, unreached } = testSkeletons(library, group, true);
  const first = memberOf(group, 'bundle')?.bundle?.tests.length ?? 0;
  const plan = planOf(library, file, text, ['tests', first], added, plural(added.length, 'test'));
  const warnings = unreached.map(
    (branch) => `No output was found that leads to ${branch}. Its test fails until you finish it.`,
  );
  plan.set.changes.push(...testSettingsChanges(library.reader.root, group, pins));
  const pinned =
    pins.length > 0 ? ` ${plural(pins.length, 'test now states its', 'tests now state their')} commands.` : '';
  return { ...plan, warnings, summary: (added.length > 0 ? plan.summary : 'Each branch has a test already.') + pinned };
}

const PLANS = { step: planStep, branch: planBranch, tests: planTests };
export type SkeletonKind = keyof typeof PLANS;

/** Adds a step, a branch or tests to a draft. A branch goes into the step with `stepId`, or else into the last step. */
export function planSkeleton(library: Library, group: Group, kind: SkeletonKind, stepId?: string): Skeleton {
  return PLANS[kind](library, group, stepId);
}
