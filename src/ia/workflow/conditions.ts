import { TendError } from '../../base/errors.ts';
import { equal, type Json, type JsonObject } from '../../base/json.ts';
import { lookUp } from '../patterns/placeholders.ts';

export type Expression =
  | { kind: 'value'; value: Json }
  | { kind: 'name'; name: string }
  | { kind: 'not'; operand: Expression }
  | { kind: 'and' | 'or'; operands: Expression[] }
  | { kind: 'compare'; operands: Expression[]; operators: string[] };

const MAX_LENGTH = 2000;
const NAME = /[A-Za-z_][\w.]*/.source;
const NUMBER = /-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/.source;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/.source;
/** The first group captures the name in a `{{ placeholder }}`, and the second captures any other token. */
const TOKEN = new RegExp(String.raw`\s*(?:\{\{\s*(${NAME})\s*\}\}|(${NUMBER}|${STRING}|${NAME}|[=!<>]=|\S))`, 'gs');
const CONSTANTS = new Map<string, Json>([
  ['True', true],
  ['true', true],
  ['False', false],
  ['false', false],
  ['None', null],
]);
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];
const KEYWORDS = ['and', 'or', 'not', 'in', 'is'];
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'" };

function unquote(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(
      /\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))/gs,
      (written, byte?: string, unit?: string, other: string = '') =>
        other ? (ESCAPES[other] ?? written) : String.fromCharCode(Number.parseInt(byte ?? unit ?? '', 16)),
    );
}

export const isDefault = (condition: string): boolean => condition.trim() === 'default';

/** Parses a subset of Python's expressions: comparisons, `and`, `or`, `not` and parentheses. */
export function parseCondition(text: string): Expression {
  if (isDefault(text)) return { kind: 'value', value: true };
  const fail = (reason: string): never => {
    throw new TendError(reason, { rule: 'invalid-condition' });
  };
  if (text.length > MAX_LENGTH) fail(`a condition can have at most ${MAX_LENGTH} characters`);
  const tokens = [...text.matchAll(TOKEN)].map(([, name, other]) => name ?? other ?? '').reverse();
  const skip = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const unexpected = (token: string | undefined): never =>
    fail(
      token === undefined
        ? 'the condition ends too soon'
        : `unexpected ${token} in the condition, which can only compare values and use and, or and not`,
    );

  const atom = (): Expression => {
    const token = tokens.pop() ?? unexpected(undefined);
    const constant = CONSTANTS.get(token);
    if (constant !== undefined) return { kind: 'value', value: constant };
    if (/^["']./s.test(token)) return { kind: 'value', value: unquote(token) };
    if (/^-?\.?\d/.test(token)) return { kind: 'value', value: Number(token) };
    if (/^[A-Za-z_]/.test(token) && !KEYWORDS.includes(token)) return { kind: 'name', name: token };
    const inner = token === '(' ? disjunction() : unexpected(token);
    return skip(')') ? inner : unexpected(tokens.at(-1));
  };
  const negation = (): Expression => {
    if (skip('not')) return { kind: 'not', operand: negation() };
    const first = atom();
    const operators: string[] = [];
    const operands = [first];
    while (COMPARISONS.includes(tokens.at(-1) ?? '')) {
      operators.push(tokens.pop() ?? '');
      operands.push(atom());
    }
    return operators.length > 0 ? { kind: 'compare', operands, operators } : first;
  };
  const chain = (kind: 'and' | 'or', operand: () => Expression): Expression => {
    const first = operand();
    const operands = [first];
    while (skip(kind)) operands.push(operand());
    return operands.length > 1 ? { kind, operands } : first;
  };
  const disjunction = (): Expression => chain('or', () => chain('and', negation));

  const expression = disjunction();
  return tokens.length > 0 ? unexpected(tokens.at(-1)) : expression;
}

const asNumber = (value: Json): Json => (typeof value === 'boolean' ? Number(value) : value);

/** Compares two values as Python does, except that ordering incomparable values gives false instead of an error. */
export function compare(left: Json, operator: string, right: Json): boolean {
  const a = asNumber(left);
  const b = asNumber(right);
  if (operator === '==' || operator === '!=') return equal(a, b) === (operator === '==');
  let order = Number.NaN;
  if (typeof a === 'number' && typeof b === 'number') order = a - b;
  // UTF-8 sorts by code point, as Python does.
  if (typeof a === 'string' && typeof b === 'string') order = Buffer.compare(Buffer.from(a), Buffer.from(b));
  if (order === 0) return operator.endsWith('=');
  return operator.startsWith('<') ? order < 0 : order > 0;
}

export function isTrue(value: Json): boolean {
  return value !== null && typeof value === 'object' ? Object.keys(value).length > 0 : Boolean(value);
}

export function evaluate(expression: Expression, variables: JsonObject): Json {
  switch (expression.kind) {
    case 'value':
      return expression.value;
    case 'name':
      return lookUp(variables, expression.name) ?? null;
    case 'not':
      return !isTrue(evaluate(expression.operand, variables));
    case 'compare': {
      const values = expression.operands.map((operand) => evaluate(operand, variables));
      return expression.operators.every((operator, at) =>
        compare(values[at] ?? null, operator, values[at + 1] ?? null),
      );
    }
    default: {
      // As in Python, the result is the operand that decided it.
      const values = expression.operands.map((operand) => evaluate(operand, variables));
      const deciding = values.findIndex((value) => isTrue(value) === (expression.kind === 'or'));
      return values.at(deciding) ?? null;
    }
  }
}

export function namesIn(expression: Expression): string[] {
  if (expression.kind === 'name') return [expression.name];
  if (expression.kind === 'not') return namesIn(expression.operand);
  return expression.kind === 'value' ? [] : expression.operands.flatMap(namesIn);
}
