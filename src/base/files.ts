import {
  closeSync,
  existsSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { errorCode, TendError } from './errors.ts';
import { host } from './host.ts';
import { decode } from './text.ts';

export const MAX_FILE_BYTES = 200 * 1024 * 1024;

export function tooLarge(file: string, bytes: number, limit = MAX_FILE_BYTES): TendError {
  const megabytes = (count: number): number => Math.ceil(count / 1024 / 1024);
  const most = limit < 2 ** 20 ? `${limit / 1024} kB` : `${megabytes(limit)} MB`;
  const reason = `too large: ${megabytes(bytes)} MB, over the limit of ${most}. Nothing was read.`;
  return new TendError(reason, { rule: 'too-large', place: { file } });
}

/** Returns the file's bytes, or `undefined` if it does not exist. Error messages refer to the file as `name`. */
export function readBytes(path: string, name = path, limit = MAX_FILE_BYTES): Buffer | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new TendError('not a regular file.', { rule: 'unreadable', place: { file: name } });
    if (stats.size > limit) throw tooLarge(name, stats.size, limit);
    return readFileSync(path);
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw code ? new TendError(`cannot be read (${code}).`, { rule: 'unreadable', place: { file: name } }) : error;
  }
}

export function readText(path: string, name = path, limit = MAX_FILE_BYTES): string | undefined {
  const bytes = readBytes(path, name, limit);
  return bytes && decode(bytes, name);
}

/**
 * Creates a folder and its parents one by one, because Node's recursive form reports a read-only disk as a missing
 * folder.
 */
export function makeFolder(path: string): void {
  if (existsSync(path)) return;
  makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

/**
 * Returns the path of a file's temporary copy. Writers hold a lock, so one fixed name is enough, and each write removes
 * what a killed process left there.
 */
export const temporaryOf = (path: string): string => `${path}.tend-tmp`;

/**
 * Replaces the file in one step, so that a killed process leaves either the old content or the new. The package
 * write-file-atomic is not used because it ignores a short write, and so installs a truncated file on a full disk.
 */
export function writeAtomically(path: string, text: string | Buffer, modeFrom?: (usual: number) => number): void {
  makeFolder(dirname(path));
  // With `modeFrom`, a link at the path is replaced, and what it points to says nothing about the new file.
  const old = (modeFrom ? lstatSync : statSync)(path, { throwIfNoEntry: false });
  const kept = old?.isSymbolicLink() ? undefined : old?.mode;
  const temporary = temporaryOf(path);
  rmSync(temporary, { force: true });
  const descriptor = openSync(temporary, 'wx');
  try {
    const mode = modeFrom ? modeFrom(kept ?? fstatSync(descriptor).mode) : kept;
    if (mode !== undefined) fchmodSync(descriptor, mode);
    writeFileSync(descriptor, text);
    fsyncSync(descriptor);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

export function followLinks(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return join(followLinks(dirname(path)), relative(dirname(path), path));
}

/** Returns the path itself, or else the nearest folder above it that exists. */
export function nearestFolder(path: string): string {
  return statOf(path)?.isDirectory() ? path : nearestFolder(dirname(path));
}

/** Returns the real path of a file in the work tree. Throws if `..` or a symbolic link leads out of the work tree. */
export function pathInside(root: string, file: string): string {
  const path = followLinks(join(root, file));
  const steps = relative(root, path).split(sep);
  if (isAbsolute(file) || steps[0] === '..' || steps.some((step) => step.toLowerCase() === '.git')) {
    const reason = 'leads outside the work tree. Use a path, or a link, that stays inside it.';
    throw new TendError(reason, { rule: 'outside-repository', place: { file } });
  }
  return path;
}

/**
 * Returns the file's metadata, or `undefined` if the file does not exist or cannot be reached, as in a loop of links.
 */
export function statOf(path: string, followsLinks = true): Stats | undefined {
  try {
    return (followsLinks ? statSync : lstatSync)(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const stampFrom = (stats: Stats | undefined): string =>
  stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : 'none';

/** Returns a string that changes whenever one of the files does. */
export function stampOf(paths: string[]): string {
  return paths.map((path) => stampFrom(statOf(path))).join();
}

/** Returns whether a path is this folder or lies below it. It compares the names, and follows no link. */
export const isInFolder = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** Returns the names in a folder. The list is empty if the folder cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

export function isOnPath(program: string): boolean {
  return (host().env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** Returns the first part of the path that is a symbolic link, even a broken one. */
export function linkOnPath(root: string, file: string): string | undefined {
  const steps = file.split('/');
  return steps
    .map((_, at) => steps.slice(0, at + 1).join('/'))
    .find((path) => statOf(join(root, path), false)?.isSymbolicLink());
}

export function requireNoLink(root: string, file: string): void {
  const link = linkOnPath(root, file);
  if (link)
    throw new TendError('is a symbolic link, and tend does not write through links.', {
      place: { file: link },
      exitCode: 1,
    });
}

/** Expands a leading `~/`. Paths that are typed into a form or written in settings have not been through a shell. */
export const withHome = (path: string): string => path.replace(/^~(?=\/)/, homedir());
