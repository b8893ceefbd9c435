import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { askPorcelain } from './porcelain.ts';
import type { Repo } from './repo.ts';
import { askGit, git, gitFailure } from './run.ts';

/**
 * One entry of git's index. Stage 0 means no conflict. Stages 1, 2 and 3 are the base, ours and theirs of a conflict.
 */
export interface IndexEntry {
  mode: string;
  id: string;
  stage: number;
  path: string;
}

/** With more paths than this, git is asked about all, so that the command line stays short. */
export const MAX_PATH_ARGUMENTS = 100;

/** Reads one row of `git ls-files --stage`. */
export function parseIndexEntry(row: string): IndexEntry {
  const [mode = '', id = '', stage] = row.split(/[ \t]/, 3);
  return { mode, id, stage: Number(stage), path: row.slice(row.indexOf('\t') + 1) };
}

async function listIndex(repo: Repo, args: string[]): Promise<IndexEntry[]> {
  return (await git(repo.root, ['ls-files', '-z', ...args])).split('\0').filter(Boolean).map(parseIndexEntry);
}

export function indexEntries(repo: Repo, path: string): Promise<IndexEntry[]> {
  return listIndex(repo, ['--stage', '--', path]);
}

/** Returns the index entries of each path. It runs git once, however many paths there are. */
export async function indexEntriesOf(repo: Repo, paths: string[]): Promise<Map<string, IndexEntry[]>> {
  const found = new Map(paths.map((path): [string, IndexEntry[]] => [path, []]));
  const rows = await listIndex(repo, ['--stage', '--', ...(paths.length > MAX_PATH_ARGUMENTS ? [] : paths)]);
  for (const row of rows) found.get(row.path)?.push(row);
  return found;
}

export const unmergedEntries = (repo: Repo): Promise<IndexEntry[]> => listIndex(repo, ['--unmerged']);

/** Returns the conflict stages that git remembers for paths that have since been staged. */
export const resolvedEntries = (repo: Repo): Promise<IndexEntry[]> => listIndex(repo, ['--resolve-undo']);

export const pathsOf = (entries: IndexEntry[]): string[] => [...new Set(entries.map(({ path }) => path))];

export async function hasStagedChanges(repo: Repo): Promise<boolean> {
  return (await askGit(repo.root, ['diff-index', '--cached', '--quiet', 'HEAD', '--'])).status !== 0;
}

/** Returns the paths that `git diff` lists with these arguments. Without `--cached` it runs the repository's filters. */
export async function changedPaths(repo: Repo, ...args: string[]): Promise<string[]> {
  return (await git(repo.root, ['diff', '--name-only', '--no-renames', '-z', ...args, '--']))
    .split('\0')
    .filter(Boolean);
}

export function isUnmerged(entries: IndexEntry[]): boolean {
  return entries.some(({ stage }) => stage > 0);
}

export async function stagePaths(repo: Repo, paths: string[]): Promise<void> {
  if (paths.length > 0)
    await git(repo.root, ['update-index', '--add', '--remove', '-z', '--stdin'], `${paths.join('\0')}\0`);
}

/** Restores exactly these index entries for the path, conflict stages included. */
export async function restoreIndex(repo: Repo, path: string, entries: IndexEntry[]): Promise<void> {
  await (entries[0]
    ? git(repo.root, ['update-index', '-z', '--index-info'], rowsReplacing(entries[0], entries))
    : git(repo.root, ['update-index', '--force-remove', '--', path]));
}

function rowsReplacing(sample: IndexEntry, entries: IndexEntry[]): string {
  // Mode 0 clears every stage of the path first.
  const clear = { ...sample, mode: '0', id: '0'.repeat(sample.id.length), stage: 0 };
  return [clear, ...entries].map(({ mode, id, stage, path }) => `${mode} ${id} ${stage}\t${path}\0`).join('');
}

/**
 * Lists the tracked files that are not deleted, the files of submodules, and the untracked files that are not ignored.
 */
export async function listFiles(repo: Repo): Promise<string[]> {
  const list = async (...args: string[]): Promise<string[]> =>
    (await git(repo.root, ['ls-files', '-z', '-t', ...args])).split('\0').filter(Boolean);
  const [own, nested] = await Promise.all([
    list('--cached', '--deleted', '--others', '--exclude-standard'),
    existsSync(join(repo.root, '.gitmodules')) ? list('--recurse-submodules') : [],
  ]);
  const files = new Set([...own, ...nested].map((row) => row.slice(2)));
  for (const row of own) if (row.startsWith('R')) files.delete(row.slice(2));
  return [...files];
}

/** Returns the files that differ from HEAD, staged or not, and the untracked ones. It runs the repository's filters. */
export async function listUncommitted(repo: Repo): Promise<string[]> {
  // `--branch` adds a heading, so that the command prints something even if the work tree is clean.
  const args = [
    'status',
    '--porcelain',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--untracked-files=all',
  ];
  const result = await askPorcelain(repo.root, args);
  if (result.status !== 0) throw gitFailure('status', result);
  const [_heading, ...rows] = result.stdout.toString().split('\0');
  return rows.flatMap((row) => row.slice(3) || []);
}
