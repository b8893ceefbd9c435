import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { statOf, writeAtomically } from '../files.ts';
import { indexEntriesOf, restoreIndex } from './index-file.ts';
import type { Repo } from './repo.ts';
import { git, gitFailure, runGit } from './run.ts';

export interface CommitRequest {
  message: string;
  /** Only these are committed. Whatever else is staged stays staged. */
  paths: string[];
  /** A new branch to commit on. */
  branch?: string;
  /** The body of the commit that undoes this one. */
  undoNote?: string;
}

/**
 * Commits as the user would, hooks included. If git refuses, the index and the branch are as before. On a full disk its
 * objects stay behind, so room is kept for that, and `spareBytes` more for the caller to put files back.
 */
export async function commitPaths(
  repo: Repo,
  { message, paths, branch }: CommitRequest,
  spareBytes: number,
): Promise<void> {
  const input = paths.map((path) => `${path}\0`).join('');
  const run = async (...args: string[]): Promise<void> => {
    const result = await runGit(repo.root, args, { input: message, env: { GIT_LITERAL_PATHSPECS: '1' } });
    if (result.status !== 0) throw gitFailure(args[0] ?? '', result);
  };
  const staged = await indexEntriesOf(repo, paths);
  if (branch) await run('switch', '--quiet', '--create', branch);
  const reserve = join(repo.stateDir, 'reserve');
  try {
    writeAtomically(reserve, Buffer.alloc(spareBytes + (statOf(join(repo.gitDir, 'index'))?.size ?? 0)));
    await git(repo.root, ['update-index', '--add', '--remove', '-z', '--stdin'], input);
    // A file that git never knew, and that is gone now, is nothing to commit.
    const known = paths.filter((path) => staged.get(path)?.length || existsSync(join(repo.root, path)));
    await run('commit', '--quiet', '--only', '--allow-empty', '--cleanup=whitespace', '--file=-', '--', ...known);
  } catch (error) {
    rmSync(reserve, { force: true });
    for (const path of paths) await restoreIndex(repo, path, staged.get(path) ?? []);
    if (branch) {
      await runGit(repo.root, ['checkout', '--quiet', '-']);
      await runGit(repo.root, ['branch', '--delete', branch]);
    }
    throw error;
  }
  rmSync(reserve, { force: true });
}
