import { type JsonObject, type MaybeJson, own } from '../../base/json.ts';
import { escapeForPattern } from './python-regex.ts';

const PLACEHOLDER = /\{\{\s*([A-Za-z_][A-Za-z0-9_.]*)\s*\}\}/g;
/** Any of these would let a captured value add a command, redirect one, or open a device's help. */
const UNSAFE_IN_COMMAND = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}|;?&<>`]|\{\{|\}\}/u;

/** A device treats the text after any of these characters as another command. */
export const LINE_BREAK = /[\n\v\f\r\x85\u2028\u2029]/;

export interface Scope {
  variables: JsonObject;
  /** These variables are declared as floats, which Python prints as `54.0`. */
  floats: string[];
}

/** The result of filling a template is either the text or the reason why it could not be filled. */
export type Filled = { text: string } | { problem: string };

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/** Removes the prefix `alert_vars.`, which is optional in the name of an alert's variable. */
export const bareName = (name: string): string => name.replace(/^alert_vars\./, '');

/** Returns the value of a variable. Each dot in the name selects a key of a nested mapping. */
export function lookUp(variables: JsonObject, name: string): MaybeJson {
  return name.split('.').reduce<MaybeJson>(own, variables);
}

/** Returns whether a number is above 2^53 and may have lost digits. It can still be compared, but not written out. */
export const isRounded = (value: MaybeJson): boolean =>
  typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;

export function asPythonText(value: MaybeJson, isFloat = false): string | undefined {
  if (value === undefined || value === null || isRounded(value)) return undefined;
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number' && isFloat && Number.isInteger(value)) return value.toFixed(1);
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

const textOf = ({ variables, floats }: Scope, name: string): string | undefined =>
  asPythonText(lookUp(variables, name), floats.includes(name));

/** Fills the placeholders of a message. A placeholder without a value stays as it is. */
export function fillMessage(template: string, scope: Scope): string {
  return template.replace(PLACEHOLDER, (written, name: string) => textOf(scope, name) ?? written);
}

export function fillText(template: string, scope: Scope, encode = (text: string): string => text): Filled {
  const missing = placeholdersIn(template).find((name) => textOf(scope, name) === undefined);
  if (missing !== undefined) {
    const cause = isRounded(lookUp(scope.variables, missing))
      ? 'is too large to be exact unless it is a string'
      : 'has no value';
    return { problem: `variable ${missing} ${cause}` };
  }
  return { text: template.replace(PLACEHOLDER, (_written, name: string) => encode(textOf(scope, name) ?? '')) };
}

export function fillPattern(template: string, scope: Scope): Filled {
  return fillText(template, scope, escapeForPattern);
}

export function fillCommand(template: string, scope: Scope): Filled {
  return LINE_BREAK.test(template) ? { problem: 'a command holds a line break' } : fillTask(template, scope);
}

/** Fills the text of a task for a person. It may have several lines, but its values must be safe in a command. */
export function fillTask(template: string, scope: Scope): Filled {
  for (const name of placeholdersIn(template)) {
    const text = textOf(scope, name);
    const unsafe = UNSAFE_IN_COMMAND.exec(text ?? '')?.[0];
    // `no neighbor {{ ip }} shutdown` without its address is another command.
    if (text?.trim() === '') return { problem: `variable ${name} is empty` };
    if (unsafe) return { problem: `variable ${name} holds ${JSON.stringify(unsafe)}, which could change the command` };
  }
  return fillText(template, scope);
}

/** Fills each placeholder with a dummy value, so that a pattern can be compiled before the real values are known. */
export function withDummies(template: string): string {
  return template.replace(PLACEHOLDER, '1');
}
