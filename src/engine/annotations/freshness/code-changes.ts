import { type ChangePreview, hunksBetween } from '../../../base/changes/preview.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { groupBy } from '../../../base/groups.ts';
import { type FileVersion, findOldTexts } from '../../graph/old-texts.ts';
import { sourceText } from '../../graph/sources.ts';
import type { NodeStatus } from './catalog.ts';
import type { Cause } from './causes.ts';

const MAX_DIFFS = 10;
const CHANGED_CODE = /^[+-]\s*(?!\/[/*]|\*|# )\S/;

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

/** Ranks a hunk by how well it explains the causes: one with an imported name highest, and one of comments alone lowest. */
export function relevanceOf(lines: string[], causes: Cause[]): number {
  if (!lines.some((line) => CHANGED_CODE.test(line))) return 0;
  const text = lines.join('\n');
  return causes.some(({ names = [] }) => names.some((name) => text.includes(name))) ? 2 : 1;
}

/** Joins the diffs of each file, shows no hunk twice, and puts the hunks that explain the causes first. */
export function reasonsFirst(changes: CodeChange[], causes: Cause[]): CodeChange[] {
  return [...groupBy(changes, ({ target, isKnown }) => `${isKnown} ${target}`).values()].flatMap((diffs) => {
    const distinct = new Map(diffs.flatMap(({ hunks }) => hunks).map((hunk) => [hunk.lines.join('\n'), hunk]));
    const hunks = [...distinct.values()].sort((a, b) => relevanceOf(b.lines, causes) - relevanceOf(a.lines, causes));
    return diffs[0] ? { ...diffs[0], hunks } : [];
  });
}
