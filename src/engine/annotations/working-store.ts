import { Journal } from '../../base/changes/journal.ts';
import { readWorkFile } from '../../base/changes/work-files.ts';
import { attempt, TendError } from '../../base/errors.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import { positionOf } from '../../base/git/heads.ts';
import type { Origin } from '../../base/git/operation.ts';
import type { Repo } from '../../base/git/repo.ts';
import type { GitState } from '../../base/git/state.ts';
import { currentDate } from '../../base/host.ts';
import { plainText } from '../../base/text.ts';
import { openSources } from '../graph/sources.ts';
import { movesInMerge, renamesInMerge, withMovedIds, withStrandedEditsMoved } from './editing/moves.ts';
import { INDEX_STAGES, textsAt } from './history/versions.ts';
import {
  type BaseSource,
  type GitVersions,
  holdsOnlyTheStages,
  inputsFromMarkers,
  inputsFromStages,
  type MergeInputs,
} from './merge/from-conflict.ts';
import { parseVersions } from './merge/inputs.ts';
import { mergeStores, type StoreMerge } from './merge/store.ts';
import { mapTrio, type Trio } from './merge/three-way.ts';
import { requireHeapFor } from './store/limits.ts';
import { storePath } from './store/location.ts';
import { parseStore } from './store/parse.ts';
import type { Store } from './store/store.ts';

/** Holds the store of a work tree. If git left the store in conflict, it is merged in memory. */
export interface WorkingStore {
  repo: Repo;
  git: GitState;
  path: string;
  /** This is the file's text on disk. */
  text: string | undefined;
  store: Store;
  isUnmerged: boolean;
  /** These are the versions being merged, if a merge is in progress. */
  versions: Trio<Store> | undefined;
  origin: Origin | undefined;
  /** This is set while `store` is a merge result that has not been written to disk. */
  unwritten: { merge: StoreMerge; baseSource: BaseSource } | undefined;
}

export interface LoadOptions {
  /** Merges the index stages again, whatever the file holds. */
  fromIndex?: boolean;
  /** Decides clashing hashes by reading the source files. This is needed only if the merge will be written. */
  toWrite?: boolean;
  /** The entries of this earlier snapshot are not checked again. */
  previous?: WorkingStore;
}

async function gitVersions(
  repo: Repo,
  { operation }: GitState,
  path: string,
  inIndex: boolean,
  hasMarkers: boolean,
): Promise<GitVersions | undefined> {
  // A patch has no commit to read its side from.
  const commits = operation?.kind === 'am' ? undefined : operation?.revisions;
  const revisions = inIndex ? INDEX_STAGES : commits;
  if (!revisions) return undefined;
  const wanted = [revisions.base, revisions.ours, revisions.theirs, inIndex && hasMarkers ? 'AUTO_MERGE' : undefined];
  const [base, ours, theirs, asGitLeftIt] = await textsAt(repo, path, wanted);
  return { texts: { base, ours, theirs }, asGitLeftIt, inIndex };
}

/**
 * Returns whether the file holds only one side of the merge. A failed driver or a deleted file leaves it that way, with
 * no sign that the other side is missing.
 */
async function holdsOneSide(
  repo: Repo,
  path: string,
  text: string | undefined,
  { ours, theirs }: Trio<string | undefined>,
): Promise<boolean> {
  if (text !== undefined && plainText(text) !== (ours ?? theirs)) return false;
  return !new Journal(repo).wrote(path, text, await positionOf(repo));
}

async function inputsToMerge(
  repo: Repo,
  path: string,
  text: string | undefined,
  fromGit: GitVersions | undefined,
  fromIndex: boolean,
): Promise<MergeInputs | undefined> {
  if (fromIndex && !fromGit?.inIndex) {
    throw new TendError('git does not list it as unmerged, so the index has no sides to merge.', {
      place: { file: path },
    });
  }
  if (fromGit?.inIndex && (fromIndex || (await holdsOneSide(repo, path, text, fromGit.texts)))) {
    return inputsFromStages(fromGit.texts, path);
  }
  const plain = plainText(text ?? '');
  return firstConflictLine(plain) === undefined ? undefined : inputsFromMarkers(repo, path, plain, fromGit);
}

/**
 * Falls back to the index stages when git's text merge turned two valid sides into broken JSON. It throws if a person
 * has edited the file.
 */
function inputsAfterFailure(error: unknown, path: string, text: string, fromGit: GitVersions | undefined): MergeInputs {
  const stages =
    error instanceof TendError && fromGit?.inIndex ? attempt(() => inputsFromStages(fromGit.texts, path)) : undefined;
  if (!(error instanceof TendError) || !fromGit || !stages || stages instanceof TendError) throw error;
  if (holdsOnlyTheStages(plainText(text), fromGit.texts)) return stages;
  throw new TendError(
    `${error.reason} Or drop the edits and merge again: \`tend annotations merge --from-index\`.`,
    error,
  );
}

export async function loadStore(
  repo: Repo,
  git: GitState,
  { fromIndex = false, toWrite, previous }: LoadOptions = {},
): Promise<WorkingStore> {
  const path = storePath(repo);
  const text = readWorkFile(repo.root, path);
  const isUnmerged = git.unmerged.includes(path);
  const hasMarkers = firstConflictLine(text ?? '') !== undefined;
  const isMerging = isUnmerged || git.operation !== undefined || hasMarkers;
  requireHeapFor(isMerging ? 'merge' : 'read', text, path);
  const [fromGit, renames] = await Promise.all([
    gitVersions(repo, git, path, isUnmerged, hasMarkers),
    renamesInMerge(repo, git.operation),
  ]);
  const seen = previous ? [previous.store, ...Object.values(previous.versions ?? {})] : [];
  const onDisk = { repo, git, path, text, isUnmerged };
  let found: MergeInputs | Store;
  try {
    found = (await inputsToMerge(repo, path, text, fromGit, fromIndex)) ?? parseStore(text, path, { seen });
  } catch (error) {
    found = inputsAfterFailure(error, path, text ?? '', fromGit);
  }

  if ('entries' in found) {
    const known = [found, ...seen];
    const parsed = fromGit && attempt(() => parseVersions(fromGit.texts, path, known));
    const merged = parsed instanceof TendError ? undefined : parsed?.versions;
    const moves = merged ? await movesInMerge(repo, renames, Object.values(merged)) : new Map<string, string>();
    const moved = isUnmerged ? withStrandedEditsMoved(found, moves, currentDate()) : undefined;
    for (const from of moves.keys()) if ((moved ?? found).entries.has(from)) moves.delete(from);
    const versions = merged && mapTrio(merged, (version) => withMovedIds(version, moves));
    const unwritten =
      moved && versions && ({ merge: { ...mergeStores(versions), store: moved }, baseSource: 'git-index' } as const);
    return { ...onDisk, store: moved ?? found, versions, origin: git.operation, unwritten };
  }
  const { baseSource, origin = git.operation } = found;
  // Annotations of renamed files get their new ids first, so that one side's edit is merged with the other side's move.
  const moves = await movesInMerge(repo, renames, Object.values(found.versions));
  const versions = mapTrio(found.versions, (version) => withMovedIds(version, moves));
  const sources = toWrite ? await openSources(repo) : undefined;
  const merge = mergeStores(versions, (id) => sources?.hashOf(id));
  return { ...onDisk, store: merge.store, versions, origin, unwritten: { merge, baseSource } };
}
