import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder, statOf } from '../files.ts';
import { currentDate } from '../host.ts';
import { dayOf } from '../text.ts';
import { type Continuation, continuationOf } from './continue.ts';
import { headsAt } from './heads.ts';
import { changedPaths, stagePaths } from './index-file.ts';
import { describeOperation, type Operation } from './operation.ts';
import type { Repo } from './repo.ts';
import type { GitState } from './state.ts';

/** Returns the git command that gives the whole operation up. */
export function abortOf({ kind }: Operation): Continuation {
  const args = kind === 'stash' || kind === 'squash' ? ['reset', '--merge'] : [kind, '--abort'];
  return { label: `abort the ${kind === 'stash' ? 'stash pop' : kind}`, args, interactive: false };
}

/** Returns the git command that drops the commit at which git has stopped, and goes on with the next. */
export function skipOf(repo: Repo, operation: Operation): Continuation | undefined {
  const { kind } = operation;
  if (!['rebase', 'cherry-pick', 'revert', 'am'].includes(kind)) return undefined;
  const interactive = continuationOf(repo, operation)?.interactive ?? false;
  return { label: `skip this ${kind === 'am' ? 'patch' : 'commit'}`, args: [kind, '--skip'], interactive };
}

export const discardedFolder = ({ stateDir }: Repo): string => join(stateDir, 'discarded');

/** Git refuses to reset a file that it merged cleanly and that was edited afterwards, unless that edit is staged too. */
export async function stageLaterEdits(repo: Repo): Promise<void> {
  const merged = new Set(await changedPaths(repo, '--cached', '--diff-filter=u'));
  await stagePaths(
    repo,
    (await changedPaths(repo, '--ignore-submodules')).filter((path) => merged.has(path)),
  );
}

/** Copies every tracked file that differs from HEAD, since an abort or a skip may reset any of them. Returns the new folder. */
export async function saveBeforeDiscarding(repo: Repo, { operation, position, unmerged }: GitState): Promise<string> {
  const changed = await changedPaths(repo, 'HEAD');
  const parent = discardedFolder(repo);
  makeFolder(parent);
  const folder = mkdtempSync(join(parent, `${dayOf(currentDate())}-`));
  for (const path of new Set([...changed, ...unmerged])) {
    if (statOf(join(repo.root, path), false)?.isDirectory() !== false) continue;
    const copy = join(folder, 'files', path);
    makeFolder(dirname(copy));
    cpSync(join(repo.root, path), copy, { verbatimSymlinks: true });
  }
  const about = [
    `The folder "files" holds the changed files of a ${operation ? describeOperation(operation) : 'conflict'}, with their answers and open hunks.`,
    `HEAD was ${headsAt(position).head}. That commit has the answers of earlier stops.`,
  ];
  writeFileSync(join(folder, 'README.txt'), `${about.join('\n')}\n`);
  return folder;
}
