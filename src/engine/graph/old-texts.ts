import { MAX_PATH_ARGUMENTS } from '../../base/git/index-file.ts';
import { blobSizes, findBlobs, readBlobs } from '../../base/git/objects.ts';
import type { Repo } from '../../base/git/repo.ts';
import { askGit } from '../../base/git/run.ts';
import { groupBy } from '../../base/groups.ts';
import { plainText } from '../../base/text.ts';
import { hashesOf } from './hash.ts';

// An annotation records a hash of its code, and not a commit. So the code is found by hashing the versions that git has.

const MAX_VERSIONS = 300;
const MAX_COMMITS = 5000;
const MAX_BLOB_BYTES = 20 * 1024 * 1024;
/** This many blobs are in memory at once. */
const BATCH = 200;
/** Following renames takes one search for each file, so it is done for only this many. */
const MAX_FOLLOWED = 30;
const RAW_ROW = /:\d+ \d+ (\w+) (\w+) (?:[RC]\d*\0[^\0]*|\w)\0([^\0]*)\0/g;

export interface FileVersion {
  file: string;
  hash: string;
}

/** Returns the blobs that each file has had in these commits, newest first, and whether git could read them all. */
async function versionsInLog(
  repo: Repo,
  files: string[],
  args: string[],
): Promise<{ blobs: Map<string, string[]>; isComplete: boolean }> {
  const count = `--max-count=${Math.min(MAX_COMMITS, MAX_VERSIONS * files.length)}`;
  const paths = files.length > MAX_PATH_ARGUMENTS ? [] : files;
  const { status, stdout } = await askGit(repo.root, [
    'log',
    '--raw',
    '-z',
    '--no-abbrev',
    '--format=',
    count,
    ...args,
    '--',
    ...paths,
  ]);
  const rows = [...stdout.toString().matchAll(RAW_ROW)];
  const byFile = groupBy(rows, ([, , , path = '']) => (files.length === 1 ? files[0] : path));
  const idsOf = (file: string): string[] =>
    (byFile.get(file) ?? []).flatMap(([, before = '', after = '']) => [after, before]);
  const blobs = new Map(
    files.map((file) => [file, [...new Set(idsOf(file))].filter((id) => !/^0+$/.test(id)).slice(0, MAX_VERSIONS)]),
  );
  return { blobs, isComplete: status === 0 };
}

/**
 * Finds each version in the index or in a commit, and passes its text to `onFound`. It runs git a few times for all of
 * them, and returns false if one of those runs failed.
 */
export async function findOldTexts(
  repo: Repo,
  wanted: FileVersion[],
  onFound: (version: FileVersion, text: string) => unknown,
): Promise<boolean> {
  const missing = groupBy(wanted, ({ file }) => file);
  const seen = new Set<string>();

  const check = async (batch: { file: string; id: string }[]): Promise<void> => {
    const sizes = await blobSizes(
      repo,
      batch.map(({ id }) => id),
    );
    const blobs = await readBlobs(
      repo,
      [...sizes].flatMap(([id, size]) => (size <= MAX_BLOB_BYTES ? id : [])),
    );
    for (const { file, id } of batch) {
      const versions = missing.get(file);
      const text = versions && blobs.get(id)?.toString();
      if (!versions || text === undefined) continue;
      const hashes = hashesOf(text);
      for (const version of versions) if (hashes.includes(version.hash)) await onFound(version, plainText(text));
      const rest = versions.filter(({ hash }) => !hashes.includes(hash));
      if (rest.length > 0) missing.set(file, rest);
      else missing.delete(file);
    }
  };
  /** Looks at the latest few versions of every file before it looks at older ones. */
  const search = async (candidates: Map<string, string[]>): Promise<void> => {
    for (let start = 0, end = 3; start < MAX_VERSIONS; start = end, end *= 3) {
      const round = [...candidates].flatMap(([file, ids]) =>
        missing.has(file) ? ids.slice(start, end).map((id) => ({ file, id })) : [],
      );
      const unseen = round.filter(({ file, id }) => !seen.has(file + id));
      for (const { file, id } of unseen) seen.add(file + id);
      for (let at = 0; at < unseen.length; at += BATCH) await check(unseen.slice(at, at + BATCH));
    }
  };

  const files = [...missing.keys()].filter((file) => !file.includes('\n'));
  const latest =
    files.length > 0
      ? await findBlobs(
          repo,
          files.flatMap((file) => [`:0:${file}`, `HEAD:${file}`]),
        )
      : [];
  await search(
    new Map(
      files.map((file, at) => [file, [...new Set(latest.slice(2 * at, 2 * at + 2))].filter((id) => id !== undefined)]),
    ),
  );
  let hasGitAnswered = true;
  const searchLog = async (some: string[], args: string[]): Promise<void> => {
    const { blobs, isComplete } = await versionsInLog(repo, some, args);
    hasGitAnswered &&= isComplete;
    await search(blobs);
  };
  for (const args of [['--no-follow'], ['--no-follow', '--all', '--reflog', '--full-history', '-m']])
    if (missing.size > 0) await searchLog([...missing.keys()], ['--no-renames', ...args]);
  for (const file of [...missing.keys()].slice(0, MAX_FOLLOWED)) await searchLog([file], ['--follow']);
  return hasGitAnswered;
}

export async function textWithHash(repo: Repo, file: string, hash: string): Promise<string | undefined> {
  const found: string[] = [];
  await findOldTexts(repo, [{ file, hash }], (_version, text) => found.push(text));
  return found[0];
}
