import type { Repo } from './repo.ts';
import { git, gitAnswer } from './run.ts';

export function readLocalConfig(repo: Repo, key: string): Promise<string | undefined> {
  return gitAnswer(repo.root, ['config', '--local', '--get', key]);
}

export async function writeLocalConfig(repo: Repo, key: string, value: string | undefined): Promise<void> {
  await git(repo.root, [
    'config',
    '--local',
    ...(value === undefined ? ['--unset-all', key] : ['--replace-all', key, value]),
  ]);
}

/** Returns the value that git uses, from whichever file sets it. */
export function readConfig(repo: Repo, key: string): Promise<string | undefined> {
  return gitAnswer(repo.root, ['config', '--get', key]);
}

/** Returns an attribute's value for a path, or `undefined` if no rule mentions it. */
export async function readAttribute(repo: Repo, path: string, attribute: string): Promise<string | undefined> {
  const value = (await git(repo.root, ['check-attr', '-z', attribute, '--', path])).split('\0')[2];
  return value === 'unspecified' ? undefined : value;
}
