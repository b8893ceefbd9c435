import { positionAt, readHeads } from './heads.ts';
import { type IndexEntry, pathsOf, unmergedEntries } from './index-file.ts';
import { currentOperation, type Operation } from './operation.ts';
import type { Repo } from './repo.ts';

/** The unmerged paths, and the operation in which git has stopped, if there is one. */
export interface GitState {
  unmerged: string[];
  /** These are the index entries of the unmerged paths. */
  stages: IndexEntry[];
  operation: Operation | undefined;
  position: string;
}

export async function readGitState(repo: Repo): Promise<GitState> {
  const entries = unmergedEntries(repo);
  const paths = entries.then(pathsOf);
  const heads = readHeads(repo);
  const [stages, unmerged, found, operation] = await Promise.all([
    entries,
    paths,
    heads,
    currentOperation(repo, heads, paths),
  ]);
  return { unmerged, stages, operation, position: positionAt(found) };
}
