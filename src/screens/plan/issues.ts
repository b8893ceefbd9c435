import { writeIssue } from '../shared/new-issue.ts';
import type { Board, Row } from './board.ts';
import type { PlanStore } from './store.ts';

function requirementText({ requirements }: Board, id: string): string {
  const description = requirements.get(id)?.definitions[0]?.description;
  return description ? `${id}: ${description}` : id;
}

/** Returns an issue's draft. It names the requirements by id, so that a build is given them and records them as covered. */
function draftFor(board: Board, row: Row): string {
  if (row.kind === 'requirement')
    return `# ${requirementText(board, row.id)}\n\nImplement the requirement ${requirementText(board, row.id)}\n`;
  if (row.kind !== 'phase') return '';
  const { key, name, description, requirements, successCriteria } = row.phase;
  const list = (heading: string, items: string[]): string[] =>
    items.length > 0 ? [[`${heading}:`, ...items.map((item) => `- ${item}`)].join('\n')] : [];
  const parts = [
    `# Phase ${key}: ${name}`,
    description,
    ...list(
      'Requirements',
      requirements.map((id) => requirementText(board, id)),
    ),
    ...list('It is done when', successCriteria),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

export async function openIssueFor({ workbench, board, row, issueDrafts }: PlanStore): Promise<void> {
  if (board && row) await writeIssue(workbench, issueDrafts, `issue-${row.id}`, draftFor(board, row));
}
