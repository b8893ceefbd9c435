import { isObject, parseOrUndefined } from '../base/json.ts';

// Clients and models send `null` or `""` for an argument that they mean to leave out, and numbers, booleans and objects as
// strings. Each is corrected here, for every tool, wherever the schema leaves no doubt about what was meant.

export interface JsonSchema {
  type?: string | string[];
  anyOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
}

const typesOf = ({ type = [], anyOf = [] }: JsonSchema): string[] =>
  [type, ...anyOf.map(typesOf)].flat().map((name) => (name === 'integer' ? 'number' : name));

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function converted(value: unknown, schema: JsonSchema): unknown {
  const types = typesOf(schema);
  if (typeof value === 'string') {
    // Python's `True` is no JSON, and models that write Python send it.
    const parsed = parseOrUndefined(/^(true|false)$/i.test(value) ? value.toLowerCase() : value);
    const isListOfTexts = Array.isArray(parsed) && parsed.every((item) => typeof item === 'string');
    // Where a text would do too, it stays one unless it is plainly a list.
    if (types.includes(typeOf(parsed)) && (!types.includes('string') || isListOfTexts)) return parsed;
  }
  if (types.length === 0 || types.includes(typeOf(value))) return value;
  // A text in the place of a list may be one item or several, so it is left for the schema to refuse.
  return types.includes('string') && (typeof value === 'number' || typeof value === 'boolean') ? String(value) : value;
}

export function normalizeArguments(
  args: Record<string, unknown>,
  { properties = {}, required = [] }: JsonSchema,
): Record<string, unknown> {
  const entries = Object.entries(args).flatMap(([name, value]) => {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!schema) return [[name, value]];
    if ((value === null || value === '') && !required.includes(name)) return [];
    const typed = converted(value, schema);
    return [[name, schema.properties && isObject(typed) ? normalizeArguments(typed, schema) : typed]];
  });
  return Object.fromEntries(entries);
}
