import { join } from 'node:path';
import { Journal } from '../base/changes/journal.ts';
import { attemptAsync, orUndefined, TendError } from '../base/errors.ts';
import { stampOf } from '../base/files.ts';
import { gitStatePaths } from '../base/git/heads.ts';
import type { Repo } from '../base/git/repo.ts';
import { type GitState, readGitState } from '../base/git/state.ts';
import type { Catalog } from '../engine/annotations/freshness/catalog.ts';
import { judge } from '../engine/annotations/freshness/judge.ts';
import { listReviews } from '../engine/annotations/review/list.ts';
import type { Review } from '../engine/annotations/review/review.ts';
import { storePath } from '../engine/annotations/store/location.ts';
import { loadStore, type WorkingStore } from '../engine/annotations/working-store.ts';
import type { Conflict } from '../engine/conflicts/conflict.ts';
import { readConflicts, stampAt } from '../engine/conflicts/work-tree.ts';
import type { GraphBuilder } from '../engine/graph/builder.ts';

/**
 * A snapshot is the state of a repository at one moment. A store that cannot be read is recorded in `problem`, not
 * thrown.
 */
export interface Snapshot {
  repo: Repo;
  /** The stamp is taken before anything is read, so that a write during the snapshot is noticed. */
  stamp: string;
  git: GitState;
  working: WorkingStore | undefined;
  /** This is the reason why the store could not be loaded. */
  problem: TendError | undefined;
  reviews: Review[];
  conflicts: Conflict[];
}

async function readStore(
  repo: Repo,
  git: GitState,
  previous: Snapshot | undefined,
): Promise<Pick<Snapshot, 'working' | 'problem' | 'reviews'>> {
  const working = await attemptAsync(loadStore(repo, git, { previous: previous?.working }));
  if (working instanceof TendError) return { working: undefined, problem: working, reviews: [] };
  return { working, problem: undefined, reviews: listReviews(working) };
}

export async function takeSnapshot(repo: Repo, previous?: Snapshot): Promise<Snapshot> {
  const stamp = snapshotStamp(repo);
  const git = await readGitState(repo);
  const [store, conflicts] = await Promise.all([
    readStore(repo, git, previous),
    readConflicts(repo, git, knownStorePath(repo), previous?.conflicts),
  ]);
  return { repo, stamp, git, ...store, conflicts };
}

function knownStorePath(repo: Repo): string | undefined {
  return orUndefined(() => storePath(repo));
}

/** Returns whether the repository has an annotation store. */
export function hasStore({ working }: Snapshot): boolean {
  return !working || working.text !== undefined || working.isUnmerged;
}

/** Returns whether a new snapshot could differ from this one. */
export function isOutdated({ repo, stamp, conflicts }: Snapshot): boolean {
  return snapshotStamp(repo) !== stamp || conflicts.some((conflict) => stampAt(repo, conflict.path) !== conflict.stamp);
}

function snapshotStamp(repo: Repo): string {
  const files = [knownStorePath(repo) ?? [], '.gitattributes'].flat().map((path) => join(repo.root, path));
  return (
    stampOf([...files, join(repo.gitDir, 'config'), ...gitStatePaths(repo)]) + new Journal(repo).interruptionStamp()
  );
}

/** This is the catalog, or the reason why the code could not be read. It is undefined if the code has not been read. */
export type FreshnessResult = Catalog | TendError | undefined;

/**
 * Returns whether there is a store and nothing is in conflict. During a conflict the code is about to change, so
 * freshness is not worth reading.
 */
export function hasStoreWithoutConflicts(snapshot: Snapshot): boolean {
  return hasStore(snapshot) && snapshot.working?.unwritten === undefined && snapshot.git.unmerged.length === 0;
}

export async function readFreshness({ working }: Snapshot, builder: GraphBuilder): Promise<FreshnessResult> {
  return working && attemptAsync(builder.build().then((graph) => judge(working, graph)));
}
