import { ChangedSincePlanError, orUndefined, refusal, withSentences } from '../errors.ts';
import type { Repo } from '../git/repo.ts';
import { withLock } from '../lock.ts';
import { withoutInterruption } from '../signals.ts';
import { type ChangeSet, changesOf, type EntryFormat, isEmptySet } from './change-set.ts';
import { Journal } from './journal.ts';
import { inSafeOrder, prepareWrites } from './prepare.ts';
import { archivePending, type Rollback, rollBackUntouched, withFileLocks } from './recover.ts';
import { applySet, performWrites } from './transaction.ts';
import { readWorkFile, writeWorkFile } from './work-files.ts';

/** Runs `work` while holding the journal's lock. Any pending record is cleared first. */
export function withJournal<T>(repo: Repo, work: (journal: Journal) => Promise<T>): Promise<T> {
  const journal = new Journal(repo);
  return withLock(journal.folder, async () => {
    await archivePending(repo, journal);
    return work(journal);
  });
}

/** Returns whether `recover` has anything to look at. It is cheap enough to ask on every key. */
export function mayNeedRecovery(repo: Repo): boolean {
  const journal = new Journal(repo);
  return journal.hasPending() || journal.interrupted().some(({ needsPerson }) => !needsPerson);
}

/**
 * Rolls back the interrupted changes that need no person. Every front calls this before it plans a write, so that no
 * plan is made from a half-changed work tree.
 */
export async function recover(repo: Repo, format: EntryFormat): Promise<Rollback[]> {
  return mayNeedRecovery(repo) ? withJournal(repo, (journal) => rollBackUntouched(repo, journal, format)) : [];
}

/**
 * Removes the rollback of a change's first attempt from the undo list. Once the change has been made again, undoing
 * that rollback would only bring back half of it.
 */
function retireRollbackOf(journal: Journal, { title }: ChangeSet): void {
  const [number = 0, latest = 0] = journal.numbers().slice(-2);
  const closed = latest ? orUndefined(() => journal.read(number))?.interruption : undefined;
  if (closed?.rollsBack && closed.record.title === title) journal.removeFromUndoList(number);
}

async function applyWithPrelude(
  repo: Repo,
  set: ChangeSet,
  format: EntryFormat,
  isUndoable: boolean,
): Promise<string[]> {
  const applyOne = async (each: ChangeSet): Promise<string[]> => {
    const remarks = await applySet(repo, each, format, isUndoable);
    if (isUndoable && each.undoes === undefined) retireRollbackOf(new Journal(repo), each);
    return remarks;
  };
  const { prelude } = set;
  if (!prelude) return applyOne(set);
  const first = await applyOne(prelude);
  const second = await applyOne(set).catch((error: unknown) => {
    throw withSentences(error, [`The step before it, "${prelude.title}", was made and stays.`]);
  });
  return [...first, ...second];
}

/**
 * Returns whether the set is one atomic write to one file. An agent's set of that kind needs no record. It skips the
 * journal, so that it never waits for a person's commit hook.
 */
function isSingleWrite({ changes, commit, prelude }: ChangeSet): boolean {
  const targets = new Set(
    changes.map((change) => (change.kind === 'file' || change.kind === 'entry' ? change.path : undefined)),
  );
  return !commit && !prelude && targets.size === 1 && !targets.has(undefined);
}

/**
 * Applies a set whole or not at all, and returns remarks for the person. An agent's set is not undoable, since its many writes
 * would push a person's out of the list.
 */
export async function applyChanges(
  repo: Repo,
  set: ChangeSet,
  format: EntryFormat,
  isUndoable = true,
): Promise<string[]> {
  if (isEmptySet(set)) return [];
  if (!isUndoable && isSingleWrite(set)) {
    await withFileLocks(repo, set.locks ?? [], async () =>
      performWrites(repo, set, await prepareWrites(repo, set, format)),
    );
    return [];
  }
  return withJournal(repo, async (journal) => {
    const isRecovery = changesOf(set, 'interruption').length > 0;
    const [rollback] = isRecovery ? [] : await rollBackUntouched(repo, journal, format);
    // Another process was killed after this set was planned, so the plan may have seen half of its change.
    if (rollback) throw refusal(`${rollback.summary} Nothing else was written. Look again, then retry.`);
    return withFileLocks(repo, set.locks ?? [], () => applyWithPrelude(repo, set, format, isUndoable));
  });
}

/**
 * Applies a set outside git, where there is no place for an undo record. If a write fails, the earlier ones are still
 * rolled back.
 */
export function applyOutsideGit(root: string, set: ChangeSet): Promise<void> {
  return withoutInterruption(set.title, () => writeFiles(root, set));
}

/** Writes a set's files with no record and no lock, which is enough for a folder that only this process uses. */
export function writeFiles(root: string, set: ChangeSet): void {
  const changes = inSafeOrder(changesOf(set, 'file'));
  for (const { path, before, isBinary } of changes)
    if (readWorkFile(root, path, isBinary) !== before) throw new ChangedSincePlanError(path);
  for (const [done, change] of changes.entries()) {
    try {
      writeWorkFile(root, change, change.after);
    } catch (error) {
      for (const earlier of changes.slice(0, done).reverse()) writeWorkFile(root, earlier, earlier.before);
      throw error;
    }
  }
}
