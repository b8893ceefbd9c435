import { isDeepStrictEqual } from 'node:util';
import { attempt, TendError } from '../../base/errors.ts';
import { readAttributes } from '../../base/git/config.ts';
import { type IndexEntry, pathsOf } from '../../base/git/index-file.ts';
import { MODES } from '../../base/git/modes.ts';
import { blobSizes, readBlobs } from '../../base/git/objects.ts';
import type { Operation } from '../../base/git/operation.ts';
import type { Repo } from '../../base/git/repo.ts';
import { groupBy } from '../../base/groups.ts';
import type { Version } from '../annotations/store/markers.ts';
import type { Conflict, ConflictKind, Stage } from './conflict.ts';
import { entriesOf } from './conflict.ts';
import { withKeptIds } from './hunk-ids.ts';
import { DEFAULT_MARKER_SIZE, findHunks, type Hunk, strayMarkerLine } from './hunks.ts';
import { withRenames } from './renames.ts';

/** A larger file is not compared. It can still be taken whole from one side. */
export const MAX_TEXT_BYTES = 20 * 1024 * 1024;
/** Git takes a file for binary if it has a NUL this near to its start. */
const BINARY_PROBE_BYTES = 8000;
const VERSIONS: Record<number, Version> = { 1: 'base', 2: 'ours', 3: 'theirs' };

/** This is what git left at an unmerged path. */
export interface Merged {
  text: string | undefined;
  stamp: string;
  /** Returns whether the file had markers that the person has answered since. */
  hadMarkers?(): boolean;
}

interface Sources {
  revisions: Operation['revisions'] | undefined;
  mergedAt(path: string): Merged;
  /** The stages of these conflicts are not read again. */
  known?: Conflict[];
  /** Returns an earlier reading of the same file, and whether the file is unchanged since. */
  earlierAt?(path: string): { conflict: Conflict; isUnchanged: boolean } | undefined;
}

/** Returns the bytes with one in each character, or nothing if git would call them binary. */
export function textOrNothing(bytes: Buffer | undefined): string | undefined {
  return bytes?.subarray(0, BINARY_PROBE_BYTES).includes(0) ? undefined : bytes?.toString('latin1');
}

/** Returns the size and the text of each blob. Reading is skipped for those that are too large to compare. */
export async function readContents(repo: Repo, ids: string[]): Promise<Map<string, Pick<Stage, 'size' | 'text'>>> {
  const sizes = await blobSizes(repo, [...new Set(ids)]);
  const small = [...sizes].flatMap(([id, size]) => (size <= MAX_TEXT_BYTES ? id : []));
  const blobs = await readBlobs(repo, small);
  return new Map([...sizes].map(([id, size]) => [id, { size, text: textOrNothing(blobs.get(id)) }]));
}

const keyOf = ({ mode, id, stage, path }: IndexEntry): string => `${mode} ${id} ${stage} ${path}`;

async function readStages(repo: Repo, entries: IndexEntry[], previous: Conflict[]): Promise<Stage[]> {
  const known = new Map(previous.flatMap(({ stages }) => Object.values(stages)).map((stage) => [keyOf(stage), stage]));
  const unread = entries.filter((entry) => entry.mode !== MODES.submodule && !known.has(keyOf(entry)));
  const contents = await readContents(
    repo,
    unread.map(({ id }) => id),
  );
  return entries.map(
    (entry) => known.get(keyOf(entry)) ?? { ...entry, size: undefined, text: undefined, ...contents.get(entry.id) },
  );
}

function kindOf({ base, ours, theirs }: Conflict['stages'], isMergedAsBinary: boolean): ConflictKind {
  if ([base, ours, theirs].some((stage) => stage?.mode === MODES.submodule)) return 'submodule';
  if (!ours || !theirs) {
    if (!base || (!ours && !theirs)) return 'renamed';
    return ours ? 'deleted-by-them' : 'deleted-by-us';
  }
  if (isMergedAsBinary || [ours, theirs].some(({ mode, text }) => mode === MODES.link || text === undefined))
    return 'binary';
  return base ? 'both-modified' : 'both-added';
}

/** Returns the hunks that the conflict's file has if this is its text. It throws if the markers are broken. */
export function hunksIn({ path, stages, markerSize }: Conflict, text: string): Hunk[] {
  const texts = Object.entries(stages).map(([version, stage]) => [version, stage.text ?? '']);
  return findHunks(text, path, Object.fromEntries(texts), markerSize);
}

function withHunks(conflict: Conflict, hadMarkers: Merged['hadMarkers']): Conflict {
  const { path, kind, stages, text, markerSize } = conflict;
  if (path.includes('\uFFFD')) {
    const problem = new TendError('its name is not UTF-8, so tend cannot reach it. Resolve it with git.', {
      place: { file: path },
    });
    return { ...conflict, state: 'broken', problem };
  }
  if (text === undefined || (kind !== 'both-modified' && kind !== 'both-added')) return conflict;
  const hunks = attempt(() => hunksIn(conflict, text));
  if (hunks instanceof TendError) return { ...conflict, state: 'broken', problem: hunks };
  if (hunks.length > 0) return { ...conflict, state: 'hunks', hunks };
  // A merge driver that fails leaves our version with no markers. Calling that done would drop the other side unseen.
  const isOnlyOurs = [text, text.replaceAll('\r\n', '\n')].includes(stages.ours?.text ?? '');
  if (isOnlyOurs && !hadMarkers?.()) return conflict;
  const versions = Object.values(stages).map((stage) => stage.text ?? '');
  return { ...conflict, state: 'done', strayMarker: strayMarkerLine(text, versions, markerSize) };
}

/** Turns unmerged index entries into conflicts, in the order of their paths. */
export async function describeConflicts(
  repo: Repo,
  entries: IndexEntry[],
  { revisions, mergedAt, known = [], earlierAt }: Sources,
): Promise<Conflict[]> {
  if (entries.length === 0) return [];
  const [allStages, attributeOf] = await Promise.all([
    readStages(repo, entries, known),
    readAttributes(repo, pathsOf(entries), ['merge', 'conflict-marker-size']),
  ]);
  const conflicts = [...groupBy(allStages, ({ path }) => path)].map(([path, own]) => {
    const stages: Conflict['stages'] = Object.fromEntries(own.map((stage) => [VERSIONS[stage.stage], stage]));
    const earlier = earlierAt?.(path);
    if (earlier?.isUnchanged && isDeepStrictEqual(entriesOf(earlier.conflict).map(keyOf), own.map(keyOf)))
      return earlier.conflict;
    const { text, stamp, hadMarkers } = mergedAt(path);
    const kind = kindOf(stages, ['unset', 'binary'].includes(attributeOf(path, 'merge') ?? ''));
    const size = attributeOf(path, 'conflict-marker-size') ?? '';
    const markerSize = /^[1-9]\d{0,3}$/.test(size) ? Number(size) : DEFAULT_MARKER_SIZE;
    const conflict = withHunks({ path, kind, stages, text, stamp, markerSize, hunks: [], state: 'whole' }, hadMarkers);
    return earlier ? { ...conflict, hunks: withKeptIds(conflict, earlier.conflict) } : conflict;
  });
  return withRenames(repo, conflicts, revisions);
}
