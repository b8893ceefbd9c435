import { TendError } from '../../base/errors.ts';
import { type Json, type JsonObject, type MaybeJson, own, withKey } from '../../base/json.ts';
import { asPythonText, fillText, isRounded, lookUp, placeholdersIn, type Scope } from '../patterns/placeholders.ts';
import type { ValueType, Workflow } from '../schemas/workflow.ts';

export interface Alert {
  alertVars: JsonObject;
  incidentId: Json;
  /** These variables come from the knowledge base, and override others of the same name. */
  context: JsonObject;
}

const NUMBER_FORMS = { integer: /^[-+]?\d+$/, float: /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i };

/** Converts a value to its declared type. Returns null if it cannot be converted. */
export function convert(value: MaybeJson, type: ValueType): Json {
  if (isRounded(value) && (type === 'integer' || type === 'float')) return Number(value);
  const text = asPythonText(value);
  if (text === undefined || type === 'string') return text ?? null;
  if (type === 'boolean') return /^(true|false)$/i.test(text.trim()) ? /true/i.test(text) : null;
  if (typeof value === 'boolean') return Number(value);
  return NUMBER_FORMS[type].test(text.trim()) ? Number(text) : null;
}

export function assign(scope: Scope, name: string, value: Json, type?: ValueType): Scope {
  if (name === 'incident_id') return scope;
  const others = scope.floats.filter((other) => other !== name);
  return { variables: withKey(scope.variables, name, value), floats: type === 'float' ? [...others, name] : others };
}

function sourceValue(source: string, scope: Scope): MaybeJson {
  const [only, second] = placeholdersIn(source);
  if (only && !second && /^\{\{.*\}\}$/.test(source.trim())) return lookUp(scope.variables, only);
  const filled = fillText(source, scope);
  return 'text' in filled ? filled.text : undefined;
}

/**
 * Returns the variables that a run starts with. Every input is required, and `problem` names the first one that is
 * missing or has the wrong type.
 */
export function initialScope(
  { inputs = [] }: Workflow,
  { alertVars, incidentId, context }: Alert,
): { scope: Scope; problem?: string } {
  let scope: Scope = { variables: { ...alertVars, alert_vars: alertVars, incident_id: incidentId }, floats: [] };
  for (const { name, type, source } of inputs) {
    const given = source === undefined ? own(alertVars, name) : sourceValue(source, scope);
    const value = convert(given, type);
    if (value === null)
      return {
        scope,
        problem: `input ${name} ${given === undefined || given === null ? 'is missing' : `is not of type ${type}`}`,
      };
    scope = assign(scope, name, value, type);
  }
  return { scope: Object.entries(context).reduce((result, [name, value]) => assign(result, name, value), scope) };
}

/** Reads a variable as a person types it, which is `name=value`. */
export function variableFrom(pair: string): [string, string] {
  const [, name, value] = /^\s*([A-Za-z_]\w*)\s*=(.*)$/s.exec(pair) ?? [];
  if (name === undefined || value === undefined) throw new TendError(`"${pair}" is not a variable. Write name=value.`);
  return [name, value.trim()];
}
