import type { ChangeSet, FileChange, Plan } from '../../base/changes/change-set.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { requireNoLink } from '../../base/files.ts';
import { describeOperation } from '../../base/git/operation.ts';
import type { Repo } from '../../base/git/repo.ts';
import { gitAnswer } from '../../base/git/run.ts';
import { readGitState } from '../../base/git/state.ts';
import { collapseSpace } from '../../base/text.ts';
import { printBlock, requireNoMarker } from './blocks.ts';
import { readPhases } from './documents/roadmap.ts';
import { entriesOf } from './history.ts';
import { type CiBlock, phaseKey, WHOLE_PHASE_NUMBER } from './models.ts';
import { docOf, type Planning } from './reading.ts';

const MID_MERGE = 'mid-merge';
const MAX_SUBJECT_LENGTH = 72;

/** A position is the part of a block that says where the work stands. */
export type Position = Required<Pick<CiBlock, 'phase' | 'milestone' | 'status'>> & Pick<CiBlock, 'project'>;

/** These values replace the position that the log gives. */
export interface Overrides {
  phase?: string;
  milestone?: string;
  stage?: string;
}

/**
 * Throws if git has stopped in a merge or the like, which a commit would finish or damage. Call it before any file
 * changes.
 */
export async function requireCanCommit(repo: Repo): Promise<void> {
  const { operation, unmerged } = await readGitState(repo);
  if (!operation && unmerged.length === 0) return;
  const reason = `planning changes are committed at once, and git has stopped in a ${operation ? describeOperation(operation) : 'conflict'}. Finish that first, on the Review screen (\`tend review\`). Nothing was changed.`;
  throw new TendError(reason, { rule: MID_MERGE, exitCode: 1 });
}

/**
 * Returns the position for a new block. The latest block is the current state, so its values repeat unless overridden.
 */
export function positionOf(
  { history, project, sources }: Planning,
  { phase, milestone, stage }: Overrides = {},
): Position {
  if (phase !== undefined && !WHOLE_PHASE_NUMBER.test(phase.trim()))
    throw new TendError(`the phase "${phase}" is not a number.`);
  const entries = entriesOf(history, project);
  const latest = (key: 'phase' | 'milestone' | 'status'): string | undefined =>
    entries.find(({ block }) => block[key] && !(key === 'status' && block.compound))?.block[key];
  const phaseInProgress = (): string | undefined =>
    readPhases(docOf(sources.roadmap)).find(({ status }) => status === 'in_progress')?.key;
  const current = latest('phase') ?? phaseInProgress() ?? '0';
  const named = phase === undefined ? current : phaseKey(phase);
  const status = latest('status') ?? 'specify';
  return {
    project: project.slug,
    phase: named,
    milestone: milestone?.trim() || (latest('milestone') ?? 'v0.1'),
    // Carrying `complete` over to another phase would mark that phase complete too.
    status:
      stage?.trim().toLowerCase() || (status === 'complete' && (named !== current || milestone) ? 'plan' : status),
  };
}

export interface Commit {
  /** The title is the commit's subject. It must also read well after "Undid: ". */
  title: string;
  type?: string;
  changes: FileChange[];
  blocks: [Position & Partial<CiBlock>, ...Partial<CiBlock>[]];
  body?: string;
  /** This is the position before the commit, which an undo restores. */
  before?: Position;
}

export function changeSetForCommit(
  root: string,
  { title, type = 'docs', changes, blocks, body, before }: Commit,
): ChangeSet {
  for (const { path } of changes) requireNoLink(root, path);
  if (body?.includes('\0')) throw refusal('the text contains a NUL character, which a commit message cannot hold.');
  const [{ project, phase, milestone, status }] = blocks;
  const line = collapseSpace(`${type}(P${phase.replace(/^\d(?!\d)/, '0$&')}): ${title.replace(/\p{Cc}/gu, ' ')}`);
  const subject = line.length > MAX_SUBJECT_LENGTH ? `${line.slice(0, MAX_SUBJECT_LENGTH - 1).toWellFormed()}…` : line;
  const message = [subject, ...blocks.map(printBlock), ...(body?.trim() ? [requireNoMarker(body.trim())] : [])].join(
    '\n\n',
  );
  const undoNote = printBlock(before ?? { project, phase, milestone, status });
  return { title, changes, commit: { message: `${message}\n`, paths: changes.map(({ path }) => path), undoNote } };
}

/** Adds a warning for each file with uncommitted edits, because the commit takes the whole file. */
export async function withUncommittedWarnings<Result extends object>(
  repo: Repo,
  plan: Plan<Result>,
): Promise<Plan<Result>> {
  const { paths = [] } = plan.set.commit ?? {};
  const changed =
    paths.length > 0
      ? await gitAnswer(repo.root, ['diff', '--name-only', '--no-ext-diff', '-z', 'HEAD', '--', ...paths])
      : undefined;
  const warnings = (changed ?? '')
    .split('\0')
    .filter(Boolean)
    .map((path) => `${path} has uncommitted edits, which go into this commit too.`);
  return { ...plan, warnings: [...(plan.warnings ?? []), ...warnings] };
}
