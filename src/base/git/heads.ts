import { join, resolve } from 'node:path';
import { namesIn, readBytes } from '../files.ts';
import type { Repo } from './repo.ts';
import { git } from './run.ts';

/** These are the commits between which git has stopped. An octopus merge has several in `merged`. */
export interface Heads {
  head: string | undefined;
  merged: string[];
  replayed: string | undefined;
  picked: string | undefined;
  reverted: string | undefined;
}

/** In a repository with a reftable these are not files, so git has to be asked for them. */
const REFS = ['HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

export function readGitFile(repo: Repo, name: string): string | undefined {
  return readBytes(join(repo.gitDir, name))?.toString().trim();
}

/** MERGE_HEAD is a file in every kind of repository. */
export const mergeHeadsOf = (repo: Repo): string[] => readGitFile(repo, 'MERGE_HEAD')?.split('\n') ?? [];

export async function readHeads(repo: Repo): Promise<Heads> {
  const lines = await git(repo.root, ['cat-file', '--batch-check=%(objectname)'], `${REFS.join('\n')}\n`);
  const [head, replayed, picked, reverted] = lines.split('\n').map((line) => /^[0-9a-f]+$/.exec(line)?.[0]);
  return { head, merged: mergeHeadsOf(repo), replayed, picked, reverted };
}

/** Returns a string that changes when the operation is committed, is aborted or stops at another step. */
export function positionAt({ head, merged, replayed, picked, reverted }: Heads): string {
  return [head, merged.join('\n'), replayed, picked, reverted].join();
}

export function headsAt(position: string): Heads {
  const [head, merged, replayed, picked, reverted] = position.split(',').map((id) => id || undefined);
  return { head, merged: merged?.split('\n') ?? [], replayed, picked, reverted };
}

export const positionOf = async (repo: Repo): Promise<string> => positionAt(await readHeads(repo));

/** Returns the files to watch. One of them changes whenever the index, the branch or the operation does. */
export function gitStatePaths(repo: Repo): string[] {
  const names = ['index', 'rebase-merge', 'rebase-apply', 'MERGE_HEAD', 'reftable/tables.list', ...REFS];
  return names.map((name) => join(repo.gitDir, name));
}

/** Returns a path in the git folder that all work trees share. */
const sharedPath = (repo: Repo, name: string): string =>
  resolve(repo.gitDir, readGitFile(repo, 'commondir') ?? '.', name);

/** Returns the file that exists in a shallow clone. */
export const shallowFileOf = (repo: Repo): string => sharedPath(repo, 'shallow');

export const hasOtherWorktrees = (repo: Repo): boolean => namesIn(sharedPath(repo, 'worktrees')).length > 0;
