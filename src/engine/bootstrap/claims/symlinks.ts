import { readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { statOf } from '../../../base/files.ts';
import { type Finding, fileFinding } from '../../../base/findings.ts';
import { BROKEN_SYMLINK } from '../instructions/loading.ts';
import { folderOf } from '../project-files.ts';
import type { Tree } from '../tree.ts';
import { ignoredPaths } from './searches.ts';

/** Reports the symbolic links among these paths that lead nowhere. A target that is ignored or outside may exist on another machine. */
export async function brokenSymlinks(tree: Tree, paths: string[]): Promise<Finding[]> {
  const broken = paths.flatMap((path) => {
    const file = join(tree.root, path);
    if (!statOf(file, false)?.isSymbolicLink() || statOf(file)) return [];
    const written = readlinkSync(file);
    const target = posix.join(folderOf(path), written).replace(/\/$/, '');
    return posix.isAbsolute(written) || target.startsWith('..') ? [] : { path, target };
  });
  const ignored = await ignoredPaths(
    tree,
    broken.map(({ target }) => target),
  );
  return broken
    .filter(({ target }) => !ignored.has(target))
    .map(({ path, target }) =>
      fileFinding('warning', BROKEN_SYMLINK, path, `it is a symbolic link to ${target}, which does not exist.`),
    );
}
