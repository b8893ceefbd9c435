import { attempt, TendError } from '../../../base/errors.ts';
import { firstConflictLine } from '../../../base/git/conflict-markers.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { FileHistory } from '../history/past-merges.ts';
import { textsAt } from '../history/versions.ts';
import { emptyStore, type Store } from '../store/store.ts';
import { parseBase, parseConflicted, parseVersions } from './inputs.ts';
import type { Trio } from './three-way.ts';

export type BaseSource = 'git-index' | 'git-history' | 'conflict-markers-diff3' | 'none';

export interface MergeInputs {
  versions: Trio<Store>;
  baseSource: BaseSource;
}

/** The versions that git merged, as its index or its commits hold them. */
export interface GitVersions {
  texts: Trio<string | undefined>;
  inIndex: boolean;
}

export function inputsFromStages(texts: Trio<string | undefined>, path: string): MergeInputs {
  const { hasBase, versions } = parseVersions(texts, path);
  return { versions, baseSource: hasBase ? 'git-index' : 'none' };
}

const hasConflict = (text: string | undefined): boolean => firstConflictLine(text ?? '') !== undefined;

async function baseOfCommittedConflict(repo: Repo, path: string): Promise<string | undefined> {
  const history = new FileHistory(repo, path);
  const found = await history.introducing(['HEAD'], new Set(['conflict']), (text) =>
    hasConflict(text) ? ['conflict'] : [],
  );
  const commit = found.get('conflict');
  const [merge] = commit ? await history.mergesBehind(commit) : [];
  return (await textsAt(repo, path, [merge?.revisions.base]))[0];
}

/** What to merge for a file with conflict markers. The file's own sides are used once a person has edited it. */
export async function inputsFromMarkers(
  repo: Repo,
  path: string,
  text: string,
  fromGit: GitVersions | undefined,
): Promise<MergeInputs> {
  const [asGitLeftIt, committed] = await textsAt(repo, path, fromGit?.inIndex ? ['AUTO_MERGE'] : [undefined, 'HEAD']);
  if (fromGit && text === asGitLeftIt) {
    const inputs = attempt(() => inputsFromStages(fromGit.texts, path));
    if (!(inputs instanceof TendError)) return inputs;
  }
  const { ours, theirs, base: diff3Base } = parseConflicted(text, path);
  const baseText = hasConflict(committed) ? await baseOfCommittedConflict(repo, path) : fromGit?.texts.base;
  const gitBase = parseBase(baseText, path, [ours, theirs]);
  const versions = { base: gitBase ?? diff3Base ?? emptyStore(), ours, theirs };
  if (gitBase) return { versions, baseSource: fromGit?.inIndex ? 'git-index' : 'git-history' };
  return { versions, baseSource: diff3Base ? 'conflict-markers-diff3' : 'none' };
}
