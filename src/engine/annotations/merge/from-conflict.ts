import { attempt, TendError } from '../../../base/errors.ts';
import { firstConflictLine } from '../../../base/git/conflict-markers.ts';
import type { Origin } from '../../../base/git/operation.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { FileHistory, type PastMerge } from '../history/past-merges.ts';
import { textsAt } from '../history/versions.ts';
import { emptyStore, type Store } from '../store/store.ts';
import { parseBase, parseConflicted, parseVersions } from './inputs.ts';
import { mapTrio, type Trio } from './three-way.ts';

export type BaseSource = 'git-index' | 'git-history' | 'conflict-markers-diff3' | 'none';

export interface MergeInputs {
  versions: Trio<Store>;
  baseSource: BaseSource;
  /** If the conflict markers were committed, this describes the merge that produced them. */
  origin?: Origin;
}

/** Holds the versions that git merged, read from the index or from commits. */
export interface GitVersions {
  texts: Trio<string | undefined>;
  inIndex: boolean;
  /** This is the file with the markers that git wrote, if git has kept it. */
  asGitLeftIt: string | undefined;
}

export function inputsFromStages(texts: Trio<string | undefined>, path: string): MergeInputs {
  const { hasBase, versions } = parseVersions(texts, path);
  return { versions, baseSource: hasBase ? 'git-index' : 'none' };
}

/** Returns whether the text has every line that the merge should keep, and no line that a person added. */
export function holdsOnlyTheStages(text: string, stages: Trio<string | undefined>): boolean {
  const linesOf = (source = ''): Set<string> => new Set(source.split('\n').map((line) => line.replace(/,$/, '')));
  const lines = linesOf(text);
  const { base, ours, theirs } = mapTrio(stages, (stage) => linesOf(stage));
  const isKept = (line: string): boolean => !base.has(line) || (ours.has(line) && theirs.has(line));
  const isKnown = (line: string): boolean =>
    [base, ours, theirs].some((stage) => stage.has(line)) || /^[<|=>]{7}/.test(line);
  return [...lines].every(isKnown) && [...ours, ...theirs].filter(isKept).every((line) => lines.has(line));
}

const hasConflict = (text: string | undefined): boolean => firstConflictLine(text ?? '') !== undefined;

async function mergeOfCommittedConflict(repo: Repo, path: string): Promise<PastMerge | undefined> {
  const history = new FileHistory(repo, path);
  const found = await history.introducing(['HEAD'], new Set(['conflict']), (text) =>
    hasConflict(text) ? ['conflict'] : [],
  );
  const commit = found.get('conflict');
  return commit && (await history.mergesBehind(commit))[0];
}

/**
 * Returns the versions to merge for a file with conflict markers. If a person has edited the file, the sides come from
 * the file and not from git.
 */
export async function inputsFromMarkers(
  repo: Repo,
  path: string,
  text: string,
  fromGit: GitVersions | undefined,
): Promise<MergeInputs> {
  if (text === fromGit?.asGitLeftIt) {
    const inputs = attempt(() => inputsFromStages(fromGit.texts, path));
    if (!(inputs instanceof TendError)) return inputs;
  }
  const { ours, theirs, base: diff3Base } = parseConflicted(text, path);
  const [committed] = fromGit?.inIndex ? [] : await textsAt(repo, path, ['HEAD']);
  const past = hasConflict(committed) ? await mergeOfCommittedConflict(repo, path) : undefined;
  const [baseText] = hasConflict(committed) ? await textsAt(repo, path, [past?.revisions.base]) : [fromGit?.texts.base];
  const gitBase = parseBase(baseText, path, [ours, theirs]);
  const versions = { base: gitBase ?? diff3Base ?? emptyStore(), ours, theirs };
  if (gitBase) return { versions, baseSource: fromGit?.inIndex ? 'git-index' : 'git-history', origin: past?.origin };
  return { versions, baseSource: diff3Base ? 'conflict-markers-diff3' : 'none' };
}
