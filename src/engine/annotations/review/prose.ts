import { TendError } from '../../../base/errors.ts';
import { equal, isObject, type Json, type MaybeJson, objectFrom, own } from '../../../base/json.ts';
import { parseStrictJson, restoreNumbers } from '../../../base/strict-json.ts';
import { plainText } from '../../../base/text.ts';
import { isEntry, RISK_SCOPES } from '../store/schema.ts';

/**
 * A notation is how a value is written for a person: as plain text, as one item per line, as one `name: text` per line,
 * or as JSON if no other notation can represent it.
 */
export type Notation = 'text' | 'list' | 'map' | 'json';

const RISK = new RegExp(`^\\[(${RISK_SCOPES.join('|')})\\] +(.*)$`, 'i');
const EFFECT = /^([\w-]+)(?: *\(([^)]*)\))?(?: *: *(.*))?$/;

/**
 * Formats a list item. A risk with a scope becomes `[boundary] text`, and a side effect `kind (subtype): description`.
 */
export function itemAsProse(item: Json): string {
  if (typeof item === 'string') return item;
  const [text, scope, kind, subtype, description] = ['text', 'scope', 'kind', 'subtype', 'description'].map((key) =>
    own(item, key),
  );
  const keys = isObject(item) ? Object.keys(item).length : 0;
  const isMadeOf = (...values: MaybeJson[]): boolean =>
    values.filter((value) => typeof value === 'string').length === keys;
  if (text && scope && isMadeOf(text, scope)) return `[${scope}] ${text}`;
  if (kind && isMadeOf(kind, subtype, description))
    return `${kind}${subtype ? ` (${subtype})` : ''}${description ? `: ${description}` : ''}`;
  return restoreNumbers(JSON.stringify(item));
}

function itemFromProse(field: string, line: string): Json {
  const [, scope, text] = (field === 'risks' && RISK.exec(line)) || [];
  if (scope && text) return { text, scope: scope.toLowerCase() };
  if (field !== 'sideEffects') return line;
  const [, kind = line, subtype, description] = EFFECT.exec(line) ?? [];
  return objectFrom(Object.entries({ kind: kind.toLowerCase(), subtype, description }));
}

export function asProse(value: MaybeJson, notation: Notation): string {
  if (value === undefined) return '';
  if (notation === 'list' && Array.isArray(value))
    return value.map((item) => `- ${itemAsProse(item).replaceAll('\n', '\n  ')}`).join('\n');
  if (notation === 'map' && isObject(value))
    return Object.entries(value)
      .map(([key, text]) => `${key}: ${itemAsProse(text)}`)
      .join('\n');
  return notation === 'text' && typeof value === 'string' ? value : restoreNumbers(JSON.stringify(value, null, 2));
}

function mapFromProse(lines: string[]): Json {
  const map = new Map<string, string>();
  for (const line of lines) {
    const [, key, text = ''] = /^(.+?) *:(?: +(.*))?$/.exec(line) ?? /^(.+?):(.*)$/.exec(line) ?? [];
    if (key === undefined) throw new TendError(`Not saved: each line must read "name: text", but one is "${line}".`);
    if (map.has(key)) throw new TendError(`Not saved: "${key}" appears twice. Keep one of the lines.`);
    map.set(key, text);
  }
  return objectFrom(map);
}

/** Parses text in the given notation. Blank text means that there is no value. */
export function fromProse(field: string, source: string, notation: Notation): MaybeJson {
  const text = plainText(source).trim();
  if (text === '') return undefined;
  if (notation === 'text') return text;
  if (notation === 'json') return parseStrictJson(text, 'your edit');
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return notation === 'map'
    ? mapFromProse(lines)
    : lines.map((line) => itemFromProse(field, line.replace(/^[-*•] +/, '')));
}

/** Returns the notation that suits a value's type. */
function notationOf(value: MaybeJson): Notation {
  if (Array.isArray(value)) return 'list';
  if (isObject(value)) return Object.values(value).every((inner) => typeof inner === 'string') ? 'map' : 'json';
  return value === undefined || typeof value === 'string' ? 'text' : 'json';
}

/** Returns the simplest notation in which the value can be written and parsed back unchanged. */
export function notationToEdit(field: string, value: MaybeJson): Notation {
  const notation = notationOf(value);
  if (notation === 'text') return notation;
  try {
    return equal(fromProse(field, asProse(value, notation), notation), value) ? notation : 'json';
  } catch {
    return 'json';
  }
}

/** Formats a value for display. For an entry it shows the annotation, limited to `fields` if they are given. */
export function describeValue(value: Json, fields?: string[]): string {
  if (!isEntry(value)) return asProse(value, notationOf(value));
  const shown = Object.entries(value.annotation).filter(([field]) => !fields || fields.includes(field));
  return shown
    .map(([field, inner]) => `${field}:${typeof inner === 'string' ? ' ' : '\n'}${asProse(inner, notationOf(inner))}`)
    .join('\n');
}
