export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}
/** A value, or `undefined` where there is none. `null` is a value. */
export type MaybeJson = Json | undefined;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * Returns an object's own property. Inherited ones are ignored because keys come from users, and `constructor` is a
 * common export name.
 */
export function own(object: MaybeJson, key: string): MaybeJson {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

export const ownAt = (value: MaybeJson, ...path: string[]): MaybeJson => path.reduce(own, value);

export function textAt(value: MaybeJson, ...path: string[]): string | undefined {
  const found = ownAt(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

export const listOf = (value: MaybeJson): Json[] => (Array.isArray(value) ? value : []);

export function objectFrom(pairs: Iterable<readonly [string, MaybeJson]>): JsonObject {
  return Object.fromEntries([...pairs].filter((pair): pair is [string, Json] => pair[1] !== undefined));
}

/** Returns a copy with `key` set, or without it if the value is `undefined`. */
export function withKey(object: JsonObject, key: string, value: MaybeJson): JsonObject {
  return objectFrom(new Map<string, MaybeJson>(Object.entries(object)).set(key, value));
}

export function sortKeys(object: JsonObject): JsonObject {
  return objectFrom(
    Object.keys(object)
      .sort()
      .map((key) => [key, object[key]]),
  );
}

export function keysOfAll(...objects: MaybeJson[]): string[] {
  return [...new Set(objects.flatMap((object) => (isObject(object) ? Object.keys(object) : [])))];
}

/** Compares two values deeply, ignoring the order of keys. */
export function equal(a: MaybeJson, b: MaybeJson): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => equal(item, b[at]));
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], own(b, key)));
}

/** Returns a string that two values share exactly when they are `equal`. */
export function fingerprint(value: Json): string {
  return JSON.stringify(value, (_key, inner: Json) => (isObject(inner) ? sortKeys(inner) : inner));
}

export function parseOrUndefined(text: string | undefined): MaybeJson {
  try {
    return text === undefined ? undefined : (JSON.parse(text) as Json);
  } catch {
    return undefined;
  }
}

/** Returns the text of a JSON file that people read. */
export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Returns a copy with a new value at the path. Only the objects and lists along that path are copied. */
export function withValueAt<Root>(root: Root, [key, ...rest]: readonly PropertyKey[], value: unknown): Root {
  if (key === undefined) return value as Root;
  const inner = withValueAt((root as Record<PropertyKey, unknown> | null)?.[key], rest, value);
  return (Array.isArray(root) && typeof key === 'number' ? root.with(key, inner) : { ...root, [key]: inner }) as Root;
}
