import { applyPlanned } from '../base/changes/apply.ts';
import { Session, type Writer } from '../engine/annotations/session.ts';
import { storeFormat } from '../engine/annotations/store/entry-format.ts';
import { carryOut } from './changes.ts';
import { type Options, repoFrom } from './options.ts';

/** Counts files on one line of a terminal, which the last count clears. */
function showProgress(done: number, total: number): void {
  if (process.stderr.isTTY && process.env.TERM !== 'dumb')
    process.stderr.write(`\r${done < total ? `Reading the code: ${done} of ${total} files` : ''}\x1b[K`);
}

export async function sessionFrom(options: Options): Promise<Session> {
  const repo = await repoFrom(options);
  const isPassive = options.dryRun || options.readOnly;
  const writer: Writer = async (locks, plan) => {
    if (!isPassive) return applyPlanned(repo, locks, plan, storeFormat);
    const set = await plan();
    if (set.changes.length > 0) await carryOut(repo, set, options);
  };
  return new Session(repo, { writer, isDryRun: options.dryRun, keepsCache: !isPassive, onProgress: showProgress });
}
