import type { Json } from '../../../base/json.ts';
import { MAX_DEPTH, parseStrictJson } from '../../../base/strict-json.ts';
import { ANNOTATION_FIELDS } from './schema.ts';
import { entryText } from './store.ts';

// Parsing and rewriting every line is most of the cost of a merge. These patterns recognise the usual
// canonical entry several times faster. They may miss one, but must never accept a line that is not canonical.
const PLAIN = String.raw`[^"\\\x00-\x1f]*`;
const TEXT = String.raw`"${PLAIN}(?:\\["\\nrt]${PLAIN})*"`;
const EFFECT = String.raw`\{"kind":${TEXT}(?:,"subtype":${TEXT})?(?:,"description":${TEXT})?\}`;
const RISK = String.raw`\{"text":${TEXT}(?:,"scope":${TEXT})?\}`;
const ITEM = `(?:${TEXT}|${EFFECT}|${RISK})`;
// A key that starts with a digit may be an integer, which is written out of order.
const PAIR = String.raw`"(?!\d)${PLAIN}":${TEXT}`;
const MAP = String.raw`(\{${PAIR}(?:,${PAIR})*\})`;
const listOf = (item: string): string => String.raw`\[${item}(?:,${item})*\]`;

function valuePattern(field: string): string {
  const shape = ANNOTATION_FIELDS.get(field);
  if (shape?.fits([{ kind: 'pure', text: '' }])) return listOf(ITEM);
  if (shape?.fits([])) return listOf(TEXT);
  return shape?.fits({}) ? `(?:${TEXT}|${MAP})` : TEXT;
}

const FIELDS = [...ANNOTATION_FIELDS.keys()].slice(1).map((field) => `(?:,"${field}":${valuePattern(field)})?`);
const USUAL_ENTRY = new RegExp(
  String.raw`^\{"contentHash":${TEXT}(?:,"pass":(?:[2-9]|[1-9]\d{1,8}))?,"updatedAt":${TEXT},` +
    String.raw`"annotation":\{"summary":${TEXT}${FIELDS.join('')}\}(?:,"importBaseline":${MAP})?\}$`,
);
const MAP_KEY = new RegExp(`"(${PLAIN})":${TEXT}`, 'g');
const MAX_USUAL_LENGTH = 100_000;

function hasSortedKeys(map: string): boolean {
  let previous = '';
  MAP_KEY.lastIndex = 0;
  for (let pair = MAP_KEY.exec(map); pair; pair = MAP_KEY.exec(map)) {
    const key = pair[1] ?? '';
    if (key <= previous) return false;
    previous = key;
  }
  return true;
}

/** Returns whether a line is its entry's canonical JSON. Such a line cannot hide a repeated key or a rounded number. */
export function isCanonical(id: string, line: string): boolean {
  const maps = line.length < MAX_USUAL_LENGTH ? USUAL_ENTRY.exec(line) : null;
  if (maps?.every((map, at) => at === 0 || !map?.includes('","') || hasSortedKeys(map))) return true;
  try {
    const mayBeTooDeep = line.split(/[[{]/, MAX_DEPTH).length >= MAX_DEPTH;
    return entryText(id, mayBeTooDeep ? parseStrictJson(line, id) : (JSON.parse(line) as Json)) === line;
  } catch {
    return false;
  }
}
