import { join } from 'node:path';
import { unfollowedPath } from '../../base/changes/with-mode.ts';
import { orUndefined } from '../../base/errors.ts';
import { readBytes, stampOf, statOf } from '../../base/files.ts';
import type { Repo } from '../../base/git/repo.ts';
import type { GitState } from '../../base/git/state.ts';
import type { Conflict } from './conflict.ts';
import { describeConflicts, MAX_TEXT_BYTES, type Merged, textOrNothing } from './describe.ts';
import { hadMarkers } from './originals.ts';

/** A file with markers holds both sides, and perhaps the base. */
const MAX_MERGED_BYTES = 3 * MAX_TEXT_BYTES;

export const stampAt = ({ root }: Repo, path: string): string => stampOf([join(root, path)]);

/** Reads a path of the work tree. Only a regular text file has a text. */
export function readMerged(repo: Repo, path: string): Merged {
  const stamp = stampAt(repo, path);
  const bytes = orUndefined(() => {
    const target = unfollowedPath(repo.root, path);
    return statOf(target, false)?.isFile() ? readBytes(target, path, MAX_MERGED_BYTES) : undefined;
  });
  return { text: textOrNothing(bytes), stamp };
}

/** Returns the conflicts of the work tree. `store` is the path of the annotation store, which is merged in its own way. */
export function readConflicts(
  repo: Repo,
  { stages, operation, position }: GitState,
  store: string | undefined,
  previous: Conflict[] = [],
): Promise<Conflict[]> {
  const entries = stages.filter(({ path }) => path !== store);
  const mergedAt = (path: string): Merged => ({
    ...readMerged(repo, path),
    hadMarkers: () => hadMarkers(repo, position, path),
  });
  const byPath = new Map(previous.map((conflict) => [conflict.path, conflict]));
  return describeConflicts(repo, entries, {
    revisions: operation?.revisions,
    mergedAt,
    known: previous,
    earlierAt(path) {
      const conflict = byPath.get(path);
      return conflict && { conflict, isUnchanged: conflict.stamp === stampAt(repo, path) };
    },
  });
}
