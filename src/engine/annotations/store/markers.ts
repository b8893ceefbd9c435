import { isObject, type Json, listOf, type MaybeJson, own, parseOrUndefined, withKey } from '../../../base/json.ts';
import { splitPath } from './field-path.ts';
import { type Entry, holdsOnlyText } from './schema.ts';

export const MARKER_PREFIX = 'merge-review:';
const ITEM_PREFIX = `[${MARKER_PREFIX}`;
const ITEM_TAG = /:(ours|theirs|base)(?:(-absent)\]$|\](?: |$))/;
const PREVIEW_LENGTH = 160;

export const SIDES = ['ours', 'theirs'] as const;
export type Side = (typeof SIDES)[number];
export type Version = Side | 'base';

/**
 * Represents one `[merge-review:<path>:<side>] <text>` item in `assumptions`. Undefined text means that the side has no
 * value.
 */
export interface MarkerItem {
  side: Version;
  text: string | undefined;
}

/** Maps the path of each open review in an entry to its marker items. */
export type Markers = Map<string, MarkerItem[]>;

const listIn = (entry: MaybeJson, field: string): Json[] => listOf(own(own(entry, 'annotation'), field));

function parseItem(item: Json, pathsWithTags: string[]): [string, MarkerItem] | undefined {
  if (typeof item !== 'string' || !item.startsWith(ITEM_PREFIX)) return undefined;
  const body = item.slice(ITEM_PREFIX.length);
  // A map key can itself look like a tag. In that case its item in `patterns` shows where the path ends.
  const from = pathsWithTags.find((path) => body.startsWith(`${path}:`))?.length ?? 0;
  const tag = ITEM_TAG.exec(body.slice(from));
  if (!tag) return undefined;
  const end = from + tag.index;
  return [body.slice(0, end), { side: tag[1] as Version, text: tag[2] ? undefined : body.slice(end + tag[0].length) }];
}

/** Separates an entry's content from the review markers in its `patterns` and `assumptions`. */
export function splitMarkers<Value extends MaybeJson>(entry: Value): { content: Value; markers: Markers } {
  const markers: Markers = new Map();
  const patterns = listIn(entry, 'patterns').filter((item) => {
    if (typeof item !== 'string' || !item.startsWith(MARKER_PREFIX)) return true;
    markers.set(item.slice(MARKER_PREFIX.length), []);
    return false;
  });
  const pathsWithTags = [...markers.keys()].filter((path) => ITEM_TAG.test(path));
  const assumptions = listIn(entry, 'assumptions').filter((text) => {
    const [path, item] = parseItem(text, pathsWithTags) ?? [];
    if (path !== undefined && item) markers.set(path, [...(markers.get(path) ?? []), item]);
    return !item;
  });
  let annotation = own(entry, 'annotation');
  if (markers.size === 0 || !isObject(entry) || !isObject(annotation)) return { content: entry, markers };
  for (const [field, kept] of [
    ['patterns', patterns],
    ['assumptions', assumptions],
  ] as const) {
    if (kept.length < listIn(entry, field).length)
      annotation = withKey(annotation, field, kept.length > 0 ? kept : undefined);
  }
  return { content: withKey(entry, 'annotation', annotation) as Value, markers };
}

export function withMarkers(content: Entry, markers: Markers): Entry {
  if (markers.size === 0) return content;
  const paths = [...markers.keys()].sort();
  const items = paths.flatMap((path) =>
    (markers.get(path) ?? []).map(({ side, text }) =>
      text === undefined ? `${ITEM_PREFIX}${path}:${side}-absent]` : `${ITEM_PREFIX}${path}:${side}] ${text}`,
    ),
  );
  const annotation = {
    ...content.annotation,
    patterns: [...paths.map((path) => MARKER_PREFIX + path), ...listIn(content, 'patterns')],
    ...(items.length > 0 && { assumptions: [...listIn(content, 'assumptions'), ...items] }),
  };
  return { ...content, annotation };
}

/**
 * Encodes a value for a marker. Text is left unquoted, unless it looks like JSON and the field can also hold other
 * types.
 */
export function encodeValue(path: string, value: MaybeJson): string | undefined {
  const isPlain =
    typeof value === 'string' && (holdsOnlyText(...splitPath(path)) || parseOrUndefined(value) === undefined);
  return isPlain ? value : JSON.stringify(value);
}

export function decodeValue(path: string, text: string | undefined): MaybeJson {
  const parsed = holdsOnlyText(...splitPath(path)) ? undefined : parseOrUndefined(text);
  return parsed === undefined ? text : parsed;
}

/** Returns the preview that repovine stores instead of a full value. */
export function previewOf(value: Json): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text.length > PREVIEW_LENGTH ? `${text.slice(0, PREVIEW_LENGTH - 1)}…` : text;
}

export function looksTruncated(text: string | undefined): boolean {
  return text?.length === PREVIEW_LENGTH && text.endsWith('…');
}
