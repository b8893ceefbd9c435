import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { namesIn, readBytes, readText, writeAtomically } from '../../base/files.ts';
import type { IndexEntry } from '../../base/git/index-file.ts';
import type { Repo } from '../../base/git/repo.ts';
import { sha256 } from '../../base/hash.ts';
import { own, parseOrUndefined } from '../../base/json.ts';
import { type Conflict, entriesOf } from './conflict.ts';

// Keeps each conflict as it was before its first answer, until git moves on. The answers are found by comparing that with the
// file, so they stay right after an undo or an edit by hand.

const FORMAT_VERSION = 1;

export interface Original {
  path: string;
  entries: IndexEntry[];
  text?: string;
  hunkCount: number;
}

const rootOf = ({ stateDir }: Repo): string => join(stateDir, 'conflicts');
const folderOf = (repo: Repo, position: string): string => join(rootOf(repo), sha256(position).slice(0, 16));
const fileOf = (repo: Repo, position: string, path: string): string =>
  join(folderOf(repo, position), `${sha256(path)}.json`);

function readOriginal(file: string): Original | undefined {
  const stored = parseOrUndefined(readText(file, file, Infinity));
  const isReadable = own(stored, 'version') === FORMAT_VERSION && Array.isArray(own(stored, 'entries'));
  return isReadable ? (stored as unknown as Original) : undefined;
}

/** Returns whether this path had markers at this stop, before the person began to answer them. */
export const hadMarkers = (repo: Repo, position: string, path: string): boolean =>
  readOriginal(fileOf(repo, position, path))?.text !== undefined;

export function readOriginals(repo: Repo, position: string): Original[] {
  const folder = folderOf(repo, position);
  return namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readOriginal(join(folder, name)) ?? []);
}

/** Removes the originals of every stop but this one. */
export function forgetOriginals(repo: Repo, keptPosition?: string): void {
  const kept = keptPosition && basename(folderOf(repo, keptPosition));
  for (const name of namesIn(rootOf(repo))) if (name !== kept) rmSync(join(rootOf(repo), name), { recursive: true });
}

/** Call this before a conflict is changed. It stores nothing unless the conflict is new, or has more hunks than before. */
export function keepOriginal(repo: Repo, position: string, conflict: Conflict): void {
  const { path, text, state, hunks } = conflict;
  const file = fileOf(repo, position, path);
  const entries = entriesOf(conflict);
  const stored = readOriginal(file);
  if (stored && isDeepStrictEqual(stored.entries, entries) && stored.hunkCount >= hunks.length) return;
  forgetOriginals(repo, position);
  const original: Original = { path, entries, text: state === 'whole' ? undefined : text, hunkCount: hunks.length };
  writeAtomically(file, JSON.stringify({ version: FORMAT_VERSION, ...original }));
}

const removedFileOf = (repo: Repo, position: string, path: string): string => `${fileOf(repo, position, path)}.removed`;

/** Keeps a file that an answer removes, with its mode, so that another answer can bring back the edits in it. */
export function keepRemoved(repo: Repo, position: string, path: string, text: string): void {
  writeAtomically(removedFileOf(repo, position, path), Buffer.from(text, 'latin1'));
}

export function readRemoved(repo: Repo, position: string, path: string): string | undefined {
  return readBytes(removedFileOf(repo, position, path))?.toString('latin1');
}
