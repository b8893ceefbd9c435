import { readConfig } from './config.ts';
import type { Repo } from './repo.ts';
import { gitAnswer } from './run.ts';

/** A repository's address on the web. It comes from git's settings, and no server is contacted. */
export interface Remote {
  /** The URL has no credentials in it. It is empty if there is no `origin`. */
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
  return { url, defaultBranch: head?.replace('refs/remotes/origin/', '') ?? 'main' };
}

/**
 * Returns the web address of a file or a folder on the default branch, or `undefined` if the repository is not on the
 * web.
 */
export function webAddress({ url, defaultBranch }: Remote, kind: 'blob' | 'tree', path: string): string | undefined {
  const encoded = `${defaultBranch}/${path}`.split('/').map(encodeURIComponent).join('/');
  return /^https?:\/\//.test(url) ? `${url}/${kind}/${encoded}` : undefined;
}
