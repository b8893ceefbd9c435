import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { MAX_PATH_ARGUMENTS, parseIndexEntry, pathsOf } from '../../base/git/index-file.ts';
import type { Operation } from '../../base/git/operation.ts';
import type { Repo } from '../../base/git/repo.ts';
import { askGit, git, gitAnswer, gitFailure } from '../../base/git/run.ts';
import { host, withHost } from '../../base/host.ts';
import type { Conflict } from './conflict.ts';
import { describeConflicts, readContents } from './describe.ts';

// Merges two commits with `git merge-tree`, which touches no ref, index or work tree.

const OLDEST_GIT = [2, 38] as const;
const TEXT_DRIVER = 'git merge-file --marker-size=%L %A %O %B';

export async function requireMergeTree(repo: Repo): Promise<void> {
  const [version = '', major, minor] = /(\d+)\.(\d+)\S*/.exec(await git(repo.root, ['version'])) ?? [];
  if ((Number(major) - OLDEST_GIT[0] || Number(minor) - OLDEST_GIT[1]) >= 0) return;
  throw new TendError(
    `a forecast needs git ${OLDEST_GIT.join('.')} or later, and this is git ${version}. Upgrade git.`,
  );
}

/** Runs `work` so that the objects which git makes go to a temporary folder, and nothing is left in the repository. */
async function withScratchObjects<T>(repo: Repo, work: () => Promise<T>): Promise<T> {
  const objects = resolve(repo.root, (await git(repo.root, ['rev-parse', '--git-path', 'objects'])).replace(/\n$/, ''));
  const folder = mkdtempSync(join(tmpdir(), 'tend-'));
  const env = {
    ...host().env,
    GIT_OBJECT_DIRECTORY: folder,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${objects.replace(/["\\]/g, '\\$&')}"`,
    TEND_TEXT_DRIVER: TEXT_DRIVER,
  };
  try {
    return await withHost(Object.create(host(), { env: { value: env } }), work);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Returns settings that replace every merge driver and turn filters off, since looking must run no program of the repository's. */
async function withoutDrivers(repo: Repo): Promise<string[]> {
  const keys = await gitAnswer(repo.root, ['config', '--name-only', '--get-regexp', String.raw`^merge\..*\.driver$`]);
  const drivers = keys?.split('\n').map((key) => `--config-env=${key}=TEND_TEXT_DRIVER`) ?? [];
  return ['-c', 'merge.renormalize=false', ...drivers];
}

async function mergedTexts(repo: Repo, tree: string, paths: string[]): Promise<Map<string, string | undefined>> {
  const named = paths.length > MAX_PATH_ARGUMENTS ? [] : paths;
  const rows = (await git(repo.root, ['ls-tree', '-r', '-z', tree, '--', ...named])).matchAll(
    /100\d+ blob (\w+)\t([^\0]*)\0/g,
  );
  const wanted = new Set(paths);
  const files = [...rows].flatMap(([, id = '', path = '']) => (wanted.has(path) ? { id, path } : []));
  const contents = await readContents(
    repo,
    files.map(({ id }) => id),
  );
  return new Map(files.map(({ id, path }) => [path, contents.get(id)?.text]));
}

/** Returns the conflicts that merging `theirs` into `ours` would leave, apart from the path `except`. */
export function trialMerge(
  repo: Repo,
  revisions: Operation['revisions'],
  except: string | undefined,
): Promise<Conflict[]> {
  return withScratchObjects(repo, async () => {
    const merge = ['merge-tree', '--write-tree', '-z', '--no-messages', revisions.ours, revisions.theirs ?? ''];
    const result = await askGit(repo.root, [...(await withoutDrivers(repo)), ...merge]);
    const [tree, ...rows] = result.stdout.toString().split('\0').filter(Boolean);
    if (result.status > 1 || !tree) throw gitFailure('merge-tree', result);
    const entries = rows.map(parseIndexEntry).filter(({ path }) => path !== except);
    if (entries.length === 0) return [];
    const texts = await mergedTexts(repo, tree, pathsOf(entries));
    return describeConflicts(repo, entries, { revisions, mergedAt: (path) => ({ text: texts.get(path), stamp: '' }) });
  });
}
