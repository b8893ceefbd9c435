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
import { type CiBlock, phaseKey } from './models.ts';
import { docOf, type Planning } from './reading.ts';

const MID_MERGE = 'mid-merge';
const MAX_SUBJECT_LENGTH = 72;

/** The part of a block that says where the work stands. */
export type Position = Required<Pick<CiBlock, 'phase' | 'milestone' | 'status'>> & Pick<CiBlock, 'project'>;

/** In place of where the log says that the work stands. */
export interface Overrides {
  phase?: string;
  milestone?: string;
  stage?: string;
}

/** Before any file changes: a commit made now would finish, or spoil, what git has stopped in. */
export async function requireFreeToCommit(repo: Repo): Promise<void> {
  const { operation, unmerged } = await readGitState(repo);
  if (!operation && unmerged.length === 0) return;
  const reason = `planning changes are committed at once, and git has stopped in a ${operation ? describeOperation(operation) : 'conflict'}. Finish that first, on the Review screen (\`tend review\`). Nothing was changed.`;
  throw new TendError(reason, { rule: MID_MERGE, exitCode: 1 });
}

/** The latest block is the current state, so a commit that moves nothing repeats it. */
export function positionOf(
  { history, project, sources }: Planning,
  { phase, milestone, stage }: Overrides = {},
): Position {
  if (phase !== undefined && !/^\d+(\.\d+)*$/.test(phase.trim()))
    throw new TendError(`the phase "${phase}" is no number.`);
  const entries = entriesOf(history, project);
  const latest = (key: 'phase' | 'milestone' | 'status'): string | undefined =>
    entries.find(({ block }) => block[key] && !(key === 'status' && block.compound))?.block[key];
  const underWay = (): string | undefined =>
    readPhases(docOf(sources.roadmap)).find(({ status }) => status === 'in_progress')?.key;
  const current = latest('phase') ?? underWay() ?? '0';
  const named = phase === undefined ? current : phaseKey(phase);
  const status = latest('status') ?? 'specify';
  return {
    project: project.slug,
    phase: named,
    milestone: milestone?.trim() || (latest('milestone') ?? 'v0.1'),
    // Carried over to another phase, `complete` would complete that one.
    status:
      stage?.trim().toLowerCase() || (status === 'complete' && (named !== current || milestone) ? 'plan' : status),
  };
}

export interface Commit {
  /** Reads after "Undid: ", and is the subject. */
  title: string;
  type?: string;
  changes: FileChange[];
  blocks: [Position & Partial<CiBlock>, ...Partial<CiBlock>[]];
  body?: string;
  /** Where the work stood before, to which an undo takes it back. */
  before?: Position;
}

export function committing(root: string, { title, type = 'docs', changes, blocks, body, before }: Commit): ChangeSet {
  for (const { path } of changes) requireNoLink(root, path);
  if (body?.includes('\0')) throw refusal('the text holds a NUL, which a commit cannot.');
  const [{ project, phase, milestone, status }] = blocks;
  const line = collapseSpace(`${type}(P${phase.replace(/^\d(?!\d)/, '0$&')}): ${title.replace(/\p{Cc}/gu, ' ')}`);
  const subject = line.length > MAX_SUBJECT_LENGTH ? `${line.slice(0, MAX_SUBJECT_LENGTH - 1).toWellFormed()}…` : line;
  const message = [subject, ...blocks.map(printBlock), ...(body?.trim() ? [requireNoMarker(body.trim())] : [])].join(
    '\n\n',
  );
  const undoNote = printBlock(before ?? { project, phase, milestone, status });
  return { title, changes, commit: { message: `${message}\n`, paths: changes.map(({ path }) => path), undoNote } };
}

/** A commit takes a whole file, and with it whatever else was changed there. */
export async function withUncommittedNoted<Result extends object>(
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
