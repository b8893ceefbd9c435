import { type Dirent, readdirSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { errorCode, TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';

const MAX_FILES = 200_000;
const MAX_LINKED_ENTRIES = 10_000;

export interface FileProblem {
  path: string;
  rule: 'symlink-loop' | 'broken-symlink' | 'symlink' | 'unreadable';
  message: string;
}

export interface Listing {
  files: string[];
  /** These files are reached through a symbolic link. Pages may link to them, but they are never read or written. */
  linked: string[];
  problems: FileProblem[];
}

const contains = (folder: string, path: string): boolean => `${path}${sep}`.startsWith(join(folder, sep));

/**
 * Lists the files that Obsidian sees under `start`, which is all but the hidden ones. Paths are relative to the vault's
 * real path.
 */
export function listFiles(vault: string, start = ''): Listing {
  const listing: Listing = { files: [], linked: [], problems: [] };
  const report = (path: string, rule: FileProblem['rule'], message: string): void =>
    void listing.problems.push({ path, rule, message });
  const entered = new Set<string>();
  let linkedEntries = 0;

  const follow = (path: string): void => {
    let real: string;
    try {
      real = realpathSync.native(join(vault, path));
    } catch (error) {
      if (errorCode(error) === 'ELOOP')
        report(path, 'symlink-loop', 'this symbolic link leads back to itself. Remove it.');
      else report(path, 'broken-symlink', 'this symbolic link leads nowhere. Remove it, or restore its target.');
      return;
    }
    const isFolder = statOf(real)?.isDirectory();
    if (isFolder && (contains(vault, real) || contains(real, vault) || entered.has(real))) {
      report(path, 'symlink-loop', 'this symbolic link leads to a folder that is read already, so it is left out.');
      return;
    }
    report(path, 'symlink', 'links may point here, but tend neither reads nor writes through a symbolic link.');
    entered.add(real);
    if (isFolder) walk(path, true);
    else listing.linked.push(path);
  };

  const entriesOf = (folder: string): Dirent[] => {
    try {
      return readdirSync(join(vault, folder), { withFileTypes: true });
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') report(folder, 'unreadable', `cannot be read (${errorCode(error)}).`);
      return [];
    }
  };

  const walk = (folder: string, isLinked: boolean): void => {
    for (const entry of entriesOf(folder)) {
      if (entry.name.startsWith('.') || (isLinked && linkedEntries++ > MAX_LINKED_ENTRIES)) continue;
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isSymbolicLink()) follow(path);
      else if (entry.isDirectory()) walk(path, isLinked);
      else if (entry.isFile()) (isLinked ? listing.linked : listing.files).push(path);
      if (listing.files.length > MAX_FILES)
        throw new TendError('holds over 200,000 files, which is the limit for a vault.', {
          rule: 'too-large',
          place: { file: vault },
        });
    }
  };

  if (start && statOf(join(vault, start), false)?.isSymbolicLink()) follow(start);
  else walk(start, false);
  listing.files.sort();
  return listing;
}
