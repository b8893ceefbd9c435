import type { FileChange } from '../../base/changes/change-set.ts';
import { writing, writingBytes } from '../../base/changes/work-files.ts';
import type { Files } from '../files/basis.ts';
import { DRAFTS } from '../files/places.ts';
import type { Reader } from '../files/reader.ts';

/** Returns the change that keeps drafts out of git, without editing the repository's own ignore rules. */
export function ignoringDrafts(reader: Reader): FileChange[] {
  const isNew = reader.list(DRAFTS).folders.length === 0 && !reader.isFile(`${DRAFTS}/.gitignore`);
  return isNew ? writing(reader.root, `${DRAFTS}/.gitignore`, '*\n') : [];
}

/** Returns the changes that write `files` into the folder and remove those of `others` that are not overwritten. */
export function placing(reader: Reader, folder: string, files: Files, others: string[]): FileChange[] {
  const paths = new Set([...files.keys()].map((name) => `${folder}/${name}`));
  return [
    ...[...files].flatMap(([name, bytes]) => writingBytes(reader.root, `${folder}/${name}`, bytes)),
    ...others.filter((file) => !paths.has(file)).flatMap((file) => writingBytes(reader.root, file, undefined)),
  ];
}

export const remarked = (remark: string, changes: FileChange[]): FileChange[] =>
  changes.map((change) => ({ ...change, remark }));
