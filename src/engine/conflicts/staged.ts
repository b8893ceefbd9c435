import type { ChangeSet } from '../../base/changes/change-set.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import { changedPaths, type IndexEntry, indexEntriesOf, resolvedEntries } from '../../base/git/index-file.ts';
import { MODES } from '../../base/git/modes.ts';
import type { Repo } from '../../base/git/repo.ts';
import type { GitState } from '../../base/git/state.ts';
import { groupBy } from '../../base/groups.ts';
import { listed } from '../../base/text.ts';
import { readContents } from './describe.ts';

// Finds what would make the next commit differ from the answers that a person sees.

/** This is a file that was unmerged at this stop, and was staged with a conflict marker still in it. */
export interface StagedMarker {
  path: string;
  line: number;
  /** These are the index entries that it had while it was unmerged. */
  stages: IndexEntry[];
}

/** Returns the files of this stop that were edited after they were staged. It runs the repository's filters. */
export async function editedSinceStaged(repo: Repo, { operation, unmerged }: GitState): Promise<string[]> {
  if (!operation) return [];
  const edited = (await changedPaths(repo, '--ignore-submodules')).filter((path) => !unmerged.includes(path));
  // A rebase starts from a clean work tree, and goes on only from one.
  if (operation.kind === 'rebase' || edited.length === 0) return edited;
  const [staged, resolved] = await Promise.all([changedPaths(repo, '--cached'), resolvedEntries(repo)]);
  const own = new Set([...staged, ...resolved.map(({ path }) => path)]);
  return edited.filter((path) => own.has(path));
}

/** A file in which one of the sides has markers of its own, such as a test's sample, is left out. */
export async function stagedMarkers(repo: Repo, { operation }: GitState): Promise<StagedMarker[]> {
  const resolved = operation ? (await resolvedEntries(repo)).filter(({ mode }) => mode !== MODES.submodule) : [];
  if (resolved.length === 0) return [];
  const byPath = groupBy(resolved, ({ path }) => path);
  // Git may still remember the conflicts of a commit that has been made.
  const paths = (await changedPaths(repo, '--cached')).filter((path) => byPath.has(path));
  const staged = [...(await indexEntriesOf(repo, paths)).values()].flat().filter(({ stage }) => !stage);
  const contents = await readContents(
    repo,
    [...staged, ...resolved].map(({ id }) => id),
  );
  const markerIn = ({ id }: IndexEntry): number | undefined => firstConflictLine(contents.get(id)?.text ?? '');
  return staged.flatMap((entry) => {
    const line = markerIn(entry);
    const stages = byPath.get(entry.path) ?? [];
    return line && !stages.some(markerIn) ? { path: entry.path, line, stages } : [];
  });
}

export function describeMarkers(markers: StagedMarker[]): string {
  return `A conflict marker is staged at ${listed(markers.map(({ path, line }) => `${path}:${line}`))}`;
}

export const planStageEdits = (paths: string[]): ChangeSet => ({
  title: `stage ${listed(paths)}`,
  changes: paths.map((path) => ({ kind: 'index', path })),
});

export const planUnmerge = (markers: StagedMarker[]): ChangeSet => ({
  title: `reopen ${listed(markers.map(({ path }) => path))}`,
  changes: markers.map(({ path, stages }) => ({ kind: 'index', path, restore: stages })),
});
