import { isObject, type Json, type JsonObject, sortKeys } from '../../../base/json.ts';
import { typeOfId } from '../../graph/ids.ts';
import { ENTRY_KEYS, isEntry, NOTE_FIELDS } from './schema.ts';

const ENTRY_ORDER = [...ENTRY_KEYS.keys()];
const NOTE_ORDER = [...NOTE_FIELDS.keys()];
const ITEM_ORDER = new Map([
  ['sideEffects', ['kind', 'subtype', 'description']],
  ['risks', ['text', 'scope']],
]);

/** A copy with the known keys in their order, then the unknown ones as they came. */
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

/** The entry as repovine would write it, plus its unknown keys. An invalid one stays as it is. */
export function canonicalEntry(id: string, entry: Json): Json {
  if (!isEntry(entry)) return entry;
  const annotation = inOrder(entry.annotation, NOTE_ORDER);
  for (const field of NOTE_ORDER) {
    if (annotation[field] !== undefined) annotation[field] = canonicalField(field, annotation[field]);
  }
  const result = inOrder(entry, ENTRY_ORDER);
  result.annotation = annotation;
  if (isObject(result.importBaseline)) result.importBaseline = sortKeys(result.importBaseline);
  if (result.pass === 1) delete result.pass;
  if (result.schemaVersion === 1) delete result.schemaVersion;
  if ('nodeId' in result) delete result.nodeId;
  // A type that the prefix does not imply is information, so it stays.
  if (result.nodeType && result.nodeType === typeOfId(id)) delete result.nodeType;
  return result;
}
