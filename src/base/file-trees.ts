import { readlinkSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { namesIn, stampFrom, statOf } from './files.ts';
import { sha256 } from './hash.ts';

const NOT_READ = /^\.(git|obsidian)$/;

export interface TreeEntry {
  path: string;
  /** For a link, these are its target's. They are undefined if it leads nowhere. */
  stats: Stats | undefined;
  /** This is where the path leads, if it is a symbolic link. */
  link: string | undefined;
}

/** Visits whatever is at or under these paths. A linked folder is entered only if it is one of the paths. */
export function walkTrees(paths: string[], visit: (entry: TreeEntry, isEntered: boolean) => void): void {
  const walk = (path: string, isInside: boolean): void => {
    const own = statOf(path, false);
    if (!own) return;
    const link = own.isSymbolicLink() ? readlinkSync(path) : undefined;
    const stats = link === undefined ? own : statOf(path);
    const isEntered = Boolean(stats?.isDirectory()) && !(isInside && link);
    visit({ path, stats, link }, isEntered);
    if (isEntered) for (const name of namesIn(path)) if (!NOT_READ.test(name)) walk(path + sep + name, true);
  };
  for (const path of paths) walk(path, false);
}

/** A folder's own time is left out, since it changes with every temporary file. */
export const stampOfEntry = ({ path, stats, link = '' }: TreeEntry): string =>
  `${path}\0${link}\0${stats?.isDirectory() ? 'folder' : stampFrom(stats)}\0`;

/** Returns a string that changes whenever a file at or under these paths does. It is empty if none of them exists. */
export function stampOfTrees(paths: string[]): string {
  const stamps: string[] = [];
  walkTrees(paths, (entry) => stamps.push(stampOfEntry(entry)));
  return stamps.length > 0 ? sha256(stamps.join('')) : '';
}
