import type { FileChange } from '../../base/changes/change-set.ts';
import { bytesChanges, textChanges } from '../../base/changes/work-files.ts';
import type { Files } from '../files/basis.ts';
import { DRAFTS } from '../files/places.ts';
import type { Reader } from '../files/reader.ts';

/** Returns the change that keeps drafts out of git, without editing the repository's own ignore rules. */
export function gitignoreChanges(reader: Reader): FileChange[] {
  const isNew = reader.list(DRAFTS).folders.length === 0 && !reader.isFile(`${DRAFTS}/.gitignore`);
  return isNew ? textChanges(reader.root, `${DRAFTS}/.gitignore`, '*\n') : [];
}

/** Returns the changes that write `files` into the folder and remove those of `others` that are not overwritten. */
export function folderChanges(reader: Reader, folder: string, files: Files, others: string[]): FileChange[] {
  const paths = new Set([...files.keys()].map((name) => `${folder}/${name}`));
  return [
    ...[...files].flatMap(([name, bytes]) => bytesChanges(reader.root, `${folder}/${name}`, bytes)),
    ...others.filter((file) => !paths.has(file)).flatMap((file) => bytesChanges(reader.root, file, undefined)),
  ];
}

export const withChangeRemark = (remark: string, changes: FileChange[]): FileChange[] =>
  changes.map((change) => ({ ...change, remark }));
