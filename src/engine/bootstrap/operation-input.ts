import { findRepo } from '../../base/git/repo.ts';
import { type Context, pathInRepo } from '../../base/operations/context.ts';
import { field, optionalText } from '../../base/operations/fields.ts';
import type { Target } from '../../base/operations/operation.ts';
import { fileNamed } from './changes.ts';
import { projectRoot } from './root.ts';
import { type ContextStatus, type FileStatus, readStatus } from './status.ts';

// The context operations share these inputs: the project, and a context file in it.

export const rootField = field(optionalText, 'the project; by default the top of the work tree, or this folder', {
  only: 'command',
  value: 'dir',
  isWorkFolder: true,
});

/** Reads the context of the named project. A change can be undone only if the project is at the top of a repository. */
export async function openContextFiles(
  context: Context,
  input: { root?: string },
): Promise<{ target: Target; status: ContextStatus }> {
  const root = await projectRoot(context.folder, input.root);
  const [repo, status] = await Promise.all([findRepo(root), readStatus(root)]);
  return { target: repo?.root === root ? repo : { root }, status };
}

export const contextFileNamed = (context: Context, status: ContextStatus, typed: string): FileStatus =>
  fileNamed(status, pathInRepo(context, status.tree.root, typed), typed);
