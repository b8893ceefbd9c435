import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import { fenced } from '../../base/markdown.ts';
import { collapseSpace } from '../../base/text.ts';
import { actionLists } from '../checks/workflow-flow.ts';
import { findSection, SECTIONS } from '../files/guide.ts';
import { type Group, type Library, memberOf } from '../files/library.ts';
import type { Workflow } from '../schemas/workflow.ts';
import { isChange } from '../workflow/outline.ts';
import { waysFrom } from '../workflow/paths.ts';
import { readsOf, withSteps } from './guide-steps.ts';
import { gap, WORKFLOW_QUESTIONS, withGaps } from './guide-text.ts';
import { requireDraft } from './skeletons.ts';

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
  const current = withSteps(findSection(guide.sections, SECTIONS.steps) ? text : withGaps(text), workflow);
  const filled = answersFrom(workflow).reduce(
    (edited, [question, answer]) => (answer ? edited.replace(` ${gap(question)}`, () => answer) : edited),
    current.text,
  );
  const changes = textChanges(reader.root, file, filled);
  return {
    set: { title: 'fill the guide from the workflow', changes },
    summary: changes.length > 0 ? `Filled ${file} from the workflow.` : 'The workflow has nothing to add to the guide.',
    warnings: current.warnings,
    result: { file },
  };
}
