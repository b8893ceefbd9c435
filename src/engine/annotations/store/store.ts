import { isObject, type Json, type JsonObject, type MaybeJson } from '../../../base/json.ts';
import { restoreNumbers } from '../../../base/strict-json.ts';
import { canonicalEntry } from './canonical.ts';

export interface Store {
  /** The header holds every top-level key except `annotations`. */
  header: JsonObject;
  /** Each entry is kept as canonical JSON text, so that comparing and writing need no parsing. */
  entries: Map<string, string>;
}

/** This id lets a change refer to the header as if it were an entry. */
export const HEADER_ID = '(header)';

export function emptyStore(): Store {
  return { header: { version: 1 }, entries: new Map() };
}

export function entryText(id: string, entry: Json): string {
  return JSON.stringify(canonicalEntry(id, entry));
}

export function entryOf(store: Store, id: string): MaybeJson {
  if (id === HEADER_ID) return store.header;
  const text = store.entries.get(id);
  return text === undefined ? undefined : (JSON.parse(text) as Json);
}

export function setEntry(store: Store, id: string, entry: MaybeJson): void {
  if (id === HEADER_ID && isObject(entry)) store.header = entry;
  else if (entry === undefined) store.entries.delete(id);
  else store.entries.set(id, entryText(id, entry));
}

/** Returns the store in canonical form, with one entry per line, sorted by id. */
export function serializeStore({ header, entries }: Store): string {
  const { version = 1, ...unknown } = header;
  const lines = [...entries.keys()].sort().map((id) => `    ${JSON.stringify(id)}: ${entries.get(id)}`);
  const annotations = lines.length > 0 ? `{\n${lines.join(',\n')}\n  }` : '{}';
  const rest = Object.entries(unknown).map(([key, value]) => `,\n  ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return restoreNumbers(
    `{\n  "version": ${JSON.stringify(version)},\n  "annotations": ${annotations}${rest.join('')}\n}\n`,
  );
}
