import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import { fenced } from '../../base/markdown.ts';
import { capitalized, collapseSpace } from '../../base/text.ts';
import { missingFromGuide } from '../checks/guide-commands.ts';
import { actionLists } from '../checks/workflow-flow.ts';
import { findSection, type Guide, readGuide, SECTIONS, type Section } from '../files/guide.ts';
import { type Group, type Library, memberOf } from '../files/library.ts';
import { type Branch, checksIn, outputsIn, type Step, type Workflow } from '../schemas/workflow.ts';
import { changeIn, changeSettingsOf } from '../workflow/changes.ts';
import { describeAction, describeConditions, isChange, isDefaultBranch, passesOf } from '../workflow/outline.ts';
import { waysFrom } from '../workflow/paths.ts';
import { outputSource } from '../workflow/validation.ts';
import { gap, WORKFLOW_QUESTIONS, withBlockBefore, withGaps } from './guide-text.ts';
import { requireDraft } from './skeletons.ts';

/** These words show that a step of the guide was written from the workflow. */
const SEARCHED_FOR = 'The output is searched for';

const titleOf = ({ name }: Step): string => capitalized(name.replaceAll('_', ' '));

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

const indented = (commands: string[]): string => fenced(commands.join('\n')).replace(/^/gm, '  ');

/** A change stands under the condition for making it, so that nobody pastes it along with the reads. */
function decisionText(workflow: Workflow, branch: Branch): string {
  const actions = passesOf(workflow, branch)[0] ?? [];
  const changes = actions.flatMap((action) => (action.custom_action ? [] : (changeIn(action)?.templates ?? [])));
  const words = actions.map((action) => {
    const target = workflow.steps.find(({ step_id: id }) => id === action.goto?.step_id);
    if (target) return `go on with "${target.name.replaceAll('_', ' ')}"`;
    return (
      (action.config_cli && 'configure these lines') ??
      (action.exec_cli && 'run this command') ??
      describeAction(action)
    );
  });
  const { rollback } = changeSettingsOf(workflow, branch);
  return [
    `- ${isDefaultBranch(branch) ? 'Otherwise' : `If \`${describeConditions(branch)}\``}: ${words.join(', then ')}.`,
    ...(changes.length > 0 ? [indented(changes)] : []),
    ...(rollback ? ['  To roll that back:', indented(rollback)] : []),
  ].join('\n');
}

function stepText(workflow: Workflow, step: Step, number: number): string {
  const variables = outputsIn(step.validation).map(({ name, source }) => {
    const from = outputSource(source);
    return `\`${name}\` is ${typeof from === 'number' ? `group ${from}` : { matched: 'whether it is found', output: 'the whole output' }[from ?? 'output']}.`;
  });
  const lookFor = [step.description ?? '', `${SEARCHED_FOR} ${patternsOf(step)}.`, ...variables];
  return [
    `### Step ${number}: ${titleOf(step)}`,
    `**Commands:**\n${fenced(readsOf(step).join('\n'))}`,
    `**What to Look For:** ${collapseSpace(lookFor.join(' '))}`,
    `**Decision Point:**\n${step.action_select.map((branch) => decisionText(workflow, branch)).join('\n')}`,
  ].join('\n\n');
}

function partWrittenFrom(guide: Guide, step: Step): Section | undefined {
  return findSection(guide.sections, SECTIONS.steps)?.parts.find(
    ({ title, start, end }) =>
      title.endsWith(`: ${titleOf(step)}`) && guide.lines.slice(start, end).some((line) => line.includes(SEARCHED_FOR)),
  );
}

/** Brings the commands of a step that was written from the workflow up to date. Returns nothing if its blocks no longer pair up. */
function withCurrentCommands(text: string, workflow: Workflow, step: Step): string | undefined {
  const guide = readGuide(text);
  const part = partWrittenFrom(guide, step);
  if (!part) return text;
  const current = readGuide(stepText(workflow, step, 1));
  const fences = guide.fences.filter(({ start }) => start > part.start && start < part.end);
  const isUpToDate = current.fences.every((wanted) => fences.some((fence) => fence.text === wanted.text));
  if (fences.length !== current.fences.length) return isUpToDate ? text : undefined;
  const lines = fences.reduceRight((edited, { start, end }, at) => {
    const wanted = current.fences[at];
    return edited.toSpliced(start, end - start, ...current.lines.slice(wanted?.start, wanted?.end));
  }, guide.lines);
  return isUpToDate ? text : lines.join('\n');
}

/** Adds the steps whose commands the guide lacks. The step that a new draft starts with gives way, if nobody has touched it. */
function withSteps(text: string, workflow: Workflow): string {
  const sectionOf = (guide: Guide): Section | undefined => findSection(guide.sections, SECTIONS.steps);
  const bodyOf = (guide: Guide): string =>
    collapseSpace(guide.lines.slice(sectionOf(guide)?.start, sectionOf(guide)?.end).join('\n'));
  const guide = readGuide(text);
  const section = sectionOf(guide);
  const isUntouched = bodyOf(guide) === bodyOf(readGuide(withGaps('# Guide\n')));
  const missing = missingFromGuide(guide, workflow).map(({ command }) => command);
  const steps = workflow.steps.filter(
    (step) =>
      isUntouched ||
      (!partWrittenFrom(guide, step) && commandsOf(workflow, step).some((command) => missing.includes(command))),
  );
  if (!section || steps.length === 0) return text;
  const block = steps
    .map((step, at) => stepText(workflow, step, (isUntouched ? 0 : section.parts.length) + at + 1))
    .join('\n\n');
  if (!isUntouched) return withBlockBefore(text, section.end, block);
  return guide.lines.toSpliced(section.start + 1, section.end - section.start - 1, '', block, '').join('\n');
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

/** Fills the guide's gaps with what the workflow knows. What a person has written stays, apart from outdated commands. */
export function planGuideFromWorkflow({ reader }: Library, group: Group): Plan<{ file: string }> {
  requireDraft(group);
  const [{ workflow } = {}, { file = '', text = '', guide } = {}] = [memberOf(group, 'RAW'), memberOf(group, 'RG')];
  if (!workflow || !guide) throw refusal(`${group.folder}: this needs a guide, and a workflow without errors.`);
  const warnings: string[] = [];
  const updated = workflow.steps.reduce((edited, step) => {
    const current = withCurrentCommands(edited, workflow, step);
    if (!current)
      warnings.push(
        `The step "${titleOf(step)}" has other branches now. Delete it from the guide, and fill the guide again.`,
      );
    return current ?? edited;
  }, text);
  const filled = answersFrom(workflow).reduce(
    (edited, [question, answer]) => (answer ? edited.replace(` ${gap(question)}`, () => answer) : edited),
    withSteps(findSection(guide.sections, SECTIONS.steps) ? updated : withGaps(text), workflow),
  );
  const changes = textChanges(reader.root, file, filled);
  return {
    set: { title: 'fill the guide from the workflow', changes },
    summary: changes.length > 0 ? `Filled ${file} from the workflow.` : 'The workflow has nothing to add to the guide.',
    warnings,
    result: { file },
  };
}
