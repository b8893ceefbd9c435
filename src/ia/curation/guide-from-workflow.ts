import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import { fenced } from '../../base/markdown.ts';
import { capitalized, collapseSpace } from '../../base/text.ts';
import { missingFromGuide } from '../checks/guide-commands.ts';
import { actionLists } from '../checks/workflow-flow.ts';
import { findSection, readGuide, SECTIONS } from '../files/guide.ts';
import { type Group, type Library, memberOf } from '../files/library.ts';
import { checksIn, type Step, type Workflow } from '../schemas/workflow.ts';
import { changeIn } from '../workflow/changes.ts';
import { describeAction, describeConditions, isChange, isDefaultBranch, passesOf } from '../workflow/outline.ts';
import { waysFrom } from '../workflow/paths.ts';
import { gap, WORKFLOW_QUESTIONS, withBlockBefore, withGaps } from './guide-text.ts';
import { requireDraft } from './skeletons.ts';

const readsOf = ({ validation }: Step): string[] =>
  checksIn(validation).flatMap(({ check }) => check.eval_cli?.commands ?? []);

const commandsOf = (workflow: Workflow, step: Step): string[] => [
  ...readsOf(step),
  ...waysFrom(workflow, step).flatMap(({ actions }) =>
    actions.flatMap((action) => (action.custom_action ? [] : (changeIn(action)?.templates ?? []))),
  ),
];

const patternsOf = ({ validation }: Step): string =>
  checksIn(validation)
    .flatMap(({ check }) => (check.eval_cli ?? check.eval_logs)?.pattern ?? [])
    .map((pattern) => `\`\` ${collapseSpace(pattern)} \`\``)
    .join(' and ');

function stepText(workflow: Workflow, step: Step, number: number): string {
  const decisions = step.action_select.map((branch) => {
    const actions = (passesOf(workflow, branch)[0] ?? []).map((action) => {
      const target = workflow.steps.find(({ step_id: id }) => id === action.goto?.step_id);
      if (target) return `go on with "${target.name.replaceAll('_', ' ')}"`;
      return action.config_cli ? 'apply the configuration lines above' : describeAction(action);
    });
    return `- ${isDefaultBranch(branch) ? 'Otherwise' : `If \`${describeConditions(branch)}\``}: ${actions.join(', then ')}.`;
  });
  return [
    `### Step ${number}: ${capitalized(step.name.replaceAll('_', ' '))}`,
    `**Commands:**\n${fenced(commandsOf(workflow, step).join('\n'))}`,
    `**What to Look For:** ${collapseSpace(step.description ?? '')} The output is searched for ${patternsOf(step)}.`.replace(
      '  ',
      ' ',
    ),
    `**Decision Point:**\n${decisions.join('\n')}`,
  ].join('\n\n');
}

/** Adds the steps whose commands the guide lacks. A step that is nothing but gaps gives way to them. */
function withSteps(text: string, workflow: Workflow): string {
  const guide = readGuide(text);
  const section = findSection(guide.sections, SECTIONS.steps);
  const missing = missingFromGuide(guide, workflow).map(({ command }) => command);
  const isEmpty =
    section?.parts.length === 1 &&
    guide.lines.slice(section.start, section.end).some((line) => line.includes(gap(WORKFLOW_QUESTIONS.commands)));
  const steps = workflow.steps.filter(
    (step) => isEmpty || commandsOf(workflow, step).some((command) => missing.includes(command)),
  );
  if (!section || steps.length === 0) return text;
  const block = steps
    .map((step, at) => stepText(workflow, step, (isEmpty ? 0 : section.parts.length) + at + 1))
    .join('\n\n');
  const written = guide.lines
    .slice(section.start + 1, section.end)
    .filter((line) => !isEmpty || !/^### |\[GAP: /.test(line));
  const kept = isEmpty
    ? written
        .join('\n')
        .replace(/\n{2,}/g, '\n')
        .split('\n')
    : written;
  return withBlockBefore(
    guide.lines.toSpliced(section.start + 1, section.end - section.start - 1, ...kept).join('\n'),
    section.start + 1 + kept.length,
    block,
  );
}

function answersFrom(workflow: Workflow): [question: string, answer: string][] {
  const escalations = actionLists(workflow).flatMap(({ actions }) => actions.flatMap(({ escalate }) => escalate ?? []));
  const afterChange = workflow.steps
    .flatMap((step) => waysFrom(workflow, step))
    .find(({ actions }) => actions.some(isChange))?.next;
  const asFence = (commands: string[]): string =>
    commands.length > 0 ? `\n${fenced([...new Set(commands)].join('\n'))}` : '';
  const reasons = escalations.flatMap(({ message }) =>
    message.includes('TODO') ? [] : `\n- ${collapseSpace(message)}`,
  );
  return [
    [WORKFLOW_QUESTIONS.escalation, [...new Set(reasons)].join('')],
    [WORKFLOW_QUESTIONS.evidence, asFence(escalations.flatMap(({ data }) => data?.commands ?? []))],
    [WORKFLOW_QUESTIONS.verification, asFence(afterChange ? readsOf(afterChange) : [])],
  ];
}

/** Fills the guide's gaps with what the workflow knows. What a person has written stays. */
export function planGuideFromWorkflow({ reader }: Library, group: Group): Plan<{ file: string }> {
  requireDraft(group);
  const [{ workflow } = {}, { file = '', text = '', guide } = {}] = [memberOf(group, 'RAW'), memberOf(group, 'RG')];
  if (!workflow || !guide) throw refusal(`${group.folder}: this needs a guide, and a workflow without errors.`);
  const filled = answersFrom(workflow).reduce(
    (edited, [question, answer]) => (answer ? edited.replace(` ${gap(question)}`, () => answer) : edited),
    withSteps(findSection(guide.sections, SECTIONS.steps) ? text : withGaps(text), workflow),
  );
  const changes = textChanges(reader.root, file, filled);
  return {
    set: { title: 'fill the guide from the workflow', changes },
    summary: changes.length > 0 ? `Filled ${file} from the workflow.` : 'The workflow has nothing to add to the guide.',
    result: { file },
  };
}
