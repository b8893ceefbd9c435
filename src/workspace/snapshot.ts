import { join } from 'node:path';
import { Journal } from '../base/changes/journal.ts';
import { orNothing, orProblem, TendError } from '../base/errors.ts';
import { stampOf } from '../base/files.ts';
import { gitStatePaths } from '../base/git/operation.ts';
import type { Repo } from '../base/git/repo.ts';
import { type GitState, readGitState } from '../base/git/state.ts';
import { Catalog } from '../engine/annotations/freshness/catalog.ts';
import { listReviews } from '../engine/annotations/review/list.ts';
import type { Review } from '../engine/annotations/review/review.ts';
import { storePath } from '../engine/annotations/store/location.ts';
import { loadStore, type WorkingStore } from '../engine/annotations/working-store.ts';
import type { GraphBuilder } from '../engine/graph/builder.ts';

/** One reading of a repository. A system that cannot be read is a problem to show, not a failure. */
export interface Snapshot {
  repo: Repo;
  /** From before the reading, so that a write during it is noticed. */
  stamp: string;
  git: GitState;
  working: WorkingStore | undefined;
  /** Why there is no working store. */
  problem: TendError | undefined;
  reviews: Review[];
}

export async function takeSnapshot(repo: Repo, previous?: Snapshot): Promise<Snapshot> {
  const stamp = snapshotStamp(repo);
  const git = await readGitState(repo);
  try {
    const working = await loadStore(repo, git, { previous: previous?.working });
    return { repo, stamp, git, working, problem: undefined, reviews: listReviews(working) };
  } catch (error) {
    if (!(error instanceof TendError)) throw error;
    return { repo, stamp, git, working: undefined, problem: error, reviews: [] };
  }
}

function knownStorePath(repo: Repo): string | undefined {
  return orNothing(() => storePath(repo));
}

/** The files in conflict, apart from the store. */
export function otherConflicts({ repo, git, working }: Snapshot): string[] {
  const store = working?.path ?? knownStorePath(repo);
  return git.unmerged.filter((path) => path !== store);
}

/** Whether the repository keeps annotations at all. */
export function hasStore({ working }: Snapshot): boolean {
  return !working || working.text !== undefined || working.isUnmerged;
}

/** Changes whenever a new snapshot could differ from the last. */
export function snapshotStamp(repo: Repo): string {
  const files = [knownStorePath(repo) ?? [], '.gitattributes'].flat().map((path) => join(repo.root, path));
  return (
    stampOf([...files, join(repo.gitDir, 'config'), ...gitStatePaths(repo)]) + new Journal(repo).interruptionStamp()
  );
}

/** The notes beside the code, or why the code cannot be read. None where it was not read. */
export type FreshnessReading = Catalog | TendError | undefined;

/** In the middle of a conflict the code is about to change, and the merge is what needs a person. */
export function hasSettledStore(snapshot: Snapshot): boolean {
  return hasStore(snapshot) && snapshot.working?.unwritten === undefined && snapshot.git.unmerged.length === 0;
}

export async function readFreshness({ working }: Snapshot, builder: GraphBuilder): Promise<FreshnessReading> {
  return working && orProblem(builder.build().then((graph) => new Catalog(working, graph)));
}
