import { sha256 } from '../../base/hash.ts';
import { fenced } from '../../base/markdown.ts';
import { capitalized, collapseSpace } from '../../base/text.ts';
import { missingFromGuide } from '../checks/guide-commands.ts';
import { findSection, type Guide, readGuide, SECTIONS, type Section } from '../files/guide.ts';
import {
  type Branch,
  checksIn,
  outputsIn,
  patternsIn,
  type Step,
  stepWithId,
  type Workflow,
} from '../schemas/workflow.ts';
import { changeIn, changeSettingsOf } from '../workflow/changes.ts';
import { describeAction, describeConditions, isDefaultBranch, passesOf } from '../workflow/outline.ts';
import { waysFrom } from '../workflow/paths.ts';
import { outputSource } from '../workflow/validation.ts';
import { withGaps } from './guide-text.ts';

// Writes a workflow's steps into its guide, and keeps them up to date for as long as nobody edits them.

export const readsOf = ({ validation }: Step): string[] =>
  checksIn(validation).flatMap(({ check }) => check.eval_cli?.commands ?? []);

const commandsOf = (workflow: Workflow, step: Step): string[] => [
  ...readsOf(step),
  ...waysFrom(workflow, step).flatMap(({ actions }) =>
    actions.flatMap((action) => (action.custom_action ? [] : (changeIn(action)?.templates ?? []))),
  ),
];

const patternsOf = ({ validation }: Step): string =>
  patternsIn(validation)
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

/** This comment names the workflow's step, and its checksum shows whether a person has edited the guide's step since. */
const MARK = /<!-- tend v1: step (.+?), (\w+) -->/;
const ADVICE = 'Correct it and remove its comment, or delete it and fill the guide again.';

const titleOf = ({ name }: Step): string => capitalized(name.replaceAll('_', ' '));
const withoutNumber = (title: string): string => title.replace(/^Step \d+: /, '');
const checksumOf = (title: string, body: string): string => sha256(collapseSpace(`${title} ${body}`)).slice(0, 8);

/** A part is one step of the guide, under its own heading. */
interface Part {
  title: string;
  text: string;
  /** This is the workflow's step that the comment names or, if there is no comment, that has the same title. */
  step: Step | undefined;
  mark?: { checksum: string; isEdited: boolean };
}

function partsOf({ lines }: Guide, section: Section, workflow: Workflow): Part[] {
  return section.parts.map(({ title: heading, start, end }) => {
    const title = withoutNumber(heading);
    const body = lines.slice(start + 1, end).join('\n');
    const own = { title: heading, text: lines.slice(start, end).join('\n') };
    const [, id, checksum] = MARK.exec(body) ?? [];
    if (!checksum) return { ...own, step: workflow.steps.find((step) => titleOf(step) === title) };
    const isEdited = checksumOf(title, body.replace(MARK, '')) !== checksum;
    return { ...own, step: stepWithId(workflow, id), mark: { checksum, isEdited } };
  });
}

function stepText(workflow: Workflow, step: Step, number: number): string {
  const body = stepBody(workflow, step);
  const mark = `<!-- tend v1: step ${step.step_id}, ${checksumOf(titleOf(step), body)} -->`;
  return `### Step ${number}: ${titleOf(step)}\n\n${mark}\n\n${body}\n`;
}

/** Adds the steps that the guide lacks, and writes those again that nobody has edited. The step that a new draft starts with gives way. */
export function withSteps(text: string, workflow: Workflow): { text: string; warnings: string[] } {
  const sectionOf = (guide: Guide): Section | undefined => findSection(guide.sections, SECTIONS.steps);
  const bodyOf = (guide: Guide): string =>
    collapseSpace(guide.lines.slice(sectionOf(guide)?.start, sectionOf(guide)?.end).join('\n'));
  const guide = readGuide(text);
  const section = sectionOf(guide);
  if (!section) return { text, warnings: [] };
  const isUntouched = bodyOf(guide) === bodyOf(readGuide(withGaps('# Guide\n')));
  const found = isUntouched ? [] : partsOf(guide, section, workflow);
  const missing = missingFromGuide(guide, workflow).map(({ command }) => command);
  const lacksCommands = (step: Step): boolean =>
    commandsOf(workflow, step).some((command) => missing.includes(command));
  const isOurs = ({ mark }: Part): boolean => mark?.isEdited === false;

  // A guide in a person's own words may cover a step under any title, so there only missing commands call for one.
  const mirrorsWorkflow =
    isUntouched || (found.some(({ mark }) => mark) && found.every(({ mark, step }) => mark ?? step));
  const parts = found.filter((part) => part.step || !isOurs(part));
  for (const [at, step] of workflow.steps.entries()) {
    if (parts.some((part) => part.step === step) || !(mirrorsWorkflow || lacksCommands(step))) continue;
    const next = parts.findIndex((part) => part.step && workflow.steps.indexOf(part.step) > at);
    parts.splice(next < 0 ? parts.length : next, 0, {
      title: '',
      text: '',
      step,
      mark: { checksum: '', isEdited: false },
    });
  }

  const texts = parts.map((part, at) =>
    part.step && isOurs(part) ? stepText(workflow, part.step, at + 1) : part.text,
  );
  const first = section.parts[0]?.start ?? section.end;
  const warnings = parts.flatMap((part) => {
    const { title, step, mark } = part;
    if (!mark)
      return step && lacksCommands(step)
        ? `"${title}" lacks commands of the workflow. Add them, or delete it and fill the guide again.`
        : [];
    const isCurrent = step && checksumOf(titleOf(step), stepBody(workflow, step)) === mark.checksum;
    return isOurs(part) || isCurrent ? [] : `"${title}" was edited, and the workflow's step has changed. ${ADVICE}`;
  });
  return { text: guide.lines.toSpliced(first, section.end - first, ...texts).join('\n'), warnings };
}
