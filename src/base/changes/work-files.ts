import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathInside, readBytes, readText, statOf, temporaryOf, writeAtomically } from '../files.ts';
import { withLineEndingsOf } from '../line-endings.ts';
import type { Binary, FileChange } from './change-set.ts';
import { readWithMode, splitMode, unfollowedPath, writeWithMode } from './with-mode.ts';

export function readWorkFile(root: string, path: string, isBinary?: Binary): string | undefined {
  if (isBinary === 'with-mode') return readWithMode(root, path);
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
  isBinary?: Binary,
): { text: string | undefined; isBinary: Binary | undefined } {
  if (isBinary === 'with-mode') return { text: readWithMode(root, path), isBinary };
  const bytes = readBytes(pathInside(root, path), path);
  if (bytes && !isUtf8(bytes)) return { text: bytes.toString('latin1'), isBinary: true };
  return { text: bytes?.toString(isBinary ? 'latin1' : 'utf8'), isBinary };
}

/** Returns the bytes that git would store for a change's text. */
export function bytesOf(text: string, isBinary: Binary | undefined): Buffer {
  return Buffer.from(isBinary === 'with-mode' ? splitMode(text).bytes : text, isBinary ? 'latin1' : 'utf8');
}

const targetOf = (root: string, path: string, isBinary: Binary | undefined): string =>
  isBinary === 'with-mode' ? unfollowedPath(root, path) : pathInside(root, path);

function removeEmptyFolders(root: string, target: string): void {
  for (let folder = dirname(target); folder !== root; folder = dirname(folder)) {
    if (!existsSync(folder)) continue;
    if (!statOf(folder)?.isDirectory() || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}

/** Removes what an unfinished write of this file left behind: its temporary file, and folders with nothing in them. */
export function removeLeftovers(root: string, { path, isBinary }: Pick<FileChange, 'path' | 'isBinary'>): void {
  const target = targetOf(root, path, isBinary);
  if (statOf(temporaryOf(target), false)) rmSync(temporaryOf(target));
  removeEmptyFolders(root, target);
}

/** Writes a file. A text of `undefined` removes the file and, as in git, any folders that this leaves empty. */
export function writeWorkFile(
  root: string,
  { path, isBinary }: Pick<FileChange, 'path' | 'isBinary'>,
  text: string | undefined,
): void {
  const target = targetOf(root, path, isBinary);
  if (text === undefined) {
    if (!statOf(target, false)) return;
    rmSync(target);
    removeEmptyFolders(root, target);
  } else if (isBinary === 'with-mode') writeWithMode(target, text);
  else writeAtomically(target, isBinary ? bytesOf(text, isBinary) : text);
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
  return changesBetween(path, readBytes(pathInside(root, path), path), bytes);
}

/** Returns the change from one content of a file to another. The list is empty if they are equal. */
export function changesBetween(path: string, current: Buffer | undefined, bytes: Buffer | undefined): FileChange[] {
  const isBinary = !isText(current) || !isText(bytes);
  const [before, after] = [current, bytes].map((side) => side?.toString(isBinary ? 'latin1' : 'utf8'));
  return before === after ? [] : [{ kind: 'file', path, before, after, ...(isBinary && { isBinary }) }];
}
