import { isObject, type Json, type JsonObject, sortKeys } from '../../../base/json.ts';
import { typeOfId } from '../../graph/ids.ts';
import { ANNOTATION_FIELDS, ENTRY_KEYS, isEntry } from './schema.ts';

const ENTRY_ORDER = [...ENTRY_KEYS.keys()];
const FIELD_ORDER = [...ANNOTATION_FIELDS.keys()];
const ITEM_ORDER = new Map([
  ['sideEffects', ['kind', 'subtype', 'description']],
  ['risks', ['text', 'scope']],
]);

/** Returns a copy with the known keys in the given order, followed by the unknown keys in their original order. */
function inOrder(object: JsonObject, order: string[]): JsonObject {
  const known: JsonObject = {};
  for (const key of order) if (object[key] !== undefined) known[key] = object[key];
  return { ...known, ...object };
}

function canonicalField(field: string, value: Json): Json {
  if (isObject(value)) return sortKeys(value);
  const order = ITEM_ORDER.get(field);
  return order && Array.isArray(value) ? value.map((item) => (isObject(item) ? inOrder(item, order) : item)) : value;
}

/** Returns the entry as repovine would write it, but keeps unknown keys. An invalid entry is returned unchanged. */
export function canonicalEntry(id: string, entry: Json): Json {
  if (!isEntry(entry)) return entry;
  const annotation = inOrder(entry.annotation, FIELD_ORDER);
  for (const field of FIELD_ORDER) {
    if (annotation[field] !== undefined) annotation[field] = canonicalField(field, annotation[field]);
  }
  const result = inOrder(entry, ENTRY_ORDER);
  result.annotation = annotation;
  if (isObject(result.importBaseline)) result.importBaseline = sortKeys(result.importBaseline);
  if (result.pass === 1) delete result.pass;
  if (result.schemaVersion === 1) delete result.schemaVersion;
  if ('nodeId' in result) delete result.nodeId;
  // A type that differs from the one that the id implies carries information, so it is kept.
  if (result.nodeType && result.nodeType === typeOfId(id)) delete result.nodeType;
  return result;
}
