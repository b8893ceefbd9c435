import { isAbsolute, resolve } from 'node:path';
import { TendError } from '../base/errors.ts';
import { followLinks } from '../base/files.ts';
import type { Repo } from '../base/git/repo.ts';
import { git } from '../base/git/run.ts';

// Agents in several worktrees often share the server that the main checkout started.

/** A tool takes this argument while the repository has several worktrees. */
export const WORKTREE = 'worktree';
export const WORKTREE_SCHEMA = {
  type: 'string',
  description: 'the absolute path of your git worktree, if no other argument is an absolute path',
};
const PATH_ARGUMENTS = [WORKTREE, 'nodeId', 'scope', 'from', 'paths'];

export async function listWorktrees({ root }: Repo): Promise<string[]> {
  const lines = await git(root, ['worktree', 'list', '--porcelain']);
  return [...lines.matchAll(/^worktree (.+)$/gm)].map(([, path = '']) => followLinks(path));
}

/** Returns the worktree that a call's paths lie in, and the arguments with those paths made absolute. */
export function placeCall(
  repo: Repo,
  worktrees: string[],
  args: Record<string, unknown>,
): { root: string | undefined; args: Record<string, unknown> } {
  const roots = new Set<string>();
  const innermostFirst = worktrees.toSorted((a, b) => b.length - a.length);
  const place = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(place);
    if (typeof value !== 'string' || value === '' || value.includes('\0')) return value;
    const path = followLinks(resolve(repo.root, value));
    const root = innermostFirst.find((each) => `${path}/`.startsWith(`${each}/`));
    // A relative path that stays in the server's own checkout could be meant for any worktree.
    if (!root || (root === repo.root && !isAbsolute(value))) return value;
    roots.add(root);
    return path;
  };
  const placed = Object.fromEntries(
    Object.entries(args).map(([key, value]) => [key, PATH_ARGUMENTS.includes(key) ? place(value) : value]),
  );
  const [root, other] = roots;
  if (other) throw new TendError(`The paths lie in two worktrees, ${root} and ${other}. Make one call for each.`);
  if (args[WORKTREE] && !root)
    throw new TendError(
      `${String(args[WORKTREE])} is not a worktree of this repository. It has ${worktrees.join(', ')}.`,
    );
  return { root, args: placed };
}
