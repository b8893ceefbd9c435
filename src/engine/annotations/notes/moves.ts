import type { EntryChange } from '../../../base/changes/change-set.ts';
import type { Operation } from '../../../base/git/operation.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { type MaybeJson, objectFrom, own } from '../../../base/json.ts';
import { renamedId, renamesBetween } from '../../graph/renames.ts';
import { openSources } from '../../graph/sources.ts';
import { mergeEntry } from '../merge/entry.ts';
import { type Review, reviewsIn } from '../review/review.ts';
import { WHOLE_ENTRY } from '../store/field-path.ts';
import { splitMarkers, withMarkers } from '../store/markers.ts';
import { type Entry, isEntry, restamped } from '../store/schema.ts';
import { entryOf, type Store, setEntry } from '../store/store.ts';

/** From a note's old id to the id of its renamed file. */
export type Moves = Map<string, string>;

/** The moves that the renames of a merge in progress call for, among the ids of these stores. */
export async function movesInMerge(repo: Repo, operation: Operation | undefined, stores: Store[]): Promise<Moves> {
  const { base, ours, theirs } = operation?.revisions ?? {};
  const renames = base && ours && theirs ? await renamesBetween(repo, base, [ours, theirs]) : undefined;
  const moves: Moves = new Map();
  if (!renames?.size) return moves;
  const sources = await openSources(repo);
  // An id ends in the name of its file or folder, which spares looking up all the others.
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
        .some((name) => name === '' || names.has(name)) && renamedId(id, renames, sources);
    if (target) moves.set(id, target);
  }
  return moves;
}

/** A version of the store as if its notes had always had their new ids. */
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

/** A merge driver sees a rename as a deletion, so an edit on the other side waits under the old id, with its base. */
function strandedEdit(store: Store, id: string): Review | undefined {
  return reviewsIn(id, store.entries.get(id)).find(
    ({ field, ours, theirs }) => field === WHOLE_ENTRY && (!ours?.value || !theirs?.value),
  );
}

/** The moves that raise no question of their own: to a file with no note, or of an edit that a merge stranded. */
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

/** The fields of an old note that the note under the new id has rewritten. As a base, it lets those win and adds the rest. */
function supersededPart(old: Entry, target: MaybeJson): Entry {
  const fields = Object.entries(old.annotation).filter(
    ([field]) => own(own(target, 'annotation'), field) !== undefined,
  );
  return { ...old, annotation: objectFrom(fields) };
}

function joined(store: Store, from: string, to: string, target: MaybeJson, now: Date): MaybeJson {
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

/** A note that arrives where there is one already is merged with it. */
export function moveChanges(path: string, store: Store, moves: Moves, now: Date): EntryChange[] {
  const changes = new Map<string, EntryChange>();
  const change = (id: string, after: MaybeJson): void =>
    void changes.set(id, { kind: 'entry', path, id, before: entryOf(store, id), after });
  for (const [from, to] of moves) {
    change(from, undefined);
    change(to, joined(store, from, to, changes.get(to)?.after ?? entryOf(store, to), now));
  }
  return [...changes.values()];
}

/** The store with the edits that a merge driver stranded taken to their new ids. Nothing if it has none. */
export function withStrandedEditsMoved(store: Store, moves: Moves, now: Date): Store | undefined {
  const stranded = new Map([...moves].filter(([from, to]) => store.entries.has(to) && strandedEdit(store, from)));
  if (stranded.size === 0) return undefined;
  const moved = { ...store, entries: new Map(store.entries) };
  for (const { id, after } of moveChanges('', store, stranded, now)) setEntry(moved, id, after);
  return moved;
}
