import type * as z from 'zod';
import type { Finding } from './findings.ts';
import { isObject, type Json, type MaybeJson, own } from './json.ts';
import { UNIT_SECONDS } from './times.ts';
import type { Path, YamlFile } from './yaml.ts';

interface SchemaProblem {
  path: Path;
  message: string;
  ofKey?: boolean;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  object: 'a mapping',
  record: 'a mapping',
  array: 'a list',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

/**
 * The spellings that a format no longer accepts. `keys` maps an old key to advice, and `values` maps an old value to
 * its replacement.
 */
export interface OlderSpellings {
  keys: Map<string, string>;
  values: Map<string, string>;
}

function valueAt(data: Json, path: Path): MaybeJson {
  return path.reduce<MaybeJson>(
    (value, step) => (Array.isArray(value) ? value[Number(step)] : own(value, String(step))),
    data,
  );
}

function wrongType(name: string, expected: string, value: MaybeJson): string {
  const [, amount, unit = ''] = /^(\d+) ?([smhd]?)$/.exec(typeof value === 'string' ? value : '') ?? [];
  const rule = `${name} must be ${TYPE_NAMES[expected] ?? expected}`;
  if (value === undefined) return `${name} is required`;
  if (name === 'id' && typeof value === 'number') return `${rule}, with its prefix, as in "E${value}"`;
  if (amount && (expected === 'number' || expected === 'int'))
    return `${rule}: write ${Number(amount) * (UNIT_SECONDS[unit] ?? 1)}`;
  if (value === null && expected === 'object') return `${rule}: write "${name}: {}" if it has no fields`;
  return expected === 'string' && typeof value !== 'object' ? `${rule}: put it in quotes` : rule;
}

function wrongValue(name: string, allowed: unknown[], value: MaybeJson, older?: OlderSpellings): string {
  if (value === undefined) return `${name} is required`;
  const current = older?.values.get(String(value));
  if (current) return `"${value}" is an older spelling. Write ${current}`;
  const rule = `${name} must be ${allowed.length > 1 ? 'one of ' : ''}${allowed.join(', ')}`;
  const isQuoted = typeof value === 'string' && allowed.some((each) => String(each) === value);
  return isQuoted ? `${rule}: write it without quotes` : rule;
}

function tooSmall(name: string, { origin, minimum }: z.core.$ZodIssueTooSmall): string {
  if (origin === 'array') return `${name} must not be empty`;
  return `${name} must be at least ${minimum}${origin === 'string' ? ' characters long' : ''}`;
}

function describeIssue(issue: z.core.$ZodIssue, data: Json, above: Path, older?: OlderSpellings): SchemaProblem[] {
  const path = [...above, ...issue.path];
  const name = path.findLast((step) => typeof step === 'string')?.toString() ?? 'the file';
  const value = valueAt(data, path);
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => ({
        path: [...path, key],
        ofKey: true,
        message: [`unknown key "${key}"`, older?.keys.get(key)].filter(Boolean).join('. '),
      }));
    case 'invalid_type':
      return [{ path, message: wrongType(name, issue.expected, value) }];
    case 'invalid_value':
      return [{ path, message: wrongValue(name, issue.values, value, older) }];
    case 'too_small':
      return [{ path, message: tooSmall(name, issue) }];
    case 'too_big':
      return [{ path, message: `${name} must be at most ${issue.maximum}` }];
    case 'invalid_union': {
      // The alternative whose outer type fits is the one that was meant.
      const meant = issue.errors.find((issues) =>
        issues.every((inner) => inner.path.length > 0 || inner.code !== 'invalid_type'),
      );
      if (meant && (isObject(value) || Array.isArray(value)))
        return meant.flatMap((inner) => describeIssue(inner, data, path, older));
      return [
        { path, message: value === undefined ? `${name} is required` : `${name} cannot hold this kind of value` },
      ];
    }
    default:
      return [{ path, message: `${name} ${issue.message}` }];
  }
}

export function schemaFindings(
  error: z.ZodError,
  { data, positionOf }: YamlFile,
  file: string,
  older?: OlderSpellings,
): Finding[] {
  return error.issues
    .flatMap((issue) => describeIssue(issue, data, [], older))
    .map(({ path, message, ofKey }) => ({
      severity: 'error',
      rule: 'schema',
      file,
      ...positionOf(path, ofKey),
      message: `${message}.`,
    }));
}
