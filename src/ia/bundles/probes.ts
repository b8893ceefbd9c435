import { orNothing } from '../../base/errors.ts';
import type { Json } from '../../base/json.ts';
import { exampleOf } from '../patterns/example.ts';
import { asPythonText, bareName, fillMessage, fillPattern, type Scope, withDummies } from '../patterns/placeholders.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import { checksIn, type Output, type Step, type Workflow } from '../schemas/workflow.ts';
import { type Expression, parseCondition } from '../workflow/conditions.ts';
import { outputSource } from '../workflow/validation.ts';

// Values and device outputs that are likely to send a run down different branches.

const MAX_COMBINATIONS = 24;
const FILLER = '(other output)';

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
  const near = (value: Json): Json[] =>
    typeof value === 'number'
      ? [value, value + 1, value - 1]
      : typeof value === 'boolean'
        ? [true, false]
        : value === null
          ? [null]
          : [value, 'other'];
  const values = operands.flatMap((operand) => (operand.kind === 'value' ? near(operand.value) : []));
  return operands.flatMap((operand) =>
    operand.kind === 'name'
      ? (values.length > 0 ? values : [1, 2]).map((value): [string, Json] => [operand.name, value])
      : [],
  );
}

/** For each variable, the values that conditions compare it with, and their neighbours. */
export function tellingValues({ steps }: Workflow): Map<string, Json[]> {
  const found = new Map<string, Json[]>();
  for (const { condition } of steps.flatMap(({ action_select }) =>
    action_select.flatMap(({ conditions }) => conditions),
  )) {
    const expression = orNothing(() => parseCondition(condition));
    for (const [used, value] of expression ? comparedIn(expression) : []) {
      const name = bareName(used);
      found.set(name, [...new Set([...(found.get(name) ?? []), value])]);
    }
  }
  return found;
}

/** Ways to give each key one of its values, or none. The first gives none. */
export function combinations<Key, Value>(choices: [Key, Value[]][]): Map<Key, Value>[] {
  const all = [new Map<Key, Value>()];
  for (const [key, values] of choices) {
    const extended = all.flatMap((chosen) => values.map((value) => new Map(chosen).set(key, value)));
    all.push(...extended.slice(0, MAX_COMBINATIONS));
  }
  return all;
}

function examplesOf(template: string, outputs: Output[], scope: Scope, telling: Map<string, Json[]>): string[] {
  const filled = fillPattern(template, scope);
  const pattern = orNothing(() => compilePattern('text' in filled ? filled.text : withDummies(template)));
  const choices = outputs.flatMap(({ name, source }): [number, (string | undefined)[]][] => {
    const group = outputSource(source);
    return typeof group === 'number' ? [[group, (telling.get(name) ?? []).map((value) => asPythonText(value))]] : [];
  });
  return pattern ? combinations(choices).map((values) => exampleOf(pattern, values)) : [];
}

/** Outputs to try for a step's command or, with none, for its logs. Of a check's commands, the first carries the match. */
export function outputsToTry(
  step: Step,
  command: string | undefined,
  scope: Scope,
  telling: Map<string, Json[]>,
): string[] {
  const examples = checksIn(step.validation).flatMap(({ check: { eval_cli: cli, eval_logs: logs } }) => {
    const check = command === undefined ? logs : cli && fillMessage(cli.commands[0] ?? '', scope) === command && cli;
    return check ? examplesOf(check.pattern, check.outputs ?? [], scope, telling) : [];
  });
  return [...examples, FILLER];
}
