import { readConfig } from './config.ts';
import type { Repo } from './repo.ts';
import { gitAnswer } from './run.ts';

/** Where a repository is on the web, from its own settings. Nothing is contacted. */
export interface Remote {
  /** Without credentials. Empty if there is no `origin`. */
  url: string;
  defaultBranch: string;
}

export async function readRemote(repo: Repo): Promise<Remote> {
  const [origin = '', head] = await Promise.all([
    readConfig(repo, 'remote.origin.url'),
    gitAnswer(repo.root, ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']),
  ]);
  const url = origin
    .replace(/^[\w.-]+@([^:/]+):\/?/, 'https://$1/')
    .replace(/^ssh:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?/, 'https://$1')
    .replace(/^(\w+:\/\/)[^/]*@/, '$1')
    .replace(/(\.git)?\/?([?#].*)?$/, '');
  return { url, defaultBranch: head?.split('/').at(-1) ?? 'main' };
}
