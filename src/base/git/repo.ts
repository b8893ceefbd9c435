import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attemptAsync, TendError } from '../errors.ts';
import { askGit } from './run.ts';

export interface Repo {
  root: string;
  gitDir: string;
  /** This folder holds tend's own state, such as undo records and caches. Each work tree has its own. */
  stateDir: string;
}

export async function openRepo(folder: string): Promise<Repo> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new TendError('no such folder.', { place: { file: folder } });
  }
  const result = await askGit(folder, ['rev-parse', '--show-toplevel', '--absolute-git-dir']);
  const [root, gitDir] = result.stdout.toString().split('\n');
  if (result.status === 0 && root && gitDir) {
    return { root: realpathSync.native(root), gitDir, stateDir: join(gitDir, 'tend') };
  }
  const remedy = /git config --global --add safe\.directory .*/.exec(result.stderr)?.[0];
  if (remedy) throw new TendError(`this repository belongs to another user. If you trust it, run: ${remedy}`);
  throw new TendError('not a git repository. Go to one, name one with -C DIR, or try `tend demo`.', {
    place: { file: folder },
  });
}

/** Returns the repository that contains the folder, or `undefined` outside git. */
export async function findRepo(folder: string): Promise<Repo | undefined> {
  const repo = await attemptAsync(openRepo(folder));
  return repo instanceof TendError ? undefined : repo;
}
