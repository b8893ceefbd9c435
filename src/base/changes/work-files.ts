import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt, TendError } from '../errors.ts';
import { pathInside, readBytes, readText, writeAtomically } from '../files.ts';
import { styledLike } from '../line-endings.ts';
import { decode } from '../text.ts';
import type { FileChange } from './change-set.ts';

export function readWorkFile(root: string, path: string, isBinary = false): string | undefined {
  const target = pathInside(root, path);
  return isBinary ? readBytes(target, path)?.toString('latin1') : readText(target, path);
}

/** No text removes the file and, as in git, the folders that this leaves empty. */
export function writeWorkFile(
  root: string,
  { path, isBinary }: Pick<FileChange, 'path' | 'isBinary'>,
  text: string | undefined,
): void {
  const target = pathInside(root, path);
  if (text !== undefined) writeAtomically(target, isBinary ? Buffer.from(text, 'latin1') : text);
  if (text !== undefined || !existsSync(target)) return;
  rmSync(target);
  for (let folder = dirname(target); folder !== root && readdirSync(folder).length === 0; folder = dirname(folder))
    rmdirSync(folder);
}

/** The change to this LF text, keeping the BOM and the line endings that the file has. None if it is so already. */
export function writing(root: string, path: string, text: string): FileChange[] {
  const before = readWorkFile(root, path);
  const after = styledLike(before ?? '', text);
  return before === after ? [] : [{ kind: 'file', path, before, after }];
}

function isText(bytes: Buffer | undefined): boolean {
  return !bytes || (!bytes.includes(0) && !(attempt(() => decode(bytes, '')) instanceof TendError));
}

/** The change to exactly these bytes, which need not be text. With none, the file is removed. */
export function writingBytes(root: string, path: string, bytes: Buffer | undefined): FileChange[] {
  const current = readBytes(pathInside(root, path), path);
  const isBinary = !isText(current) || !isText(bytes);
  const [before, after] = [current, bytes].map((side) => side?.toString(isBinary ? 'latin1' : 'utf8'));
  return before === after ? [] : [{ kind: 'file', path, before, after, ...(isBinary && { isBinary }) }];
}
