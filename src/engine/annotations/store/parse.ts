import { TendError } from '../../../base/errors.ts';
import { firstConflictLine } from '../../../base/git/conflict-markers.ts';
import { isObject, type Json, own, parseOrUndefined, withKey } from '../../../base/json.ts';
import { parseStrictJson } from '../../../base/strict-json.ts';
import { plainText } from '../../../base/text.ts';
import { emptyStore, entryText, type Store } from './store.ts';

const OPENING = '{\n  "version": 1,\n  "annotations": {\n';
const CLOSING = '\n  }\n}\n';
const ENTRY_START = /^ {4}"([^"\\\p{Cc}]*)": (?=\{)/u;

interface ParseOptions {
  /** Stores already read. An entry that one of them holds needs no second look. */
  seen?: Store[];
  /** For a side cut out of conflict markers, whose commas depend on lines that went to the other side. */
  anyCommas?: boolean;
}

/** The unparsed entries of a text in the one-entry-a-line layout; `undefined` for any other text. */
export function entryLines(text: string, anyCommas = false): Map<string, string> | undefined {
  if (!text.startsWith(OPENING) || !text.endsWith(CLOSING)) return undefined;
  const lines = text.slice(OPENING.length, -CLOSING.length).split('\n');
  const entries = new Map<string, string>();
  for (const line of lines) {
    const id = ENTRY_START.exec(line)?.[1];
    const hasComma = line.endsWith(',');
    const isLast = entries.size === lines.length - 1;
    if (id === undefined || entries.has(id) || (hasComma === isLast && !anyCommas)) return undefined;
    entries.set(id, line.slice(id.length + 8, hasComma ? -1 : undefined));
  }
  return entries;
}

/** A line that equals its canonical form can hide neither a repeated key nor a rounded number. */
function isCanonical(id: string, text: string): boolean {
  try {
    return entryText(id, JSON.parse(text) as Json) === text;
  } catch {
    return false;
  }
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
    const reason = 'not an annotation store: it must have the form {"version": 1, "annotations": {…}}.';
    throw new TendError(reason, { rule: 'not-a-store', place: { file } });
  }
  return {
    header: { ...withKey(document, 'annotations', undefined), version: Math.max(1, version) },
    entries: new Map(Object.entries(annotations).map(([id, entry]) => [id, entryText(id, entry)])),
  };
}

/** Reads a store in any JSON layout. A missing or blank file has no entries. */
export function parseStore(
  source: string | undefined,
  file: string,
  { seen = [], anyCommas }: ParseOptions = {},
): Store {
  const text = plainText(source ?? '');
  if (text.trim() === '') return emptyStore();
  const entries = entryLines(text, anyCommas);
  if (!entries) return parseAnyLayout(text, file);
  for (const [id, line] of entries) {
    if (seen.some((store) => store.entries.get(id) === line) || isCanonical(id, line)) continue;
    return parseAnyLayout(anyCommas ? withCommas(entries) : text, file);
  }
  return { ...emptyStore(), entries };
}

function withCommas(entries: Map<string, string>): string {
  return OPENING + [...entries].map(([id, line]) => `    "${id}": ${line}`).join(',\n') + CLOSING;
}

/** The line on which each entry starts, in any layout. */
export function entryLineNumbers(text: string): Map<string, number> {
  const numbers = new Map<string, number>();
  for (const [at, line] of text.split('\n').entries()) {
    const key = parseOrUndefined(/^\s*("(?:[^"\\]|\\.){1,1000}")\s*:/.exec(line)?.[1]);
    // An id also appears as a key of other entries' baselines, where a hash follows it.
    if (typeof key === 'string' && !(numbers.has(key) && /"\s*,?\s*$/.test(line))) numbers.set(key, at + 1);
  }
  return numbers;
}
