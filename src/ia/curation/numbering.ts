import { logOfOtherBranches } from '../../base/git/other-branches.ts';
import { listOf, own } from '../../base/json.ts';
import { withLineEndingsOf } from '../../base/line-endings.ts';
import { dayOf, plainText } from '../../base/text.ts';
import { withValue } from '../../base/yaml-edits.ts';
import { metadataOf } from '../files/artifact.ts';
import type { Files } from '../files/basis.ts';
import { type Group, type Library, memberOf, numberOf, publishedVersionOf } from '../files/library.ts';
import { INDEX_JSON, PUBLISHED } from '../files/places.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';

/**
 * Matches the ids with this number. It requires a known prefix and no further digit, so that a counter in device output
 * is left alone.
 */
export const idPatternFor = (number: string): RegExp =>
  new RegExp(`(?<![A-Za-z0-9])(AD|FS|RAW|RG)${number}(?!\\d)`, 'g');

export type Bump = 'patch' | 'minor' | 'major';

/**
 * Returns the highest number in use. It looks at the folders as well as the index, which may be stale, and at other
 * branches, which may be merged later.
 */
export function highestNumber({ groups, reader }: Library): number {
  const indexed = listOf(own(reader.json(INDEX_JSON), 'artifacts')).map(
    (entry) => /^(?:AD|FS|RAW|RG)(\d{6})$/.exec(String(own(entry, 'id')))?.[1],
  );
  const added = logOfOtherBranches(
    reader.root,
    ['log', '--format=', '--name-only', '--no-renames', '--diff-filter=A'],
    [PUBLISHED],
  );
  const elsewhere = [...added.matchAll(/^"?[^/\n]+\/AD(\d{6})-/gm)].map(([, digits]) => digits);
  return [...indexed, ...elsewhere, ...groups.map(numberOf)].reduce(
    (most, digits) => Math.max(most, Number(digits ?? 0)),
    0,
  );
}

/** Applies `edit` to each text file. Ids and paths are ASCII, so editing the bytes is safe in any encoding. */
export function withEditedText(files: Files, edit: (text: string, name: string) => string): Files {
  return new Map(
    [...files].map(([name, bytes]) => [
      name,
      bytes.includes(0) ? bytes : Buffer.from(edit(bytes.toString('latin1'), name), 'latin1'),
    ]),
  );
}

/** Rewrites a draft's ids in a text or a file name to the number that the draft is published under. */
export type Renumber = (text: string) => string;

export function renumbering(from: string, to: string): Renumber {
  return (text) => text.replace(idPatternFor(from), (_id, prefix: string) => prefix + to);
}

export function withNumber(files: Files, renumber: Renumber): Files {
  return new Map([...withEditedText(files, renumber)].map(([name, bytes]) => [renumber(name), bytes]));
}

/** Returns the published group that has this draft's number but describes another fault. */
export function groupWithSameNumber(library: Library, draft: Group): Group | undefined {
  const published = library.groups.find((other) => !other.isDraft && numberOf(other) === numberOf(draft));
  return published && !publishedVersionOf(library, draft) ? published : undefined;
}

export const needsNumber = (library: Library, draft: Group): boolean =>
  numberOf(draft) === DRAFT_NUMBER || groupWithSameNumber(library, draft) !== undefined;

const partsOf = (version: string): number[] => version.split('.').map(Number);

function raised(version: string, published: string, bump: Bump): string {
  const own = partsOf(version);
  const [major = 0, minor = 0, patch = 0] = partsOf(published);
  const isAhead = ([major, minor, patch].map((part, at) => (own[at] ?? 0) - part).find(Boolean) ?? 0) > 0;
  return isAhead
    ? version
    : { major: `${major + 1}.0.0`, minor: `${major}.${minor + 1}.0`, patch: `${major}.${minor}.${patch + 1}` }[bump];
}

/**
 * Raises the versions of the signature and the workflow above the published ones, unless the curator has done so
 * already.
 */
export function withRaisedVersions(files: Files, draft: Group, published: Group, bump: Bump, now: Date): Files {
  const result = new Map(files);
  for (const kind of ['FS', 'RAW'] as const) {
    const artifact = memberOf(draft, kind);
    const earlier = memberOf(published, kind);
    if (!artifact || !(artifact.signature ?? artifact.workflow)) continue;
    const { metadata, path } = metadataOf(artifact);
    const before = String(earlier && own(metadataOf(earlier).metadata, 'version'));
    const name = artifact.file.slice(draft.folder.length + 1);
    const original = files.get(name)?.toString() ?? '';
    let text = plainText(original);
    if (/^\d+\.\d+\.\d+$/.test(before))
      text = withValue(
        text,
        artifact.file,
        [...path, 'version'],
        raised(String(own(metadata, 'version')), before, bump),
      );
    if (kind === 'FS') text = withValue(text, artifact.file, [...path, 'modified_date'], dayOf(now));
    result.set(name, Buffer.from(withLineEndingsOf(original, text)));
  }
  return result;
}
