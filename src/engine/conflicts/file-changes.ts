import type { Change, ChangeSet, FileChange } from '../../base/changes/change-set.ts';
import { readWithMode, splitMode, withMode } from '../../base/changes/with-mode.ts';
import { ChangedSincePlanError, refusal } from '../../base/errors.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import type { IndexEntry } from '../../base/git/index-file.ts';
import { mergeFiles } from '../../base/git/merge-file.ts';
import { MODES } from '../../base/git/modes.ts';
import { checkedOutBytes, readBlobs } from '../../base/git/objects.ts';
import type { Repo } from '../../base/git/repo.ts';
import { gitAnswer } from '../../base/git/run.ts';
import { listed } from '../../base/text.ts';
import { SIDES, type Side, type Version } from '../annotations/store/markers.ts';
import type { Conflict } from './conflict.ts';
import { readOriginals, readRemoved } from './originals.ts';
import { stampAt } from './work-tree.ts';

/** A choice is an outcome for a whole file: one side's, both names of a rename, or whatever the work tree holds now. */
export type Choice = Side | 'both' | 'work-tree';

function fileChange(repo: Repo, path: string, after: (before: string | undefined) => string | undefined): FileChange {
  const before = readWithMode(repo.root, path);
  return { kind: 'file', path, before, after: after(before), isBinary: 'with-mode' };
}

/** This changes nothing, but makes the set refuse if the file is edited before it is staged. */
const untouched = (repo: Repo, path: string): FileChange => fileChange(repo, path, (before) => before);

function requireAsShown(repo: Repo, { path, stamp }: Conflict): void {
  if (stampAt(repo, path) !== stamp) throw new ChangedSincePlanError(path);
}

async function contentOf(repo: Repo, { mode, id, path }: IndexEntry): Promise<string> {
  const bytes = mode === MODES.link ? (await readBlobs(repo, [id])).get(id) : await checkedOutBytes(repo, id, path);
  return withMode(mode, bytes?.toString('latin1') ?? '');
}

const removal = (repo: Repo, path: string): Change[] => [
  fileChange(repo, path, () => undefined),
  { kind: 'index', path, restore: [] },
];

/** Keeps the file as the work tree has it, so that edits by hand survive. A missing one comes back as it was removed. */
async function keeping(repo: Repo, position: string, entry: IndexEntry): Promise<FileChange> {
  const current = untouched(repo, entry.path);
  if (current.before !== undefined) return current;
  return { ...current, after: readRemoved(repo, position, entry.path) ?? (await contentOf(repo, entry)) };
}

async function sideChanges(repo: Repo, position: string, { path, stages }: Conflict, side: Side): Promise<Change[]> {
  const stage = stages[side];
  if (!stage) return removal(repo, path);
  const staging: Change = { kind: 'index', path, restore: [{ mode: stage.mode, id: stage.id, stage: 0, path }] };
  if (stage.mode === MODES.submodule) return [untouched(repo, path), staging];
  if (!stages.ours || !stages.theirs) return [await keeping(repo, position, stage), { kind: 'index', path }];
  const content = await contentOf(repo, stage);
  return [fileChange(repo, path, () => content), staging];
}

async function renameChanges(
  repo: Repo,
  position: string,
  rename: NonNullable<Conflict['rename']>,
  choice: Choice,
): Promise<Change[]> {
  const changes = removal(repo, rename.base.path);
  for (const side of SIDES) {
    const { path } = rename[side];
    const isKept =
      choice === 'work-tree' ? untouched(repo, path).before !== undefined : [side, 'both'].includes(choice);
    if (!isKept) {
      changes.push(...removal(repo, path));
      continue;
    }
    const file = await keeping(repo, position, rename[side]);
    // If the sides also edited the same lines, the file goes on as an ordinary conflict under its new name.
    const hasHunks = firstConflictLine(splitMode(file.after ?? '').bytes) !== undefined;
    const stages = Object.values(rename).map((entry) => ({ ...entry, path }));
    changes.push(file, { kind: 'index', path, ...(hasHunks && { restore: stages }) });
  }
  return changes;
}

async function workTreeChanges(repo: Repo, { path, kind }: Conflict): Promise<Change[]> {
  const file = untouched(repo, path);
  const isEmptySubmodule =
    kind === 'submodule' && (await gitAnswer(repo.root, ['-C', path, 'rev-parse', '--show-prefix']));
  if (isEmptySubmodule) throw refusal(`${path} is not checked out, so there is no commit to stage. Take one side.`);
  return [file, { kind: 'index', path }];
}

/** Plans an outcome for a whole file, and stages it. Only the index can hold some outcomes, such as a submodule's commit. */
export async function planChoice(repo: Repo, position: string, conflict: Conflict, choice: Choice): Promise<ChangeSet> {
  requireAsShown(repo, conflict);
  const title = `resolve ${conflict.path}`;
  if (conflict.rename) return { title, changes: await renameChanges(repo, position, conflict.rename, choice) };
  const isSide = choice === 'ours' || choice === 'theirs';
  return {
    title,
    changes: await (isSide ? sideChanges(repo, position, conflict, choice) : workTreeChanges(repo, conflict)),
  };
}

/** Plans to replace a text file with one side's whole version. It keeps the mode that git merged, and stages nothing. */
export async function planWholeVersion(repo: Repo, conflict: Conflict, side: Side): Promise<ChangeSet> {
  requireAsShown(repo, conflict);
  const { path, stages } = conflict;
  const stage = stages[side];
  const { mode, bytes } = splitMode(stage ? await contentOf(repo, stage) : '');
  const change = fileChange(repo, path, (before) => withMode(before ? splitMode(before).mode : mode, bytes));
  return { title: `take ${side} for all of ${path}`, changes: [change] };
}

/** Plans to merge a text file's sides again, as `git checkout --merge` does. */
export async function planMergeAgain(repo: Repo, conflict: Conflict): Promise<ChangeSet> {
  requireAsShown(repo, conflict);
  const { path, stages, markerSize } = conflict;
  const bytesAt = async (version: Version): Promise<Buffer> =>
    stages[version] ? checkedOutBytes(repo, stages[version].id, path) : Buffer.alloc(0);
  const { bytes } = await mergeFiles(
    { ours: await bytesAt('ours'), base: await bytesAt('base'), theirs: await bytesAt('theirs') },
    markerSize,
  );
  if (bytes.length === 0) throw refusal(`Git cannot merge ${path} as text. Take one side.`);
  const change = fileChange(repo, path, (before = '') => withMode(splitMode(before).mode, bytes.toString('latin1')));
  return { title: `merge ${path} again`, changes: [change] };
}

/** Plans to make a file unmerged again that was answered as a whole. A deleted file comes back, as git had left it. */
export async function planReopenFile(repo: Repo, position: string, { path, rename }: Conflict): Promise<ChangeSet> {
  const paths = rename ? Object.values(rename).map((entry) => entry.path) : [path];
  const changes: Change[] = [];
  for (const original of readOriginals(repo, position).filter((each) => paths.includes(each.path))) {
    const shown = original.entries.find(({ stage, mode }) => stage > 1 && mode !== MODES.submodule);
    const file = shown ? await keeping(repo, position, shown) : untouched(repo, original.path);
    changes.push(file, { kind: 'index', path: original.path, restore: original.entries });
  }
  return { title: `reopen ${path}`, changes };
}

/** Plans to stage files that have no hunk left. */
export function planStageFiles(repo: Repo, conflicts: Conflict[]): ChangeSet {
  for (const conflict of conflicts) requireAsShown(repo, conflict);
  return {
    title: `stage ${listed(conflicts.map(({ path }) => path))}`,
    changes: conflicts.flatMap(({ path }): Change[] => [untouched(repo, path), { kind: 'index', path }]),
  };
}
