import { TendError } from '../../../base/errors.ts';
import { firstConflictLine } from '../../../base/git/conflict-markers.ts';
import { isObject, own, parseOrUndefined, withKey } from '../../../base/json.ts';
import { parseStrictJson } from '../../../base/strict-json.ts';
import { plainText } from '../../../base/text.ts';
import { isCanonical } from './canonical-line.ts';
import { requireHeapFor } from './limits.ts';
import { emptyStore, entryText, type Store } from './store.ts';

export const OPENING = '{\n  "version": 1,\n  "annotations": {\n';
export const CLOSING = '\n  }\n}\n';
const ENTRY_START = / {4}"[^"\\\p{Cc}]*": (?=\{)/uy;
const ID_OFFSET = '    "'.length;
const AFTER_ID = '": '.length;

interface ParseOptions {
  /** These stores were parsed earlier. An entry that one of them holds is not checked again. */
  seen?: Store[];
  /**
   * Accepts missing or extra commas between entries. A side taken from conflict markers needs this, because its commas
   * depend on lines of the other side.
   */
  anyCommas?: boolean;
}

interface Lines {
  entries: Map<string, string>;
  unseen: [id: string, line: string][];
}

/** Returns the unparsed entries of a store that has one entry per line, or `undefined` for any other layout. */
export function entryLines(text: string, { seen = [], anyCommas }: ParseOptions): Lines | undefined {
  if (!text.startsWith(OPENING) || !text.endsWith(CLOSING)) return undefined;
  const lines: Lines = { entries: new Map(), unseen: [] };
  const last = text.length - CLOSING.length;
  const seenIds = [...(seen[0]?.entries.keys() ?? [])];
  let next = 0;
  // This loop dominates the time to read a large store, so it avoids splitting and copying the text.
  for (let start = OPENING.length, count = 1; start <= last; count++) {
    ENTRY_START.lastIndex = start;
    if (!ENTRY_START.test(text)) return undefined;
    const valueStart = ENTRY_START.lastIndex;
    const end = text.indexOf('\n', valueStart);
    const hasComma = text[end - 1] === ',';
    if (hasComma === (end === last) && !anyCommas) return undefined;
    const name = text.slice(start + ID_OFFSET, valueStart - AFTER_ID);
    while ((seenIds[next] ?? name) !== name && (seenIds[next] ?? name) < name) next++;
    // Reusing the other store's id string saves hashing it again.
    const id = seenIds[next] === name ? (seenIds[next++] ?? name) : name;
    const line = text.slice(valueStart, hasComma ? end - 1 : end);
    const known = seenLine(seen, id, line);
    if (known === undefined) lines.unseen.push([id, line]);
    if (lines.entries.set(id, known ?? line).size < count) return undefined;
    start = end + 1;
  }
  return lines;
}

/** Returns another store's copy of the same line. Sharing one string makes later comparisons instant. */
function seenLine(seen: Store[], id: string, line: string): string | undefined {
  for (const { entries } of seen) {
    const known = entries.get(id);
    if (known === line) return known;
  }
  return undefined;
}

function parseAnyLayout(text: string, file: string): Store {
  const line = firstConflictLine(text);
  if (line !== undefined) {
    const place = { file, line, column: 1 };
    throw new TendError('holds conflict markers. Run `tend annotations merge`.', { rule: 'conflict-markers', place });
  }
  const document = parseStrictJson(text, file);
  const annotations = own(document, 'annotations');
  const version = own(document, 'version') ?? 1;
  if (!isObject(document) || !isObject(annotations) || typeof version !== 'number') {
    const cause = isObject(annotations) ? '"version" must be a number' : 'it needs an "annotations" object';
    const reason = `not an annotation store: ${cause}, as in {"version": 1, "annotations": {}}.`;
    throw new TendError(reason, { rule: 'not-a-store', place: { file } });
  }
  return {
    header: { ...withKey(document, 'annotations', undefined), version: Math.max(1, version) },
    entries: new Map(Object.entries(annotations).map(([id, entry]) => [id, entryText(id, entry)])),
  };
}

/** Reads a store in any JSON layout. A missing or blank file has no entries. */
export function parseStore(source: string | undefined, file: string, options: ParseOptions = {}): Store {
  requireHeapFor('read', source, file);
  const text = plainText(source ?? '');
  if (text.trim() === '') return emptyStore();
  const lines = entryLines(text, options);
  if (lines?.unseen.every(([id, line]) => isCanonical(id, line))) return { ...emptyStore(), entries: lines.entries };
  return parseAnyLayout(lines && options.anyCommas ? withCommas(lines.entries) : text, file);
}

function withCommas(entries: Map<string, string>): string {
  return OPENING + [...entries].map(([id, line]) => `    "${id}": ${line}`).join(',\n') + CLOSING;
}

/** Returns the line on which each entry starts, in any layout. */
export function entryLineNumbers(text: string): Map<string, number> {
  const numbers = new Map<string, number>();
  for (const [at, line] of text.split('\n').entries()) {
    const key = parseOrUndefined(/^\s*("(?:[^"\\]|\\.){1,1000}")\s*:/.exec(line)?.[1]);
    // An id also appears as a key of other entries' baselines, where a hash follows it.
    if (typeof key === 'string' && !(numbers.has(key) && /"\s*,?\s*$/.test(line))) numbers.set(key, at + 1);
  }
  return numbers;
}
