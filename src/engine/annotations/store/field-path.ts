import { isObject, type JsonObject, type MaybeJson, own, withKey } from '../../../base/json.ts';
import type { Entry } from './schema.ts';

/**
 * This path refers to a whole entry. `*.name` is a key of the entry itself, and every other path is inside its
 * annotation.
 */
export const WHOLE_ENTRY = '*';

/** Splits at the first dot, since map keys hold dots too. */
export function splitPath(path: string): [field: string, key?: string] {
  const dot = path.indexOf('.');
  return dot < 0 ? [path] : [path.slice(0, dot), path.slice(dot + 1)];
}

function splitIn(annotation: MaybeJson, path: string): [field: string, key?: string] {
  // An unknown field may have a dot in its own name.
  return own(annotation, path) === undefined ? splitPath(path) : [path];
}

export function isWithin(path: string, parent: string): boolean {
  return path === parent || path.startsWith(`${parent}.`);
}

export function valueAt(entry: MaybeJson, path: string): MaybeJson {
  const annotation = own(entry, 'annotation');
  const [field, key] = splitIn(annotation, path);
  const holder = field === WHOLE_ENTRY ? entry : own(annotation, field);
  return key === undefined ? holder : own(holder, key);
}

/** Returns a copy of the entry with one value set or removed. A map that loses its last key is removed too. */
export function withValueAt(entry: Entry, path: string, value: MaybeJson): Entry {
  const [field, key] = splitIn(entry.annotation, path);
  if (key === undefined) return { ...entry, annotation: withKey(entry.annotation, field, value) };
  if (field === WHOLE_ENTRY) return withKey(entry, key, value) as Entry;
  const old = own(entry.annotation, field);
  if (value === undefined && own(old, key) === undefined) return entry;
  const map: JsonObject = withKey(isObject(old) ? old : {}, key, value);
  return { ...entry, annotation: withKey(entry.annotation, field, Object.keys(map).length > 0 ? map : undefined) };
}
