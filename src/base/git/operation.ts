import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { branchesInMessage, branchOf, rebaseTarget } from './branch-names.ts';
import { type Heads, mergeHeadsOf, readGitFile } from './heads.ts';
import { hasStagedChanges } from './index-file.ts';
import { type Commit, findBlobs, findCommit, listCommits, shortId } from './objects.ts';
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

/** This is an origin, with the rest of its operation if that is known. */
export type KnownOrigin = Origin & Partial<Operation>;

export type OperationKind = 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'am' | 'squash' | 'stash';

/** A git operation, such as a merge or a rebase, that has stopped before its end. */
export interface Operation extends Origin {
  kind: OperationKind;
  /** A revision for each version that git merged. */
  revisions: { base: string | undefined; ours: string; theirs: string | undefined };
  step?: { at: number; of: number };
  /** `git am` has stopped with nothing of its patch in the index. */
  isUnapplied?: boolean;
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
  const name = branchesInMessage(readGitFile(repo, 'MERGE_MSG') ?? '').from ?? branchOf(repo, id);
  const base = gitAnswer(repo.root, ['merge-base', 'HEAD', id]);
  return ontoHead(repo, kind, label(repo, name, 'merging in', id), base, id);
}

/** Git merges the heads one by one, and stops only at the last. By then our side holds all the others. */
async function octopusOperation(repo: Repo, heads: string[]): Promise<Operation> {
  const id = heads.at(-1) ?? '';
  const [subject = ''] = readGitFile(repo, 'MERGE_MSG')?.split('\n') ?? [];
  const theirs = label(repo, branchOf(repo, id, subject), 'merging in', id);
  const operation = await ontoHead(repo, 'merge', theirs, gitAnswer(repo.root, ['merge-base', 'HEAD', id]), id);
  const name = `${operation.ours.name} and ${heads.length - 1} more`;
  return { ...operation, ours: { name, role: 'merged so far', commit: undefined } };
}

async function rebaseOperation(repo: Repo, folder: string, heads: Heads): Promise<Operation> {
  const state = (name: string): string | undefined => readGitFile(repo, `${folder}/${name}`);
  const branch = state('head-name')?.replace('refs/heads/', '') ?? 'HEAD';
  const step = { at: Number(state('msgnum') ?? state('next')), of: Number(state('end') ?? state('last')) };
  // With --rebase-merges, a rebase can stop at a merge of two branches that were both replayed already.
  const [merged] = heads.merged;
  if (merged) return { ...(await mergeOperation(repo, 'merge', merged)), kind: 'rebase', step };
  // A rebase that was killed as it stopped has written only the second ref.
  const replayed = heads.replayed ?? heads.picked;
  const onto = state('onto') ?? 'HEAD';
  const hasReplayed = state('onto') !== undefined && onto !== heads.head;
  const [ours, theirs] = await Promise.all([
    label(repo, rebaseTarget(repo, onto, branch), hasReplayed ? 'plus your commits' : 'rebasing onto', 'HEAD'),
    label(repo, branch, 'your commit', replayed),
  ]);
  const revisions = { base: replayed && `${replayed}^`, ours: 'HEAD', theirs: replayed };
  return { kind: 'rebase', ours, theirs, revisions, step };
}

async function amOperation(repo: Repo, unmerged: Promise<string[]>): Promise<Operation> {
  const operation = await ontoHead(repo, 'am', label(repo, 'patch', 'being applied'), undefined, undefined);
  return { ...operation, isUnapplied: (await unmerged).length === 0 && !(await hasStagedChanges(repo)) };
}

/**
 * Detects a stash pop or a squash. Neither leaves a state file that names it, so this looks for the commit that
 * supplied stage 3.
 */
async function fromIndexStage(repo: Repo, path: string): Promise<Operation | undefined> {
  const stashes = (await listCommits(repo, ['--walk-reflogs', 'refs/stash', '--'])).map(({ id }) => id);
  const squashed = /^commit ([0-9a-f]+)$/m.exec(readGitFile(repo, 'SQUASH_MSG') ?? '')?.[1];
  const candidates = squashed ? [squashed, ...stashes] : stashes;
  const names = candidates.flatMap((id) => [`${id}:${path}`, `${id}^:${path}`]);
  const [staged, base, ...blobs] = await findBlobs(repo, [`:3:${path}`, `:1:${path}`, ...names]);
  // If the file was deleted, many commits lack it. A stash must also have been made on top of the base.
  const id = candidates.find(
    (each, at) => blobs[2 * at] === staged && (staged || each === squashed || (base && blobs[2 * at + 1] === base)),
  );
  if (!id) return undefined;
  if (id === squashed) return mergeOperation(repo, 'squash', id);
  const stash = label(repo, `stash@{${stashes.indexOf(id)}}`, 'your stash', id);
  return ontoHead(repo, 'stash', stash, `${id}^`, id);
}

export async function currentOperation(
  repo: Repo,
  heads: Promise<Heads>,
  unmerged: Promise<string[]>,
): Promise<Operation | undefined> {
  const has = (name: string): boolean => existsSync(join(repo.gitDir, name));
  if (has('rebase-apply/applying')) return amOperation(repo, unmerged);
  const rebaseFolder = ['rebase-merge', 'rebase-apply'].find(has);
  if (rebaseFolder) return rebaseOperation(repo, rebaseFolder, await heads);

  const merged = mergeHeadsOf(repo);
  if (merged.length > 1) return octopusOperation(repo, merged);
  if (merged[0]) return mergeOperation(repo, 'merge', merged[0]);
  const { picked, reverted } = await heads;
  if (picked) {
    const theirs = label(repo, branchOf(repo, picked), 'picked commit', picked);
    return ontoHead(repo, 'cherry-pick', theirs, `${picked}^`, picked);
  }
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
