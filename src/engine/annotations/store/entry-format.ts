import type { EntryChange, EntryFormat } from '../../../base/changes/change-set.ts';
import { attempt, ChangedSincePlanError, refusal, TendError } from '../../../base/errors.ts';
import { equal, isObject, keysOfAll, type MaybeJson, own } from '../../../base/json.ts';
import { restoreNumbers } from '../../../base/strict-json.ts';
import { valueAt, WHOLE_ENTRY, withValueAt } from './field-path.ts';
import { splitMarkers, withMarkers } from './markers.ts';
import { parseStore } from './parse.ts';
import { counterOf, type Entry, isEntry, restamped } from './schema.ts';
import { entryOf, HEADER_ID, serializeStore, setEntry } from './store.ts';

const STAMPS = ['annotation', 'pass', 'updatedAt'];

/** Returns the paths at which two versions of an entry differ, down to the keys of maps. */
function changedPaths(a: Entry, b: Entry): string[] {
  const inAnnotation = keysOfAll(a.annotation, b.annotation).flatMap((field) => {
    const first = own(a.annotation, field);
    const second = own(b.annotation, field);
    return isObject(first) && isObject(second) ? keysOfAll(first, second).map((key) => `${field}.${key}`) : [field];
  });
  const inEntry = keysOfAll(a, b)
    .filter((key) => !STAMPS.includes(key))
    .map((key) => `${WHOLE_ENTRY}.${key}`);
  return [...inAnnotation, ...inEntry].filter((path) => !equal(valueAt(a, path), valueAt(b, path)));
}

function inverted({ id, before, after }: EntryChange, current: MaybeJson): MaybeJson {
  if (equal(current, after)) return before;
  if (
    !isEntry(before) ||
    !isEntry(after) ||
    !isEntry(current) ||
    counterOf(current, 'pass') < counterOf(after, 'pass')
  ) {
    throw refusal(`${id} has changed since`);
  }
  const old = splitMarkers(before);
  const written = splitMarkers(after);
  const now = splitMarkers(current);
  const answered = [...old.markers].filter(([path]) => !written.markers.has(path));
  // A later write has set its own hash, which this undo must leave alone.
  const paths = changedPaths(old.content, written.content).filter((path) => path !== `${WHOLE_ENTRY}.contentHash`);
  const guarded = [...paths, ...answered.map(([path]) => path).filter((path) => path !== WHOLE_ENTRY)];
  const moved = guarded.find(
    (path) => now.markers.has(path) || !equal(valueAt(now.content, path), valueAt(written.content, path)),
  );
  if (moved !== undefined) throw refusal(`${moved} of ${id} has changed since`);
  const content = paths.reduce((entry, path) => withValueAt(entry, path, valueAt(old.content, path)), now.content);
  return withMarkers(content, new Map([...now.markers, ...answered]));
}

/** Lets change sets read and write individual entries of the store. */
export const storeFormat: EntryFormat = {
  read(path, text) {
    const store = parseStore(text, path);
    return (id) => entryOf(store, id);
  },

  apply(path, text, changes) {
    const store = parseStore(text, path);
    for (const { id, before, after } of changes) {
      if (!equal(entryOf(store, id), before)) {
        throw new ChangedSincePlanError(id);
      }
      setEntry(store, id, after);
    }
    return serializeStore(store);
  },

  invert(path, text, changes, now) {
    const store = parseStore(text, path);
    return changes.map((change) => {
      const current = entryOf(store, change.id);
      return { ...change, before: current, after: restamped(inverted(change, current), current, now) };
    });
  },

  compare({ path, before, after }) {
    const [old, next] = [before, after].map((text) => attempt(() => parseStore(text, path)));
    if (!old || !next || old instanceof TendError || next instanceof TendError) return [];
    const ids = [...new Set([...old.entries.keys(), ...next.entries.keys()])].filter(
      (id) => old.entries.get(id) !== next.entries.get(id),
    );
    if (!equal(old.header, next.header)) ids.push(HEADER_ID);
    return ids.sort().map((id) => ({ kind: 'entry', path, id, before: entryOf(old, id), after: entryOf(next, id) }));
  },

  show: (entry) => (entry === undefined ? '' : `${restoreNumbers(JSON.stringify(entry, null, 2))}\n`),
};
