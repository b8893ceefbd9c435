import { describeInterruption, listInterruptions } from '../base/changes/interruptions.ts';
import type { Rollback } from '../base/changes/recover.ts';
import { nearestFolder } from '../base/files.ts';
import { type Repo, repoAround } from '../base/git/repo.ts';
import { recoverFirst } from '../inbox/changes.ts';
import { type Options, pathFrom } from './options.ts';
import { say } from './output.ts';

/** Rolls back what an interruption left, if that is safe, and says what it did and what still waits for a person. */
export async function recoverIn(repo: Repo, options: Options): Promise<Rollback[]> {
  const rollbacks = options.dryRun || options.readOnly ? [] : await recoverFirst(repo);
  for (const { summary } of rollbacks) say(summary);
  for (const interruption of await listInterruptions(repo))
    say(`${describeInterruption(interruption)} Its files may be half changed: run \`tend recover\`.`);
  return rollbacks;
}

/** Does the same in the repository that a command is about to write to, if it is in one. */
export async function recoverBeforeCommand(options: Options): Promise<void> {
  const repo = await repoAround(nearestFolder(pathFrom(options, options.vault ?? options.root ?? options.dir)));
  if (repo) await recoverIn(repo, options);
}
