import { isObject, type Json, type JsonObject, type MaybeJson, own } from '../../../base/json.ts';

/** An entry has the shape that repovine requires, and may have other keys too. */
export interface Entry extends JsonObject {
  contentHash: string;
  updatedAt: string;
  annotation: JsonObject;
}

export const EFFECT_KINDS = [
  'io-read',
  'io-write',
  'state-local',
  'state-global',
  'process',
  'concurrency',
  'time',
  'subscribe',
  'external',
  'resource',
  'pure',
];
export const RISK_SCOPES = ['local', 'consumer', 'boundary'];
const NODE_TYPES = ['module', 'template', 'export-symbol', 'domain', 'runtime-resource'];

interface Shape {
  expected: string;
  fits(value: MaybeJson): boolean;
}

const isText = (value: MaybeJson): value is string => typeof value === 'string';
const isOneOf = (words: string[], value: MaybeJson): boolean => isText(value) && words.includes(value);
const isOptionalText = (value: MaybeJson): boolean => value === undefined || isText(value);

function isEffect(item: Json): boolean {
  return (
    isObject(item) &&
    isOneOf(EFFECT_KINDS, item.kind) &&
    isOptionalText(item.subtype) &&
    isOptionalText(item.description)
  );
}

function isRisk(item: Json): boolean {
  return (
    isText(item) ||
    (isObject(item) && isText(item.text) && (item.scope === undefined || isOneOf(RISK_SCOPES, item.scope)))
  );
}

const TEXT: Shape = { expected: 'text', fits: isText };
const NUMBER: Shape = { expected: 'a number', fits: (value) => typeof value === 'number' };
const LIST: Shape = { expected: 'a list of texts', fits: (value) => Array.isArray(value) && value.every(isText) };
const MAP: Shape = {
  expected: 'a map of names to texts',
  fits: (value) => isObject(value) && Object.values(value).every(isText),
};
const TEXT_OR_MAP: Shape = { expected: `text or ${MAP.expected}`, fits: (value) => isText(value) || MAP.fits(value) };

/** Lists the fields of an annotation, in the order in which they are written. */
export const ANNOTATION_FIELDS = new Map<string, Shape>([
  ['summary', TEXT],
  ['keyExports', MAP],
  ['assumptions', LIST],
  [
    'sideEffects',
    {
      expected: `a list of at least one {kind, subtype?, description?}, where kind is one of ${EFFECT_KINDS.join(', ')}`,
      fits: (value) => Array.isArray(value) && value.length > 0 && value.every(isEffect),
    },
  ],
  [
    'risks',
    {
      expected: `a list of texts or {text, scope?}, where scope is one of ${RISK_SCOPES.join(', ')}`,
      fits: (value) => Array.isArray(value) && value.every(isRisk),
    },
  ],
  ['patterns', LIST],
  ['flowDescription', TEXT],
  ['invariants', LIST],
  ['extensionPoints', LIST],
  ['integrationPoints', TEXT_OR_MAP],
  ['stateShape', TEXT_OR_MAP],
  ['dataFlow', TEXT_OR_MAP],
  ['envDependencies', MAP],
  [
    'propagationSlice',
    {
      expected: '{anchor, entrypointId?, path, reviewedAt}',
      fits: (value) =>
        isObject(value) &&
        isText(value.anchor) &&
        isOptionalText(value.entrypointId) &&
        LIST.fits(value.path) &&
        isText(value.reviewedAt),
    },
  ],
]);

/** Lists the keys of an entry, in the order in which they are written. */
export const ENTRY_KEYS = new Map<string, Shape>([
  ['contentHash', TEXT],
  ['pass', NUMBER],
  ['updatedAt', TEXT],
  ['annotation', { expected: 'an object', fits: isObject }],
  ['importBaseline', MAP],
  ['schemaVersion', NUMBER],
  ['nodeType', { expected: `one of ${NODE_TYPES.join(', ')}`, fits: (value) => isOneOf(NODE_TYPES, value) }],
]);

function firstProblem(object: MaybeJson, shapes: Map<string, Shape>, required: string[]): string | undefined {
  if (!isObject(object)) return 'it must be an object';
  const missing = required.find((key) => object[key] === undefined);
  if (missing) return `${missing} is missing`;
  const wrong = Object.keys(object).find((key) => shapes.get(key)?.fits(object[key]) === false);
  return wrong && `${wrong} must be ${shapes.get(wrong)?.expected}`;
}

/** Returns the reason why repovine would reject this entry, or `undefined` if it is valid. */
export function shapeProblem(entry: MaybeJson): string | undefined {
  return (
    firstProblem(entry, ENTRY_KEYS, ['contentHash', 'updatedAt', 'annotation']) ??
    firstProblem(own(entry, 'annotation'), ANNOTATION_FIELDS, ['summary'])
  );
}

export function isEntry(value: MaybeJson): value is Entry {
  return shapeProblem(value) === undefined;
}

export function entryProblem(id: string, entry: MaybeJson): string | undefined {
  return id === 'root' || id.startsWith('pkg:') ? 'packages and the root cannot have annotations' : shapeProblem(entry);
}

/** Returns whether a field can hold only text. If `key` is given, the question is about that key of the field's map. */
export function holdsOnlyText(field: string, key?: string): boolean {
  const shape = ANNOTATION_FIELDS.get(field);
  if (key === undefined) return shape === TEXT;
  if (field === 'propagationSlice') return ['anchor', 'entrypointId', 'reviewedAt'].includes(key);
  return shape === MAP || shape === TEXT_OR_MAP;
}

/** Returns the entry's `pass` or `schemaVersion`. Each defaults to 1. */
export function counterOf(entry: MaybeJson, key: 'pass' | 'schemaVersion'): number {
  const value = own(entry, key);
  return typeof value === 'number' ? value : 1;
}

/**
 * Returns the entry with a higher `pass` and a new date. A running repovine reverts an edit that does not raise `pass`.
 */
export function restamped(entry: MaybeJson, previous: MaybeJson, now: Date): MaybeJson {
  if (!isEntry(entry)) return entry;
  const pass = Math.max(counterOf(entry, 'pass'), counterOf(previous, 'pass')) + 1;
  return { ...entry, pass, updatedAt: now.toISOString() };
}
