import { applyOutsideGit } from '../base/changes/apply.ts';
import { type ChangeSet, isEmptySet } from '../base/changes/change-set.ts';
import { describeInterruption, listInterruptions } from '../base/changes/interruptions.ts';
import { Journal } from '../base/changes/journal.ts';
import type { Rollback } from '../base/changes/recover.ts';
import { ChangedSincePlanError, isExpected, refusal } from '../base/errors.ts';
import { nearestFolder } from '../base/files.ts';
import { findRepo, type Repo } from '../base/git/repo.ts';
import { type Context, pathFrom } from '../base/operations/context.ts';
import { fieldsOf } from '../base/operations/fields.ts';
import type { Operation, Outcome } from '../base/operations/operation.ts';
import { requireWritable } from '../base/operations/writable.ts';
import { apply, recoverFirst } from './changes.ts';

// Commands, tools and the library run operations through this module, which leads from an operation's input to a changed work tree.

/**
 * An operation is planned again only if another writer succeeded, so this many attempts suffice for any realistic
 * number of agents.
 */
const MAX_PLAN_ATTEMPTS = 50;

/** A front passes these callbacks to follow an operation as it runs. */
export interface Steps<Done extends Outcome> {
  /** Receives a message about a rollback, a commit hook's changes, or an interrupted change that waits for a person. */
  notify?(message: string): void;
  /** Receives the planned change before it is applied, even in a dry run, and can throw to stop it. */
  review?(outcome: Done & { set: ChangeSet }): Promise<void>;
}

/** Rolls back an interrupted change if that is safe, and reports what it did and what still waits for a person. */
export async function recoverIn(repo: Repo, context: Context, notify: Steps<Outcome>['notify']): Promise<Rollback[]> {
  const journal = new Journal(repo);
  // An agent does not wait for a change that a person is making right now, since that may be in a slow commit hook.
  const isBusy = context.caller === 'agent' && journal.hasPending() && !journal.hasAbandonedPending();
  const rollbacks = context.isDryRun || context.isReadOnly || isBusy ? [] : await recoverFirst(repo);
  for (const { summary } of rollbacks) notify?.(summary);
  for (const interruption of await listInterruptions(repo))
    notify?.(`${describeInterruption(interruption)} Its files may be half changed: run \`tend recover\`.`);
  return rollbacks;
}

/** Returns the repository that the operation is about to write to. If there is none, the operation says so itself. */
function repoWrittenBy(
  { input: schema }: Pick<Operation, 'input'>,
  context: Context,
  input: object,
): Promise<Repo | undefined> {
  const keys = fieldsOf(schema)
    .filter(({ isWorkFolder }) => isWorkFolder)
    .map(({ key }) => key);
  const [, folder] = Object.entries(input).find(([key, value]) => keys.includes(key) && value !== undefined) ?? [];
  return folder === undefined
    ? context.repo().catch(() => undefined)
    : findRepo(nearestFolder(pathFrom(context, folder)));
}

async function applyOutcome(context: Context, set: ChangeSet, { target }: Outcome): Promise<string[]> {
  const place = target ?? (await context.repo());
  if ('gitDir' in place) return apply(place, set, context.caller === 'person');
  await applyOutsideGit(place.root, set);
  return [];
}

/** Checks the input, recovers, runs the operation and, unless this is a dry run, applies its change. */
export async function perform<Input extends object, Done extends Outcome>(
  operation: Operation<Input, Done>,
  context: Context,
  input: Input,
  { notify, review }: Steps<Done> = {},
): Promise<Done> {
  operation.check?.(input);
  if (operation.actsElsewhere) requireWritable(context);
  const repo =
    Boolean(operation.plansIf(input)) && !operation.recovers && (await repoWrittenBy(operation, context, input));
  if (repo) await recoverIn(repo, context, notify);
  for (let plans = 1; ; plans++) {
    const outcome = await operation.run(context, input);
    const { set } = outcome;
    if (set && !isEmptySet(set)) {
      requireWritable(context);
      await review?.({ ...outcome, set });
    }
    if (!set || context.isDryRun) return outcome;
    try {
      if (!isEmptySet(set)) for (const remark of await applyOutcome(context, set, outcome)) notify?.(remark);
      return { ...outcome, ...(await outcome.afterwards?.()) };
    } catch (error) {
      if (error instanceof ChangedSincePlanError && operation.plansAgain && plans < MAX_PLAN_ATTEMPTS) continue;
      throw operation.failsWithOne && isExpected(error) ? refusal(error.message) : error;
    }
  }
}
