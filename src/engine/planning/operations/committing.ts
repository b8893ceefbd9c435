import type { Plan } from '../../../base/changes/change-set.ts';
import { refusal } from '../../../base/errors.ts';
import type { Repo } from '../../../base/git/repo.ts';
import type { Context } from '../../../base/operations/context.ts';
import { field, optionalText } from '../../../base/operations/fields.ts';
import type { Outcome } from '../../../base/operations/operation.ts';
import { requireWritable } from '../../../base/operations/writable.ts';
import { requireCanCommit, withUncommittedWarnings } from '../commits.ts';
import type { Planning } from '../reading.ts';
import { openProject, phaseNumber } from './shared.ts';

export const positionFields = {
  phase: field(phaseNumber.optional(), "the phase in the commit's block; by default, that of the latest block", {
    value: 'number',
  }),
  milestone: field(optionalText, "the milestone in the commit's block", { value: 'name' }),
  stage: field(
    optionalText,
    "the stage in the commit's block: specify, clarify, research, plan, execute, verify or complete",
    { value: 'name' },
  ),
};
export const reason = field(optionalText, "the commit's body", { value: 'text' });

/** Every planning change is a commit, so this checks that one can be made before it plans. */
export async function planCommit<Planned extends Plan>(
  context: Context,
  repo: Repo | undefined,
  plan: (repo: Repo) => Planned | Promise<Planned>,
): Promise<Planned & Outcome> {
  requireWritable(context);
  if (!repo) throw refusal('planning changes are committed at once, and this folder is not in a git repository.');
  if (!context.isDryRun) await requireCanCommit(repo);
  const planned = await plan(repo);
  return { ...planned, ...(await withUncommittedWarnings(repo, planned)), target: repo };
}

export async function changeProject<Planned extends Plan>(
  context: Context,
  input: { project?: string; dir?: string },
  plan: (planning: Planning, repo: Repo) => Planned | Promise<Planned>,
): Promise<Planned & Outcome> {
  const { repo, planning } = await openProject(context, input);
  return planCommit(context, repo, (found) => plan(planning, found));
}
