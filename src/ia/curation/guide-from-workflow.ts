import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { fenced } from '../../base/markdown.ts';
import { capitalized, collapseSpace } from '../../base/text.ts';
import { missingFromGuide } from '../checks/guide-commands.ts';
import { actionLists } from '../checks/workflow-flow.ts';
import { findSection, type Guide, readGuide, SECTIONS, type Section } from '../files/guide.ts';
import { type Group, type Library, memberOf } from '../files/library.ts';
import { type Branch, checksIn, outputsIn, type Step, stepWithId, type Workflow } from '../schemas/workflow.ts';
import { changeIn, changeSettingsOf } from '../workflow/changes.ts';
import { describeAction, describeConditions, isChange, isDefaultBranch, passesOf } from '../workflow/outline.ts';
import { waysFrom } from '../workflow/paths.ts';
import { outputSource } from '../workflow/validation.ts';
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

function stepBody(workflow: Workflow, step: Step): string {
  const variables = outputsIn(step.validation).map(({ name, source }) => {
    const from = outputSource(source);
    return `\`${name}\` is ${typeof from === 'number' ? `group ${from}` : { matched: 'whether it is found', output: 'the whole output' }[from ?? 'output']}.`;
  });
  const lookFor = [step.description ?? '', `The output is searched for ${patternsOf(step)}.`, ...variables];
  return [
    `**Commands:**\n${fenced(readsOf(step).join('\n'))}`,
    `**What to Look For:** ${collapseSpace(lookFor.join(' '))}`,
    `**Decision Point:**\n${step.action_select.map((branch) => decisionText(workflow, branch)).join('\n')}`,
  ].join('\n\n');
}

const checksumOf = (body: string): string => sha256(collapseSpace(body)).slice(0, 8);

/** A comment under the heading names the workflow's step, and its checksum shows whether a person has edited the text since. */
function stepText(workflow: Workflow, step: Step, number: number | string): string {
  const body = stepBody(workflow, step);
  const heading = `### Step ${number}: ${capitalized(step.name.replaceAll('_', ' '))}`;
  return `${heading}\n\n<!-- tend v1: step ${step.step_id}, ${checksumOf(body)} -->\n\n${body}`;
}

/** This is a step of the guide that was written from the workflow. */
interface FilledStep extends Section {
  stepId: string;
  checksum: string;
  isEdited: boolean;
}

function filledSteps(guide: Guide): FilledStep[] {
  return (findSection(guide.sections, SECTIONS.steps)?.parts ?? []).flatMap((part) => {
    const text = guide.lines.slice(part.start + 1, part.end).join('\n');
    const [, stepId, checksum = '', body = ''] = /^\s*<!-- tend v1: step (.+?), (\w+) -->(.*)/s.exec(text) ?? [];
    return stepId ? { ...part, stepId, checksum, isEdited: checksumOf(body) !== checksum } : [];
  });
}

/** Writes the outdated steps again, unless a person has edited them. */
function withCurrentSteps(text: string, workflow: Workflow): { text: string; warnings: string[] } {
  const guide = readGuide(text);
  const outdated = filledSteps(guide).filter(({ stepId, checksum }) => {
    const step = stepWithId(workflow, stepId);
    return !step || checksumOf(stepBody(workflow, step)) !== checksum;
  });
  const lines = outdated.reduceRight((edited, { stepId, title, start, end, isEdited }) => {
    if (isEdited) return edited;
    const step = stepWithId(workflow, stepId);
    const current = step ? [stepText(workflow, step, /\d+/.exec(title)?.[0] ?? stepId), ''] : [];
    return edited.toSpliced(start, end - start, ...current);
  }, guide.lines);
  const advice = 'Correct it and remove the comment under its heading, or delete it and fill the guide again.';
  return {
    text: lines.join('\n'),
    warnings: outdated.flatMap(({ title, isEdited }) =>
      isEdited ? `"${title}" was edited, and the workflow's step has changed. ${advice}` : [],
    ),
  };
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
  const filled = filledSteps(guide).map(({ stepId }) => stepId);
  const steps = workflow.steps
    .filter((step) => !filled.includes(step.step_id))
    .filter((step) => isUntouched || commandsOf(workflow, step).some((command) => missing.includes(command)));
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

/** Fills the guide's gaps with what the workflow knows. What a person has written stays. */
export function planGuideFromWorkflow({ reader }: Library, group: Group): Plan<{ file: string }> {
  requireDraft(group);
  const [{ workflow } = {}, { file = '', text = '', guide } = {}] = [memberOf(group, 'RAW'), memberOf(group, 'RG')];
  if (!workflow || !guide) throw refusal(`${group.folder}: this needs a guide, and a workflow without errors.`);
  const current = withCurrentSteps(text, workflow);
  const filled = answersFrom(workflow).reduce(
    (edited, [question, answer]) => (answer ? edited.replace(` ${gap(question)}`, () => answer) : edited),
    withSteps(findSection(guide.sections, SECTIONS.steps) ? current.text : withGaps(text), workflow),
  );
  const changes = textChanges(reader.root, file, filled);
  return {
    set: { title: 'fill the guide from the workflow', changes },
    summary: changes.length > 0 ? `Filled ${file} from the workflow.` : 'The workflow has nothing to add to the guide.',
    warnings: current.warnings,
    result: { file },
  };
}
