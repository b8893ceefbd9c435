import type { EntryChange } from '../../../base/changes/change-set.ts';
import type { Operation } from '../../../base/git/operation.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { type MaybeJson, objectFrom, own } from '../../../base/json.ts';
import { type Renames, renamedId, renamesBetween } from '../../graph/renames.ts';
import { openSources } from '../../graph/sources.ts';
import { mergeEntry } from '../merge/entry.ts';
import { type Review, reviewsIn } from '../review/review.ts';
import { WHOLE_ENTRY } from '../store/field-path.ts';
import { splitMarkers, withMarkers } from '../store/markers.ts';
import { type Entry, isEntry, restamped } from '../store/schema.ts';
import { entryOf, type Store, setEntry } from '../store/store.ts';

/** Maps an annotation's old id to the id of its renamed file. */
export type Moves = Map<string, string>;

export async function renamesInMerge(repo: Repo, operation: Operation | undefined): Promise<Renames | undefined> {
  const { base, ours, theirs } = operation?.revisions ?? {};
  return base && ours && theirs ? renamesBetween(repo, base, [ours, theirs]) : undefined;
}

/** Returns the moves for the ids in these stores whose files are renamed by a merge, which by default is in progress. */
export async function movesInMerge(
  repo: Repo,
  renames: Renames | undefined,
  stores: Store[],
  newIdOf = renamedId,
): Promise<Moves> {
  const moves: Moves = new Map();
  if (!renames?.size) return moves;
  const sources = await openSources(repo);
  // An id ends in the name of its file or folder, so most ids can be ruled out without a lookup.
  const names = new Set(
    [...renames.keys()].flatMap((path) =>
      path
        .split('/')
        .slice(-2)
        .flatMap((name) => [name, name.replace(/\.\w+$/, '')]),
    ),
  );
  for (const id of new Set(stores.flatMap(({ entries }) => [...entries.keys()]))) {
    const target =
      id
        .split(/[/:]/)
        .slice(-2)
        .some((name) => name === '' || names.has(name)) && newIdOf(id, renames, sources);
    if (target) moves.set(id, target);
  }
  return moves;
}

/** Returns the store with its annotations under their new ids. */
export function withMovedIds(store: Store, moves: Moves): Store {
  const entries = moves.size > 0 ? new Map(store.entries) : store.entries;
  for (const [from, to] of moves) {
    const entry = entries.get(from);
    if (entry === undefined || entries.has(to)) continue;
    entries.delete(from);
    entries.set(to, entry);
  }
  return { ...store, entries };
}

/**
 * Returns the delete-against-edit review of an entry, if it has one. A merge driver sees a rename as a deletion, so the
 * other side's edit is left stranded in such a review under the old id, along with its base.
 */
function strandedEdit(store: Store, id: string): Review | undefined {
  return reviewsIn(id, store.entries.get(id)).find(
    ({ field, ours, theirs }) => field === WHOLE_ENTRY && (!ours?.value || !theirs?.value),
  );
}

/**
 * Keeps the moves that need no decision: those to a file with no annotation, and those of an edit that a merge
 * stranded.
 */
export function safeMoves(store: Store, moves: Moves): Moves {
  const taken = new Set(store.entries.keys());
  return new Map(
    [...moves].filter(([from, to]) => {
      const isFree = !taken.has(to);
      taken.add(to);
      return store.entries.has(from) && (isFree || strandedEdit(store, from) !== undefined);
    }),
  );
}

/**
 * Returns the old entry with only the fields that the target also has. When this is used as the merge base, the
 * target's fields win and the old entry's other fields are added.
 */
function supersededPart(old: Entry, target: MaybeJson): Entry {
  const fields = Object.entries(old.annotation).filter(
    ([field]) => own(own(target, 'annotation'), field) !== undefined,
  );
  return { ...old, annotation: objectFrom(fields) };
}

function entryAfterMove(store: Store, from: string, to: string, target: MaybeJson, now: Date): MaybeJson {
  const stored = entryOf(store, from);
  if (target === undefined || !isEntry(stored)) return stored;
  const stranded = strandedEdit(store, from);
  const { content, markers } = splitMarkers(stored);
  if (stranded) markers.delete(WHOLE_ENTRY);
  const moved = withMarkers(content, markers);
  const sides = stranded?.ours?.value ? { ours: moved, theirs: target } : { ours: target, theirs: moved };
  return restamped(
    mergeEntry(to, { base: stranded?.base?.value ?? supersededPart(content, target), ...sides }, () => undefined).entry,
    target,
    now,
  );
}

/** Returns the changes that move annotations. If the new id already has an annotation, the two are merged. */
export function moveChanges(path: string, store: Store, moves: Moves, now: Date): EntryChange[] {
  const changes = new Map<string, EntryChange>();
  const change = (id: string, after: MaybeJson): void =>
    void changes.set(id, { kind: 'entry', path, id, before: entryOf(store, id), after });
  for (const [from, to] of moves) {
    change(from, undefined);
    change(to, entryAfterMove(store, from, to, changes.get(to)?.after ?? entryOf(store, to), now));
  }
  return [...changes.values()];
}

/**
 * Returns the store with the edits that a merge driver stranded moved to their new ids, or `undefined` if there are
 * none.
 */
export function withStrandedEditsMoved(store: Store, moves: Moves, now: Date): Store | undefined {
  const stranded = new Map([...moves].filter(([from, to]) => store.entries.has(to) && strandedEdit(store, from)));
  if (stranded.size === 0) return undefined;
  const moved = { ...store, entries: new Map(store.entries) };
  for (const { id, after } of moveChanges('', store, stranded, now)) setEntry(moved, id, after);
  return moved;
}
