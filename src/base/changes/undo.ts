import { isDeepStrictEqual } from 'node:util';
import { attempt, refusal, TendError } from '../errors.ts';
import { firstConflictLine } from '../git/conflict-markers.ts';
import { positionOf } from '../git/heads.ts';
import { type IndexEntry, indexEntriesOf, isUnmerged } from '../git/index-file.ts';
import type { Repo } from '../git/repo.ts';
import { gitAnswer } from '../git/run.ts';
import { withoutFullStop } from '../text.ts';
import { withJournal } from './apply.ts';
import type { Change, ChangeSet, EntryFormat, InterruptionChange } from './change-set.ts';
import { inspect } from './interruptions.ts';
import { Journal } from './journal.ts';
import { digestOf, type FileRecord, headIn, textBefore, type UndoRecord } from './record.ts';
import { planRecovery } from './recovery-plans.ts';
import { readWorkFile } from './work-files.ts';

export const CANNOT_UNDO = 'cannot-undo';

/** This says where git is now, compared with a record: at the same position, at a later commit, or somewhere else. */
type Progress = 'same' | 'onward' | 'elsewhere';

async function progressSince(repo: Repo, { position }: UndoRecord): Promise<Progress> {
  const current = await positionOf(repo);
  if (current === position) return 'same';
  const then = headIn(position);
  const head = headIn(current);
  const isOnward =
    then !== head && (await gitAnswer(repo.root, ['merge-base', '--is-ancestor', then, head])) !== undefined;
  return isOnward ? 'onward' : 'elsewhere';
}

function undoFile(
  repo: Repo,
  file: FileRecord,
  progress: Progress,
  index: IndexEntry[] | undefined,
  format: EntryFormat,
  now: Date,
): Change[] {
  const { path, isBinary } = file;
  const text = readWorkFile(repo.root, path, isBinary);
  // Conflict markers and stages mean nothing outside the merge that made them.
  const mergeIsOver = isUnmerged(file.index) && progress !== 'same';
  if (mergeIsOver && progress === 'elsewhere') throw refusal('git has since aborted or left that merge');
  const stagedSince = progress === 'same' && !isDeepStrictEqual(index, file.index);
  const unstage: Change[] = stagedSince ? [{ kind: 'index', path, restore: file.index, isBinary }] : [];

  if (digestOf(text) === file.digest && !mergeIsOver) {
    const before = textBefore(file, text);
    return before === text ? unstage : [{ kind: 'file', path, before: text, after: before, isBinary }, ...unstage];
  }
  if (file.entries.length > 0 && firstConflictLine(text ?? '') === undefined)
    return [...format.invert(path, text, file.entries, now), ...unstage];
  if (progress === 'same' && onlyStages(file)) return unstage;
  if (mergeIsOver) throw refusal('git has since committed that merge, or skipped its commit');
  const advice = isUnmerged(file.index) ? '. Press `m` on the Review screen to change that answer alone' : '';
  throw refusal(`${path} has changed since${advice}`);
}

function onlyStages(file: FileRecord): boolean {
  return file.changesIndex && file.restore?.middle === '' && file.restore.tail === 0;
}

/** Undoing a recovery brings back the half-changed files, so the interruption is reported again, and left to a person. */
function reopenChanges({ interruption }: UndoRecord): Change[] {
  return interruption
    ? [{ kind: 'interruption', record: { ...interruption.record, needsPerson: true }, opens: true }]
    : [];
}

/**
 * Returns the changes that roll back all of an interrupted change. A recovery that finished it committed all of it, so
 * its undo must not commit the half-changed files.
 */
async function wholeRollback(
  repo: Repo,
  { record }: InterruptionChange,
  format: EntryFormat,
  now: Date,
): Promise<Change[]> {
  const { set } = await planRecovery(repo, await inspect(repo, record), 'roll-back', format, now);
  return set.changes.filter(({ kind }) => kind !== 'interruption');
}

async function undoChanges(
  repo: Repo,
  record: UndoRecord,
  format: EntryFormat,
  now: Date,
): Promise<Pick<ChangeSet, 'changes' | 'commit'>> {
  if (record.committed?.length === 0)
    throw refusal('it is a commit that changed no file, and tend never rewrites history. Record a correction instead');
  const progress = await progressSince(repo, record);
  const index = await indexEntriesOf(
    repo,
    record.files.map(({ path }) => path),
  );
  const changes = [
    ...record.files.flatMap((file) => undoFile(repo, file, progress, index.get(file.path), format, now)),
    ...record.config.map((change) => ({ ...change, before: change.after, after: change.before })),
    ...reopenChanges(record),
  ];
  const paths = progress === 'onward' ? record.committed : undefined;
  return {
    changes: paths && record.interruption ? await wholeRollback(repo, record.interruption, format, now) : changes,
    commit: paths && { message: [`revert: ${record.title}`, record.undoNote ?? []].flat().join('\n\n'), paths },
  };
}

/** Returns the change set that undoes the latest one. */
export async function planUndo(repo: Repo, format: EntryFormat, now: Date): Promise<ChangeSet> {
  const latest = new Journal(repo).latest();
  if (!latest) throw refusal('Nothing to undo.');
  const { number, record } = latest;
  try {
    return {
      title: record.title,
      ...(await undoChanges(repo, record, format, now)),
      locks: record.locks,
      undoes: number,
    };
  } catch (error) {
    if (!(error instanceof TendError)) throw error;
    const cause = withoutFullStop(error.message);
    throw new TendError(`Cannot undo "${record.title}": ${cause}.`, { rule: CANNOT_UNDO, exitCode: 1 });
  }
}

/** Removes the latest record without undoing it, even if it is damaged, and returns its title. */
export function skipUndo(repo: Repo): Promise<string | undefined> {
  return withJournal(repo, async (journal) => {
    const number = journal.numbers().at(-1);
    if (number === undefined) return undefined;
    const record = attempt(() => journal.read(number));
    journal.removeFromUndoList(number);
    return record instanceof TendError ? 'a record that cannot be read' : record?.title;
  });
}

/** Lists the changes that can be undone, newest first. */
export function listUndoable(repo: Repo): { title: string; time: string }[] {
  return [...new Journal(repo).newestFirst()].map(({ title, time }) => ({ title, time }));
}
