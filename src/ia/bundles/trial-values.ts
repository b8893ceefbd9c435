import { orUndefined } from '../../base/errors.ts';
import type { Json } from '../../base/json.ts';
import { exampleOf } from '../patterns/example.ts';
import { asPythonText, bareName, fillMessage, fillPattern, type Scope, withDummies } from '../patterns/placeholders.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import { checksIn, type Output, type Step, type Workflow } from '../schemas/workflow.ts';
import { type Expression, parseCondition } from '../workflow/conditions.ts';
import { outputSource } from '../workflow/validation.ts';

// Generates variable values and device outputs that are likely to send a run down different branches.

const MAX_COMBINATIONS = 24;
const FILLER = '(other output)';

function valuesNear(value: Json): Json[] {
  if (typeof value === 'number') return [value, value + 1, value - 1];
  if (typeof value === 'boolean') return [true, false];
  return value === null ? [null] : [value, 'other'];
}

function comparedIn(expression: Expression): [name: string, value: Json][] {
  if (expression.kind === 'name')
    return [
      [expression.name, true],
      [expression.name, false],
    ];
  if (expression.kind === 'not') return comparedIn(expression.operand);
  if (expression.kind === 'value') return [];
  const { operands } = expression;
  if (expression.kind !== 'compare') return operands.flatMap(comparedIn);
  const values = operands.flatMap((operand) => (operand.kind === 'value' ? valuesNear(operand.value) : []));
  return operands.flatMap((operand) =>
    operand.kind === 'name'
      ? (values.length > 0 ? values : [1, 2]).map((value): [string, Json] => [operand.name, value])
      : [],
  );
}

/** Returns, for each variable, the values that conditions compare it with and the values next to those. */
export function boundaryValues({ steps }: Workflow): Map<string, Json[]> {
  const found = new Map<string, Json[]>();
  for (const { condition } of steps.flatMap(({ action_select }) =>
    action_select.flatMap(({ conditions }) => conditions),
  )) {
    const expression = orUndefined(() => parseCondition(condition));
    for (const [used, value] of expression ? comparedIn(expression) : []) {
      const name = bareName(used);
      found.set(name, [...new Set([...(found.get(name) ?? []), value])]);
    }
  }
  return found;
}

/** Returns ways to give each key one of its values or to leave it unset. The first way leaves every key unset. */
export function combinations<Key, Value>(choices: [Key, Value[]][]): Map<Key, Value>[] {
  const all = [new Map<Key, Value>()];
  for (const [key, values] of choices) {
    const extended = all.flatMap((chosen) => values.map((value) => new Map(chosen).set(key, value)));
    all.push(...extended.slice(0, MAX_COMBINATIONS));
  }
  return all;
}

function examplesOf(template: string, outputs: Output[], scope: Scope, boundaries: Map<string, Json[]>): string[] {
  const filled = fillPattern(template, scope);
  const pattern = orUndefined(() => compilePattern('text' in filled ? filled.text : withDummies(template)));
  const choices = outputs.flatMap(({ name, source }): [number, (string | undefined)[]][] => {
    const group = outputSource(source);
    return typeof group === 'number' ? [[group, (boundaries.get(name) ?? []).map((value) => asPythonText(value))]] : [];
  });
  return pattern ? combinations(choices).map((values) => exampleOf(pattern, values)) : [];
}

/**
 * Returns the outputs to try for a step's command, or for its logs if `command` is undefined. If a check has several
 * commands, only the first gets output that matches.
 */
export function outputsToTry(
  step: Step,
  command: string | undefined,
  scope: Scope,
  boundaries: Map<string, Json[]>,
): string[] {
  const examples = checksIn(step.validation).flatMap(({ check: { eval_cli: cli, eval_logs: logs } }) => {
    const check = command === undefined ? logs : cli && fillMessage(cli.commands[0] ?? '', scope) === command && cli;
    return check ? examplesOf(check.pattern, check.outputs ?? [], scope, boundaries) : [];
  });
  return [...examples, FILLER];
}
