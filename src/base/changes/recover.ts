import { pathInside } from '../files.ts';
import { waitForCommitToEnd } from '../git/commit.ts';
import type { Repo } from '../git/repo.ts';
import { currentDate } from '../host.ts';
import { withLock } from '../lock.ts';
import type { EntryFormat } from './change-set.ts';
import { type Interruption, inspect, isComplete, rollsBackByItself } from './interruptions.ts';
import type { Journal } from './journal.ts';
import { planRecovery, type RecoveryPlan } from './recovery-plans.ts';
import { applySet } from './transaction.ts';

// This module recovers interrupted changes automatically. The caller of each function holds the journal's lock.

/** Runs `work` while holding the locks that other programs honour for these files. */
export function withFileLocks<T>(repo: Repo, [first, ...rest]: string[], work: () => Promise<T>): Promise<T> {
  if (first === undefined) return work();
  return withLock(pathInside(repo.root, first), () => withFileLocks(repo, rest, work), { isShared: true });
}

/**
 * Frees the journal for the next change. The pending record becomes an undo record if its change is complete, and an
 * interrupted record if it is not.
 */
export async function archivePending(repo: Repo, journal: Journal): Promise<void> {
  const pending = journal.pending();
  if (!pending) return;
  if (pending.committed) await waitForCommitToEnd(repo);
  if (await isComplete(repo, await inspect(repo, pending))) return journal.finish(pending, true);
  journal.openInterruption(pending);
  journal.abandon();
}

/**
 * Returns whether rolling this change back counts as one step of undo. An interrupted undo or recovery does not count,
 * because it is rolled back only so that it can be run again.
 */
export const isOwnStep = ({ record }: Interruption): boolean => record.undoes === undefined && !record.interruption;

/** Rolls back each interrupted change after which nothing has changed, and returns those rollbacks. */
export async function rollBackUntouched(repo: Repo, journal: Journal, format: EntryFormat): Promise<Rollback[]> {
  await archivePending(repo, journal);
  const rollbacks: Rollback[] = [];
  for (;;) {
    const record = journal.interrupted().find(({ needsPerson }) => !needsPerson);
    if (!record) return rollbacks;
    await withFileLocks(repo, record.locks, async () => {
      const interruption = await inspect(repo, record);
      if (!rollsBackByItself(interruption)) return journal.openInterruption({ ...record, needsPerson: true });
      const plan = await planRecovery(repo, interruption, 'roll-back', format, currentDate());
      const isStep = isOwnStep(interruption);
      await applySet(repo, plan.set, format, isStep && plan.set.changes.some(({ kind }) => kind !== 'interruption'));
      rollbacks.push({ ...plan, isStep });
    });
  }
}

export interface Rollback extends RecoveryPlan {
  /** The rollback counts as one step of undo. */
  isStep: boolean;
}
