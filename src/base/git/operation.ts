import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readBytes } from '../files.ts';
import { type Commit, findBlobs, findCommit, listCommits, resolveRef, shortId } from './objects.ts';
import type { Repo } from './repo.ts';
import { gitAnswer } from './run.ts';

/** One side of a conflict, as a person would name it. */
export interface SideLabel {
  name: string;
  role: string;
  commit: Commit | undefined;
}

export interface Origin {
  ours: SideLabel;
  theirs: SideLabel;
}

export type OperationKind = 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'am' | 'squash' | 'stash';

/** A git operation, such as a merge or a rebase, that has stopped before its end. */
export interface Operation extends Origin {
  kind: OperationKind;
  /** A revision for each version that git merged. */
  revisions: { base: string | undefined; ours: string; theirs: string | undefined };
  step?: { at: number; of: number };
}

const STATE_FILES = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

export function readGitFile(repo: Repo, name: string): string | undefined {
  return readBytes(join(repo.gitDir, name))?.toString().trim();
}

/** Returns the files to watch. One of them changes whenever the index, the branch or the operation does. */
export function gitStatePaths(repo: Repo): string[] {
  return ['index', 'HEAD', 'rebase-merge', 'rebase-apply', ...STATE_FILES].map((name) => join(repo.gitDir, name));
}

/** Returns a string that changes when the operation is committed, is aborted or stops at another step. */
export async function positionOf(repo: Repo): Promise<string> {
  const head = await resolveRef(repo, 'HEAD');
  return [head, ...STATE_FILES.map((name) => readGitFile(repo, name))].join();
}

/** Reads from a merge message which branch was merged, and into which. */
export function branchesInMessage(message: string): { from?: string; into?: string } {
  const [subject = ''] = message.split('\n');
  const from = /^Merge (?:remote-tracking branch|branch|tag) '([^']+)'( of )?/.exec(subject);
  const name = from?.[2] ? `${from[1]} on the remote` : from?.[1];
  return {
    from: name ?? /^Merge pull request #\d+ from (\S+)/.exec(subject)?.[1],
    into: / into (\S+)$/.exec(subject)?.[1],
  };
}

async function branchContaining(repo: Repo, id: string, except?: string): Promise<string> {
  for (const relation of ['--points-at', '--contains']) {
    const args = ['for-each-ref', '--format=%(refname:short)', relation, id, 'refs/heads', 'refs/remotes'];
    const names = (await gitAnswer(repo.root, args))?.split('\n') ?? [];
    const name = names.find((candidate) => candidate && candidate !== except && !candidate.endsWith('/HEAD'));
    if (name) return name;
  }
  return shortId(id);
}

async function label(repo: Repo, name: string | Promise<string>, role: string, revision?: string): Promise<SideLabel> {
  const commit = revision ? await findCommit(repo, revision) : undefined;
  return { name: await name, role, commit };
}

async function currentBranch(repo: Repo): Promise<SideLabel> {
  const name = gitAnswer(repo.root, ['symbolic-ref', '--short', '--quiet', 'HEAD']).then((found) => found ?? 'HEAD');
  return label(repo, name, 'your branch', 'HEAD');
}

async function ontoHead(
  repo: Repo,
  kind: OperationKind,
  incoming: Promise<SideLabel>,
  base: string | undefined | Promise<string | undefined>,
  theirsRevision: string | undefined,
): Promise<Operation> {
  const [ours, theirs, baseRevision] = await Promise.all([currentBranch(repo), incoming, base]);
  return { kind, ours, theirs, revisions: { base: baseRevision, ours: 'HEAD', theirs: theirsRevision } };
}

function mergeOperation(repo: Repo, kind: 'merge' | 'squash', id: string): Promise<Operation> {
  const name = branchesInMessage(readGitFile(repo, 'MERGE_MSG') ?? '').from ?? branchContaining(repo, id);
  const base = gitAnswer(repo.root, ['merge-base', 'HEAD', id]);
  return ontoHead(repo, kind, label(repo, name, 'merging in', id), base, id);
}

async function rebaseOperation(repo: Repo, folder: string): Promise<Operation> {
  const state = (name: string): string | undefined => readGitFile(repo, `${folder}/${name}`);
  const branch = state('head-name')?.replace('refs/heads/', '') ?? 'HEAD';
  const step = { at: Number(state('msgnum') ?? state('next')), of: Number(state('end') ?? state('last')) };
  // With --rebase-merges, a rebase can stop at a merge of two branches that were both replayed already.
  const merged = readGitFile(repo, 'MERGE_HEAD');
  if (merged) return { ...(await mergeOperation(repo, 'merge', merged)), kind: 'rebase', step };
  // A rebase that was killed as it stopped has written only the second file.
  const replayed = readGitFile(repo, 'REBASE_HEAD') ?? readGitFile(repo, 'CHERRY_PICK_HEAD');
  const [ours, theirs] = await Promise.all([
    label(repo, branchContaining(repo, state('onto') ?? 'HEAD', branch), 'rebasing onto', 'HEAD'),
    label(repo, branch, 'your commit', replayed),
  ]);
  const revisions = { base: replayed && `${replayed}^`, ours: 'HEAD', theirs: replayed };
  return { kind: 'rebase', ours, theirs, revisions, step };
}

/**
 * Detects a stash pop or a squash. Neither leaves a state file that names it, so this looks for the commit that
 * supplied stage 3.
 */
async function fromIndexStage(repo: Repo, path: string): Promise<Operation | undefined> {
  const stashes = (await listCommits(repo, ['--walk-reflogs', 'refs/stash', '--'])).map(({ id }) => id);
  const squashed = /^commit ([0-9a-f]+)$/m.exec(readGitFile(repo, 'SQUASH_MSG') ?? '')?.[1];
  const candidates = squashed ? [squashed, ...stashes] : stashes;
  const [staged, ...blobs] = await findBlobs(repo, [`:3:${path}`, ...candidates.map((id) => `${id}:${path}`)]);
  const id = staged && candidates[blobs.indexOf(staged)];
  if (!id) return undefined;
  if (id === squashed) return mergeOperation(repo, 'squash', id);
  const stash = label(repo, `stash@{${stashes.indexOf(id)}}`, 'your stash', id);
  return ontoHead(repo, 'stash', stash, `${id}^`, id);
}

export async function currentOperation(repo: Repo, unmerged: Promise<string[]>): Promise<Operation | undefined> {
  const has = (name: string): boolean => existsSync(join(repo.gitDir, name));
  if (has('rebase-apply/applying')) {
    return ontoHead(repo, 'am', label(repo, 'patch', 'being applied'), undefined, undefined);
  }
  const rebaseFolder = ['rebase-merge', 'rebase-apply'].find(has);
  if (rebaseFolder) return rebaseOperation(repo, rebaseFolder);

  const merged = readGitFile(repo, 'MERGE_HEAD')?.split('\n')[0];
  if (merged) return mergeOperation(repo, 'merge', merged);
  const picked = readGitFile(repo, 'CHERRY_PICK_HEAD');
  if (picked) {
    const theirs = label(repo, branchContaining(repo, picked), 'picked commit', picked);
    return ontoHead(repo, 'cherry-pick', theirs, `${picked}^`, picked);
  }
  const reverted = readGitFile(repo, 'REVERT_HEAD');
  if (reverted) {
    const theirs = label(repo, `before ${shortId(reverted)}`, 'the revert', reverted);
    return ontoHead(repo, 'revert', theirs, reverted, `${reverted}^`);
  }
  const [path] = await unmerged;
  return path === undefined ? undefined : fromIndexStage(repo, path);
}

export function describeOperation({ kind, step }: Operation): string {
  if (step?.of) return `${kind} ${step.at} of ${step.of}`;
  return kind === 'stash' ? 'stash pop' : kind;
}

/** Describes a side of a conflict, as in "main (rebasing onto)". */
export function describeSide(side: SideLabel | undefined): string {
  return side ? `${side.name} (${side.role})` : 'origin unknown';
}
