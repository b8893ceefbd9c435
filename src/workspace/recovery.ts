import { join, relative } from 'node:path';
import {
  adviceOn,
  describeFile,
  describeInterruption,
  type Interruption,
  listInterruptions,
  rollsBackByItself,
} from '../base/changes/interruptions.ts';
import { Journal } from '../base/changes/journal.ts';
import { INTERRUPTED_CHANGE } from '../base/changes/prepare.ts';
import { titleOf } from '../base/changes/record.ts';
import { isOwnStep } from '../base/changes/recover.ts';
import { planRecovery, type Recovery, type RecoveryPlan } from '../base/changes/recovery-plans.ts';
import { columns } from '../base/columns.ts';
import { Drafts } from '../base/drafts.ts';
import { attemptAsync, orUndefined, TendError } from '../base/errors.ts';
import { type Finding, fileFinding, findingFrom } from '../base/findings.ts';
import type { Repo } from '../base/git/repo.ts';
import { currentDate } from '../base/host.ts';
import type { InboxItem } from '../base/inbox-item.ts';
import { lockHolder } from '../base/lock.ts';
import { storeFormat } from '../engine/annotations/store/entry-format.ts';
import { storePath } from '../engine/annotations/store/location.ts';

// This module presents interrupted changes, and the locks that they leave behind, for every front.

/** No write takes this long unless it is stuck. */
const LONG_HELD_MS = 60_000;

export interface RecoveryChoice {
  recovery: Recovery;
  /** The plan is an error if this recovery is not possible now. */
  plan: RecoveryPlan | TendError;
}

export function planChosenRecovery(repo: Repo, interruption: Interruption, recovery: Recovery): Promise<RecoveryPlan> {
  return planRecovery(repo, interruption, recovery, storeFormat, currentDate());
}

/** Returns the rollback that an undo would make as its one step, if there is one. */
export async function rollbackForUndo(repo: Repo): Promise<RecoveryPlan | undefined> {
  const [latest] = await listInterruptions(repo);
  return latest && rollsBackByItself(latest) && isOwnStep(latest)
    ? planChosenRecovery(repo, latest, 'roll-back')
    : undefined;
}

export async function recoveryChoices(repo: Repo, interruption: Interruption): Promise<RecoveryChoice[]> {
  const choices: RecoveryChoice[] = [];
  for (const recovery of ['finish', 'roll-back', 'keep'] as const)
    choices.push({ recovery, plan: await attemptAsync(planChosenRecovery(repo, interruption, recovery)) });
  return choices;
}

/** Returns a row for each file, which says how far the change got with it. */
export function fileRows({ files }: Interruption): string[] {
  return columns(files.map((file) => [describeFile(file), file.record.path]));
}

export async function interruptionFindings(repo: Repo): Promise<Finding[]> {
  const interruptions = await attemptAsync(listInterruptions(repo));
  if (interruptions instanceof TendError) return [{ ...findingFrom(interruptions, '.'), rule: INTERRUPTED_CHANGE }];
  return interruptions.map((interruption) => {
    const { files } = interruption;
    const file = (files.find(({ state }) => state === 'edited') ?? files[0])?.record.path ?? '.';
    return fileFinding(
      'error',
      INTERRUPTED_CHANGE,
      file,
      `${describeInterruption(interruption)} ${adviceOn(interruption)}`,
    );
  });
}

export async function interruptionItems(repo: Repo): Promise<InboxItem[]> {
  const item = {
    system: 'recovery',
    urgency: 'high',
    command: 'tend recover',
    destination: { to: 'recovery' },
  } as const;
  const interruptions = await attemptAsync(listInterruptions(repo));
  if (interruptions instanceof TendError) return [{ ...item, title: interruptions.message, details: [] }];
  return interruptions.map((interruption) => ({
    ...item,
    title: `Interrupted: ${titleOf(interruption.record)}`,
    details: [describeInterruption(interruption), adviceOn(interruption), '', ...fileRows(interruption)],
  }));
}

export function draftFindings(repo: Repo): Finding[] {
  const message = 'This text was typed and never saved. Use it or delete it.';
  return new Drafts(repo).all().map((path) => fileFinding('note', 'unsaved-draft', relative(repo.root, path), message));
}

/** Reports the locks that would make a write wait. */
export function lockFindings(repo: Repo): Finding[] {
  const store = orUndefined(() => join(repo.root, storePath(repo)));
  return [store ?? [], new Journal(repo).folder].flat().flatMap((locked) => {
    const holder = lockHolder(`${locked}.lock`);
    const file = relative(repo.root, `${locked}.lock`);
    if (holder?.isDead) {
      const message = 'The process that took this lock has ended. The next write takes the lock over.';
      return fileFinding('note', 'stale-lock', file, message);
    }
    if (!holder || holder.ageMs < LONG_HELD_MS) return [];
    const minutes = Math.floor(holder.ageMs / 60_000);
    const message = `Process ${holder.pid} has held this lock for ${minutes} min, and writes wait for it. If it is suspended, resume it or end it.`;
    return fileFinding('warning', 'locked', file, message);
  });
}
