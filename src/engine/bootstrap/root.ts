import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { gitAnswer } from '../../base/git/run.ts';

/** Returns the project's root: the folder that is named, else the top of the work tree, else this folder. Git is optional. */
export async function projectRoot(currentFolder: string, named: string | undefined): Promise<string> {
  const folder = resolve(currentFolder, named ?? '.');
  if (named === '' || !statOf(folder)?.isDirectory())
    throw new TendError('no such folder.', { place: { file: named === '' ? '--root' : folder } });
  const looksUp = named === undefined && !statOf(join(folder, '.git'));
  const top = looksUp ? await gitAnswer(folder, ['rev-parse', '--show-toplevel']).catch(() => undefined) : undefined;
  return realpathSync.native(top || folder);
}
