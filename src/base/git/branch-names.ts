import { shortId } from './objects.ts';
import type { Repo } from './repo.ts';
import { gitAnswer } from './run.ts';

// Git does not record which branch a side came from. A wrong name is worse than none, so a doubtful one gives way to the commit's id.

const withoutPrefix = (ref: string): string => ref.replace(/^refs\/(heads|remotes|tags)\//, '');

/** Reads from a merge message which branch was merged, and into which. */
export function branchesInMessage(message: string): { from?: string; into?: string } {
  const [subject = ''] = message.split('\n');
  const from = /^Merge (?:remote-tracking branch|branch|tag) '([^']+)'( of )?/.exec(subject);
  const name = from?.[2] ? `${from[1]} on the remote` : from?.[1];
  return {
    from: name ?? /^Merge pull request #\d+ from (\S+)/.exec(subject)?.[1],
    into: / into (\S+)$/.exec(subject)?.[1],
  };
}

async function refsWith(repo: Repo, relation: '--points-at' | '--contains', id: string): Promise<string[]> {
  const args = ['for-each-ref', '--format=%(refname)', relation, id, 'refs/heads', 'refs/remotes'];
  const refs = (await gitAnswer(repo.root, args))?.split('\n') ?? [];
  return refs.filter((ref) => ref && !ref.endsWith('/HEAD'));
}

/** Returns the name of the only local branch or, if there is none, of the only remote one. */
function onlyBranch(refs: string[]): string | undefined {
  const local = refs.filter((ref) => ref.startsWith('refs/heads/'));
  const [only, another] = local.length > 0 ? local : refs;
  return only && !another ? withoutPrefix(only) : undefined;
}

/** Returns the name of the one branch that is at this commit or holds it. If a message names some branches, only those count. */
export async function branchOf(repo: Repo, id: string, message?: string): Promise<string> {
  const isNamed = (ref: string): boolean => message?.includes(`'${withoutPrefix(ref)}'`) ?? true;
  const tips = await refsWith(repo, '--points-at', id);
  return onlyBranch((tips.length > 0 ? tips : await refsWith(repo, '--contains', id)).filter(isNamed)) ?? shortId(id);
}

/** Returns the name of the one branch that is at this commit. */
export async function branchAt(repo: Repo, id: string): Promise<string> {
  return onlyBranch(await refsWith(repo, '--points-at', id)) ?? shortId(id);
}

/** Returns what a rebase was started onto. The reflog has that as the person typed it. */
export async function rebaseTarget(repo: Repo, onto: string, branch: string): Promise<string> {
  const search = ['log', '--walk-reflogs', '-1', '--grep-reflog=(start): checkout ', '--fixed-strings'];
  const entry = await gitAnswer(repo.root, [...search, '--format=%H %gs', 'HEAD', '--']);
  const [, id, typed] = /^(\S+) .*\(start\): checkout (.+)$/.exec(entry ?? '') ?? [];
  // Words such as HEAD~3 and @{u} meant something else before the rebase, and `git pull` gives only an id.
  if (id === onto && typed && !/^([0-9a-f]{7,}$|\w*HEAD\b|@|-$)/.test(typed)) return withoutPrefix(typed);
  const tips = (await refsWith(repo, '--points-at', onto)).filter((ref) => ref !== `refs/heads/${branch}`);
  const upstream = await gitAnswer(repo.root, ['for-each-ref', '--format=%(upstream)', `refs/heads/${branch}`]);
  return onlyBranch(upstream && tips.includes(upstream) ? [upstream] : tips) ?? shortId(onto);
}
