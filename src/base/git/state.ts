import { unmergedPaths } from './index-file.ts';
import { currentOperation, type Operation } from './operation.ts';
import type { Repo } from './repo.ts';

/** The unmerged paths, and the operation in which git has stopped, if there is one. */
export interface GitState {
  unmerged: string[];
  operation: Operation | undefined;
}

export async function readGitState(repo: Repo): Promise<GitState> {
  const paths = unmergedPaths(repo);
  const [unmerged, operation] = await Promise.all([paths, currentOperation(repo, paths)]);
  return { unmerged, operation };
}
