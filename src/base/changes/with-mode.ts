import { readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { refusal } from '../errors.ts';
import { makeFolder, pathInside, readBytes, statOf, temporaryOf, writeAtomically } from '../files.ts';
import { MODES } from '../git/modes.ts';

// Reads and writes a path as git sees it: a mode and some bytes. See `Binary`.

const OWNER_EXECUTES = 0o100;

export const withMode = (mode: string, bytes: string): string => `${mode}\n${bytes}`;

export function splitMode(text: string): { mode: string; bytes: string } {
  const end = text.indexOf('\n');
  return { mode: text.slice(0, end), bytes: text.slice(end + 1) };
}

/** Returns the real path of a file in the work tree, without following the file itself if it is a link. */
export const unfollowedPath = (root: string, path: string): string =>
  join(pathInside(root, dirname(path)), basename(path));

/** A folder, such as a submodule, counts as no file. */
export function readWithMode(root: string, path: string): string | undefined {
  const target = unfollowedPath(root, path);
  const stats = statOf(target, false);
  if (stats?.isSymbolicLink()) return withMode(MODES.link, readlinkSync(target, 'latin1'));
  if (!stats || stats.isDirectory()) return undefined;
  const mode = stats.mode & OWNER_EXECUTES ? MODES.executable : MODES.file;
  return withMode(mode, readBytes(target, path)?.toString('latin1') ?? '');
}

export function writeWithMode(target: string, text: string): void {
  const { mode, bytes } = splitMode(text);
  const content = Buffer.from(bytes, 'latin1');
  const old = statOf(target, false);
  if (old?.isDirectory()) throw refusal(`${target} is a folder. Move it away first.`);
  if (mode === MODES.link) {
    makeFolder(dirname(target));
    rmSync(temporaryOf(target), { force: true });
    symlinkSync(content, temporaryOf(target));
    renameSync(temporaryOf(target), target);
    return;
  }
  const isExecutable = mode === MODES.executable;
  writeAtomically(target, content, (bits) => {
    if (isExecutable === Boolean(bits & OWNER_EXECUTES)) return bits;
    // As in git, whoever may read the file may run it.
    return isExecutable ? bits | ((bits & 0o444) >> 2) : bits & 0o666;
  });
}
