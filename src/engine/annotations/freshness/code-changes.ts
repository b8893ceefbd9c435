import { type ChangePreview, hunksBetween } from '../../../base/changes/preview.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { type FileVersion, findOldTexts } from '../../graph/old-texts.ts';
import { sourceText } from '../../graph/sources.ts';
import type { NodeStatus } from './catalog.ts';
import type { Cause } from './causes.ts';

const MAX_DIFFS = 10;

/** Holds a file's diff since an annotation was written. `isKnown` is false if git does not have the old text. */
export interface CodeChange extends ChangePreview {
  isKnown: boolean;
}

/** Returns one diff for each version of a file that these causes go back to. */
export async function diffsOf(repo: Repo, causes: Cause[]): Promise<CodeChange[]> {
  const versions = [
    ...new Map(causes.map(({ file, hash = '' }) => [`${file} ${hash}`, { file, hash }])).values(),
  ].slice(0, MAX_DIFFS);
  const texts = new Map<FileVersion, string>();
  await findOldTexts(
    repo,
    versions.filter(({ hash }) => hash !== ''),
    (version, text) => texts.set(version, text),
  );
  return versions.map((version) => {
    const old = texts.get(version);
    return {
      target: version.file,
      isKnown: old !== undefined,
      hunks: old === undefined ? [] : hunksBetween(old, sourceText(repo, version.file)),
    };
  });
}

/** Returns the changes that made an annotation stale, which are either in its own file or in files that it imports. */
export function codeChangesOf(repo: Repo, { causes, reason }: NodeStatus): Promise<CodeChange[]> {
  return diffsOf(repo, reason === 'propagation' ? causes : causes.slice(0, 1));
}
