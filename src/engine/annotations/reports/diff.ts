import { sha256 } from '../../../base/hash.ts';
import { equal, isObject, keysOfAll, type MaybeJson, own } from '../../../base/json.ts';
import { compareText } from '../../../base/text.ts';
import { describeValue } from '../review/prose.ts';
import { reviewsIn } from '../review/review.ts';
import { WHOLE_ENTRY } from '../store/field-path.ts';
import { SIDES, splitMarkers } from '../store/markers.ts';
import { isEntry } from '../store/schema.ts';
import { entryOf, type Store } from '../store/store.ts';

/** A value of `null` means that the annotation has no such field. */
export interface FieldDiff {
  field: string;
  before: MaybeJson;
  after: MaybeJson;
}

export interface AnnotationDiff {
  nodeId: string;
  change: 'added' | 'deleted' | 'changed';
  fields: FieldDiff[];
}

/** Returns an annotation's fields. An open review counts as one more field, in place of its markers. */
function fieldsOf(store: Store, id: string): Record<string, MaybeJson> {
  const entry = entryOf(store, id);
  if (!isEntry(entry)) return entry === undefined ? {} : { [WHOLE_ENTRY]: entry };
  const reviews = reviewsIn(id, store.entries.get(id)).map((review) => {
    const sides = SIDES.map((side) => [
      side,
      review[side]?.value === undefined ? '(none)' : describeValue(review[side].value),
    ]);
    return [`review of ${review.field}`, Object.fromEntries(sides)];
  });
  return { ...splitMarkers(entry).content.annotation, ...Object.fromEntries(reviews) };
}

/** Returns the annotations that say something else, and how many others differ only in their hashes or dates. */
export function diffStores(before: Store, after: Store): { notes: AnnotationDiff[]; confirmed: number } {
  const ids = [...new Set([...before.entries.keys(), ...after.entries.keys()])];
  const differing = ids.filter((id) => before.entries.get(id) !== after.entries.get(id)).sort(compareText);
  const notes = differing.flatMap((nodeId): AnnotationDiff[] => {
    const old = fieldsOf(before, nodeId);
    const current = fieldsOf(after, nodeId);
    const fields = [...new Set([...Object.keys(current), ...Object.keys(old)])]
      .map((field) => ({ field, before: old[field] ?? null, after: current[field] ?? null }))
      .filter((field) => !equal(field.before, field.after));
    const kept = after.entries.has(nodeId) ? 'changed' : 'deleted';
    return fields.length > 0 ? [{ nodeId, change: before.entries.has(nodeId) ? kept : 'added', fields }] : [];
  });
  return { notes, confirmed: differing.length - notes.length };
}

/** Returns a value as prose, with each sentence of a text on its own line, so that a diff of lines is small. */
export function proseLines(value: MaybeJson): string[] {
  if (value === undefined || value === null) return [];
  return describeValue(value).split(typeof value === 'string' ? /\n|(?<=[.!?]) +(?=[A-Z])/ : '\n');
}

/** Returns a few characters that change with everything in an entry that is not its annotation or its date. */
function shortStamp(entry: MaybeJson): string {
  const keys = keysOfAll(entry).filter((key) => !['annotation', 'pass', 'updatedAt'].includes(key));
  return sha256(JSON.stringify(keys.sort().map((key) => [key, own(entry, key)]))).slice(0, 7);
}

/** Returns the whole store as prose. Only ids start in the first column, so git names the annotation above each hunk. */
export function storeAsProse(store: Store): string[] {
  return [...store.entries.keys()].sort(compareText).flatMap((id) => {
    const fields = Object.entries(fieldsOf(store, id)).sort(
      ([a], [b]) => Number(b === 'summary') - Number(a === 'summary') || compareText(a, b),
    );
    const entry = entryOf(store, id);
    return [
      id,
      ...fields.flatMap(([field, value]) => [`  ${field}:`, ...proseLines(value).map((line) => `    ${line}`)]),
      ...(isObject(entry) ? [`  (code hashes ${shortStamp(entry)})`] : []),
      '',
    ];
  });
}
