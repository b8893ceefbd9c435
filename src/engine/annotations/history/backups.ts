import { join } from 'node:path';
import { attempt, TendError } from '../../../base/errors.ts';
import { namesIn, pathInside, readText } from '../../../base/files.ts';
import { splitConflicts } from '../../../base/git/conflict-markers.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { plainText } from '../../../base/text.ts';
import type { Trio } from '../merge/three-way.ts';

const FOLDER = '.repovine/annotation-backups';

/** Yields the sides of each conflicted store that repovine backed up before merging it, newest first. */
export function* backedUpSides(repo: Repo): Generator<Trio<string | undefined>> {
  const folder = join(repo.root, FOLDER);
  const names = namesIn(folder).sort().reverse();
  for (const name of names) {
    const sides = attempt(() =>
      splitConflicts(plainText(readText(pathInside(repo.root, join(FOLDER, name))) ?? ''), name),
    );
    if (!(sides instanceof TendError))
      yield { base: sides.base?.text, ours: sides.ours.text, theirs: sides.theirs.text };
  }
}
