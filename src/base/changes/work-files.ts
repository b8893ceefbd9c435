import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathInside, readBytes, readText, statOf, temporaryOf, writeAtomically } from '../files.ts';
import { withLineEndingsOf } from '../line-endings.ts';
import type { FileChange } from './change-set.ts';

export function readWorkFile(root: string, path: string, isBinary = false): string | undefined {
  const target = pathInside(root, path);
  return isBinary ? readBytes(target, path)?.toString('latin1') : readText(target, path);
}

/**
 * Reads a file that someone else may have saved in any encoding. A file that is not UTF-8 is returned with one byte in
 * each character.
 */
export function readVersion(
  root: string,
  path: string,
  isBinary?: boolean,
): { text: string | undefined; isBinary: boolean | undefined } {
  const bytes = readBytes(pathInside(root, path), path);
  if (bytes && !isUtf8(bytes)) return { text: bytes.toString('latin1'), isBinary: true };
  return { text: bytes?.toString(isBinary ? 'latin1' : 'utf8'), isBinary };
}

function removeEmptyFolders(root: string, target: string): void {
  for (let folder = dirname(target); folder !== root; folder = dirname(folder)) {
    if (!existsSync(folder)) continue;
    if (!statOf(folder)?.isDirectory() || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}

/** Removes what an unfinished write of this file left behind: its temporary file, and folders with nothing in them. */
export function removeLeftovers(root: string, path: string): void {
  const target = pathInside(root, path);
  if (statOf(temporaryOf(target), false)) rmSync(temporaryOf(target));
  removeEmptyFolders(root, target);
}

/** Writes a file. A text of `undefined` removes the file and, as in git, any folders that this leaves empty. */
export function writeWorkFile(
  root: string,
  { path, isBinary }: Pick<FileChange, 'path' | 'isBinary'>,
  text: string | undefined,
): void {
  const target = pathInside(root, path);
  if (text !== undefined) writeAtomically(target, isBinary ? Buffer.from(text, 'latin1') : text);
  if (text !== undefined || !existsSync(target)) return;
  rmSync(target);
  removeEmptyFolders(root, target);
}

/**
 * Returns the change that gives a file this LF text, keeping its BOM and its line endings. The list is empty if nothing
 * would change.
 */
export function textChanges(root: string, path: string, text: string): FileChange[] {
  const before = readWorkFile(root, path);
  const after = withLineEndingsOf(before ?? '', text);
  return before === after ? [] : [{ kind: 'file', path, before, after }];
}

function isText(bytes: Buffer | undefined): boolean {
  return !bytes || (!bytes.includes(0) && isUtf8(bytes));
}

/**
 * Returns the change that gives a file exactly these bytes, which need not be text. With `undefined`, the change
 * removes the file.
 */
export function bytesChanges(root: string, path: string, bytes: Buffer | undefined): FileChange[] {
  const current = readBytes(pathInside(root, path), path);
  const isBinary = !isText(current) || !isText(bytes);
  const [before, after] = [current, bytes].map((side) => side?.toString(isBinary ? 'latin1' : 'utf8'));
  return before === after ? [] : [{ kind: 'file', path, before, after, ...(isBinary && { isBinary }) }];
}
