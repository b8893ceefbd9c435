import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { refusal } from '../errors.ts';
import { namesIn, statOf, writeAtomically } from '../files.ts';
import { waitFor } from '../lock.ts';
import { runningTimeMs } from '../processes.ts';
import { indexEntriesOf } from './index-file.ts';
import { resolveRef } from './objects.ts';
import { runPorcelain } from './porcelain.ts';
import type { Repo } from './repo.ts';
import { git, gitAnswer, gitFailure } from './run.ts';

export interface CommitRequest {
  message: string;
  /** Only these paths are committed. Anything else that is staged stays staged. */
  paths: string[];
  /** If this is set, a branch of this name is created and the commit is made on it. */
  branch?: string;
  /** The body of the commit that undoes this one. */
  undoNote?: string;
}

/** A branch that a commit is about to create. `from` is the ref that HEAD named before, if it named one. */
export interface NewBranch {
  name: string;
  from?: string;
}

export const tipOf = (repo: Repo, branch: string): Promise<string | undefined> =>
  resolveRef(repo, `refs/heads/${branch}`);

const currentRef = (repo: Repo): Promise<string | undefined> =>
  gitAnswer(repo.root, ['symbolic-ref', '--quiet', 'HEAD']);

/** The branch that is checked out, and the latest stash. Both can change while HEAD stays at the same commit. */
export interface Refs {
  branch?: string;
  stash?: string;
}

export async function readRefs(repo: Repo): Promise<Refs> {
  const [ref, stash] = await Promise.all([currentRef(repo), resolveRef(repo, 'refs/stash')]);
  return { branch: ref?.replace('refs/heads/', ''), stash };
}

/** Returns nothing if the commit needs no branch, or if the name is taken, in which case git refuses the commit. */
export async function newBranchFor(repo: Repo, { branch }: CommitRequest): Promise<NewBranch | undefined> {
  return branch && !(await tipOf(repo, branch)) ? { name: branch, from: await currentRef(repo) } : undefined;
}

/** Goes back to the earlier branch and deletes the new one, unless something was committed on it after `start`. */
export async function removeNewBranch(repo: Repo, { name, from }: NewBranch, start: string): Promise<void> {
  const ref = `refs/heads/${name}`;
  if (((await tipOf(repo, name)) ?? '') !== start) return;
  if ((await currentRef(repo)) === ref) {
    const isUnmoved = from && ((await resolveRef(repo, from)) ?? '') === start;
    await git(repo.root, isUnmoved ? ['symbolic-ref', 'HEAD', from] : ['update-ref', '--no-deref', 'HEAD', start]);
  }
  await git(repo.root, ['update-ref', '-d', ref]);
}

async function createBranch(repo: Repo, name: string): Promise<void> {
  const result = await runPorcelain(repo.root, ['switch', '--create', name]);
  if (result.status === 0) return;
  // Status 1 comes from the post-checkout hook, whose message follows git's own line about the new branch.
  const stderr = result.status === 1 ? result.stderr.replace(/^.*\n/, '') : result.stderr;
  throw gitFailure('switch', { ...result, stderr });
}

/**
 * Commits as the user would, hooks included. If git refuses, the caller restores the index and the branch. On a full
 * disk git leaves its objects behind, so space is reserved to restore the index, and `spareBytes` more for the caller
 * to restore files.
 */
export async function commitPaths(
  repo: Repo,
  { message, paths, branch }: CommitRequest,
  spareBytes: number,
): Promise<void> {
  const input = paths.map((path) => `${path}\0`).join('');
  const staged = await indexEntriesOf(repo, paths);
  if (branch) await createBranch(repo, branch);
  const reserve = join(repo.stateDir, 'reserve');
  try {
    writeAtomically(reserve, Buffer.alloc(spareBytes + (statOf(join(repo.gitDir, 'index'))?.size ?? 0)));
    await git(repo.root, ['update-index', '--add', '--remove', '-z', '--stdin'], input);
    const gone = paths.filter((path) => !staged.get(path)?.length && !existsSync(join(repo.root, path)));
    const inHead =
      gone.length > 0 && (await gitAnswer(repo.root, ['ls-tree', '-z', '--name-only', 'HEAD', '--', ...gone]));
    // An untracked file that has been deleted is unknown to git, and naming it would fail the commit.
    const unknown = new Set(gone);
    for (const path of inHead ? inHead.split('\0') : []) unknown.delete(path);
    const known = paths.filter((path) => !unknown.has(path));
    const args = ['commit', '--only', '--allow-empty', '--cleanup=whitespace', '--file=-', '--', ...known];
    const result = await runPorcelain(repo.root, args, { input: message, env: { GIT_LITERAL_PATHSPECS: '1' } });
    if (result.status !== 0) throw gitFailure('commit', result);
  } finally {
    rmSync(reserve, { force: true });
  }
}

/**
 * Resets the index entries of these paths to HEAD. What a hook stages goes into the commit but not into the real index,
 * so the next commit would otherwise revert it.
 */
export async function matchIndexToHead(repo: Repo, paths: string[]): Promise<void> {
  await git(repo.root, ['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'], paths.join('\0'));
}

/** Returns whether the commit that follows `start` is this one. A hook may have added to its message. */
export async function wasCommitted(
  repo: Repo,
  { message }: CommitRequest,
  start: string,
  tip = 'HEAD',
): Promise<boolean> {
  const range = start ? `${start}..${tip}` : tip;
  const rows = await gitAnswer(repo.root, ['log', '--first-parent', '--format=%P%x00%s', range, '--']);
  const [parents, subject] = rows?.split('\n').at(-1)?.split('\0') ?? [];
  return parents === start && subject?.includes(message.split('\n')[0]?.trim() ?? '') === true;
}

/**
 * Removes the locks of a `git commit --only` that was killed. That command takes `index.lock` and then creates
 * `next-index-PID.lock`. So if its process is gone, an `index.lock` that is no newer than that file was its own.
 */
function removeLocksOfKilledCommit({ gitDir }: Repo): void {
  for (const name of namesIn(gitDir)) {
    const pid = /^next-index-(\d+)\.lock$/.exec(name)?.[1];
    if (!pid || runningTimeMs(Number(pid)) > 0) continue;
    const indexLock = join(gitDir, 'index.lock');
    const ownLock = join(gitDir, name);
    if ((statOf(indexLock)?.mtimeMs ?? Infinity) <= (statOf(ownLock)?.mtimeMs ?? 0)) rmSync(indexLock, { force: true });
    rmSync(ownLock, { force: true });
  }
}

/** Waits for a running commit to end. Git continues a commit after the program that started it was killed. */
export async function waitForCommitToEnd(repo: Repo): Promise<void> {
  const lock = join(repo.gitDir, 'index.lock');
  const hasEnded = (): boolean => {
    removeLocksOfKilledCommit(repo);
    return !existsSync(lock);
  };
  if (await waitFor(hasEnded)) return;
  throw refusal(
    `An interrupted commit may still be running. Try again when it ends, or remove ${lock} if no git is running.`,
  );
}
