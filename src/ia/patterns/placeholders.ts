import { type JsonObject, type MaybeJson, own } from '../../base/json.ts';
import { escapeForPattern } from './python-regex.ts';

const PLACEHOLDER = /\{\{\s*([A-Za-z_][A-Za-z0-9_.]*)\s*\}\}/g;
/** Any of these would let a captured value add a command, redirect one, or open a device's help. */
const UNSAFE_IN_COMMAND = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}|;?&<>`]|\{\{|\}\}/u;

/** A device takes what follows one for another command. */
export const LINE_BREAK = /[\n\v\f\r\x85\u2028\u2029]/;

export interface Scope {
  variables: JsonObject;
  /** The variables declared as floats, which Python prints as `54.0`. */
  floats: string[];
}

/** The text with its values, or why it cannot have them. */
export type Filled = { text: string } | { problem: string };

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/** An alert's variable can be named with its prefix or without. */
export const bareName = (name: string): string => name.replace(/^alert_vars\./, '');

/** Dots descend into mappings. */
export function lookUp(variables: JsonObject, name: string): MaybeJson {
  return name.split('.').reduce<MaybeJson>(own, variables);
}

/** Past 2^53 a number may have lost digits. It can still be compared, but no longer be written out. */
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

/** A placeholder with no value stays as it is. */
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

/** A task for a person may have several lines. Its values are held to the rules of a command's. */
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

/** For checking that a pattern compiles, before any value is known. */
export function withDummies(template: string): string {
  return template.replace(PLACEHOLDER, '1');
}
