import { join } from 'node:path';
import { attemptAsync, TendError } from '../base/errors.ts';
import { readText, statOf } from '../base/files.ts';
import { type Commit, namedCommit } from '../base/git/objects.ts';
import type { Operation } from '../base/git/operation.ts';
import type { Repo } from '../base/git/repo.ts';
import { git, gitAnswer } from '../base/git/run.ts';
import { plural } from '../base/text.ts';
import { reviewsOfMerge } from '../engine/annotations/review/forecast.ts';
import type { Review } from '../engine/annotations/review/review.ts';
import { storePath } from '../engine/annotations/store/location.ts';
import type { Conflict } from '../engine/conflicts/conflict.ts';
import { requireMergeTree, trialMerge } from '../engine/conflicts/trial-merge.ts';

/** The number of pairs grows with the square of this. */
const MAX_BRANCHES = 40;

interface Branch {
  name: string;
  commit: Commit;
}

/** A pair is what merging the branch `theirs` into the branch `ours` would ask of a person. */
export interface Pair {
  merge: Operation;
  conflicts: Conflict[];
  reviews: Review[];
  /** This says why the pair, or its store, could not be merged. */
  problem?: string;
}

export const collides = ({ conflicts, reviews, problem }: Pair): boolean =>
  conflicts.length > 0 || reviews.length > 0 || problem !== undefined;

export function describePair(pair: Pair): string {
  const { conflicts, reviews, problem } = pair;
  if (!collides(pair)) return 'no conflict';
  const counts = [
    conflicts.length > 0 && plural(conflicts.length, 'file'),
    reviews.length > 0 && plural(reviews.length, 'review'),
  ];
  return [...counts, problem].filter(Boolean).join(', ');
}

/** A rebase detaches a worktree's HEAD, but its branch is still the one that will be merged. */
async function branchBeingRebased(worktree: string): Promise<string | undefined> {
  const gitDir = statOf(worktree) && (await gitAnswer(worktree, ['rev-parse', '--absolute-git-dir']));
  const names = gitDir
    ? ['rebase-merge', 'rebase-apply'].map((state) => readText(join(gitDir, state, 'head-name')))
    : [];
  return /^refs\/heads\/(.+)/.exec(names.join(''))?.[1];
}

async function worktreeBranches(repo: Repo): Promise<string[]> {
  const list = await git(repo.root, ['worktree', 'list', '--porcelain', '-z']);
  const heads = list.matchAll(/worktree ([^\0]+)\0HEAD (?!0+\0)(\w+)(?:\0branch refs\/heads\/([^\0]+))?/g);
  return Promise.all(
    [...heads].map(
      async ([, path = '', commit = '', branch]) => branch ?? (await branchBeingRebased(path)) ?? commit.slice(0, 12),
    ),
  );
}

/** Looks the branches up. With no names they are those of all worktrees, and one name alone is paired with the current branch. */
export async function branchesToCompare(repo: Repo, given: string[]): Promise<Branch[]> {
  await requireMergeTree(repo);
  const current = given.length === 1 ? [(await gitAnswer(repo.root, ['branch', '--show-current'])) || 'HEAD'] : [];
  const names = [...new Set(given.length === 0 ? await worktreeBranches(repo) : [...current, ...given])];
  if (names.length > MAX_BRANCHES)
    throw new TendError(
      `${names.length} branches are more than the limit of ${MAX_BRANCHES}. Name the ones to compare.`,
    );
  return Promise.all(names.map(async (name) => ({ name, commit: await namedCommit(repo, name) })));
}

async function forecastPair(repo: Repo, ours: Branch, theirs: Branch): Promise<Pair> {
  const base = await gitAnswer(repo.root, ['merge-base', ours.commit.id, theirs.commit.id]);
  const merge: Operation = {
    kind: 'merge',
    ours: { ...ours, role: 'to merge into' },
    theirs: { ...theirs, role: 'to be merged' },
    revisions: { base, ours: ours.commit.id, theirs: theirs.commit.id },
  };
  const clean = { merge, conflicts: [], reviews: [] };
  if (!base) return { ...clean, problem: 'no common history' };
  if (base === ours.commit.id || base === theirs.commit.id) return clean;
  const store = storePath(repo);
  const [conflicts, reviews] = await Promise.all([
    trialMerge(repo, merge.revisions, store),
    attemptAsync(reviewsOfMerge(repo, store, merge)),
  ]);
  return reviews instanceof TendError
    ? { ...clean, conflicts, problem: reviews.message }
    : { merge, conflicts, reviews };
}

/** Tries every pair of the branches, and returns those that collide first. Those in `known` are not tried again. */
export async function forecast(repo: Repo, branches: Branch[], known: Pair[] = []): Promise<Pair[]> {
  const keyOf = (sides: { name: string; commit: Commit | undefined }[]): string =>
    sides.map(({ name, commit }) => `${name} ${commit?.id}`).join();
  const tried = new Map(known.map((pair) => [keyOf([pair.merge.ours, pair.merge.theirs]), pair]));
  const pairs: Pair[] = [];
  for (const [at, ours] of branches.entries())
    for (const theirs of branches.slice(at + 1))
      pairs.push(tried.get(keyOf([ours, theirs])) ?? (await forecastPair(repo, ours, theirs)));
  return pairs.sort((a, b) => Number(collides(b)) - Number(collides(a)));
}
