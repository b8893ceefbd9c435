import { pathInside } from '../files.ts';
import { waitForCommitToEnd } from '../git/commit.ts';
import type { Repo } from '../git/repo.ts';
import { withLock } from '../lock.ts';
import type { ChangeSet, EntryFormat } from './change-set.ts';
import { type Interruption, inspect, isComplete, rollsBackByItself } from './interruptions.ts';
import type { Journal } from './journal.ts';
import { planRecovery, type RecoveryPlan } from './recovery-plans.ts';
import { applySet } from './transaction.ts';

// What happens to an interrupted change without a person. The caller of each function holds the journal's lock.

/** Runs `work` while holding the locks that other programs honour for these files. */
export function withFileLocks<T>(repo: Repo, [first, ...rest]: string[], work: () => Promise<T>): Promise<T> {
  if (first === undefined) return work();
  return withLock(pathInside(repo.root, first), () => withFileLocks(repo, rest, work), { isShared: true });
}

/** Frees the journal for the next change: the pending record is either of a complete change, or of an interrupted one. */
export async function setPendingAside(repo: Repo, journal: Journal): Promise<void> {
  const pending = journal.pending();
  if (!pending) return;
  if (pending.committed) await waitForCommitToEnd(repo);
  if (await isComplete(repo, await inspect(repo, pending))) return journal.finish(pending, true);
  journal.openInterruption(pending);
  journal.abandon();
}

/** A rollback that changes nothing, or that only takes back an undo or a recovery, is no step for a person to undo. */
function isWorthUndoing({ record }: Interruption, { changes }: ChangeSet): boolean {
  return record.undoes === undefined && !record.interruption && changes.some(({ kind }) => kind !== 'interruption');
}

/** Rolls back each interrupted change after which nothing has changed, and returns those rollbacks. */
export async function rollBackUntouched(repo: Repo, journal: Journal, format: EntryFormat): Promise<Rollback[]> {
  await setPendingAside(repo, journal);
  const rollbacks: Rollback[] = [];
  for (;;) {
    const record = journal.interrupted().find(({ needsPerson }) => !needsPerson);
    if (!record) return rollbacks;
    await withFileLocks(repo, record.locks, async () => {
      const interruption = await inspect(repo, record);
      if (!rollsBackByItself(interruption)) return journal.openInterruption({ ...record, needsPerson: true });
      const plan = await planRecovery(repo, interruption, 'roll-back', format, new Date());
      const isUndoable = isWorthUndoing(interruption, plan.set);
      await applySet(repo, plan.set, format, isUndoable);
      rollbacks.push({ ...plan, isUndoable });
    });
  }
}

export interface Rollback extends RecoveryPlan {
  /** It is now the latest change in the undo list. */
  isUndoable: boolean;
}
