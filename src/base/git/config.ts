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

/** Returns a way to look up these attributes of these paths. It gives `undefined` where no rule mentions one. */
export async function readAttributes(
  repo: Repo,
  paths: string[],
  attributes: string[],
): Promise<(path: string, attribute: string) => string | undefined> {
  const output = await git(repo.root, ['check-attr', '-z', '--stdin', ...attributes], paths.join('\0'));
  const rows = [...output.matchAll(/([^\0]*\0[^\0]*)\0([^\0]*)\0/g)].filter(([, , value]) => value !== 'unspecified');
  const values = new Map(rows.map(([, key, value]) => [key, value]));
  return (path, attribute) => values.get(`${path}\0${attribute}`);
}

export async function readAttribute(repo: Repo, path: string, attribute: string): Promise<string | undefined> {
  return (await readAttributes(repo, [path], [attribute]))(path, attribute);
}
