import { orUndefined } from '../../base/errors.ts';
import { type Json, objectFrom } from '../../base/json.ts';
import type { Path } from '../../base/yaml.ts';
import { placeholdersIn } from '../patterns/placeholders.ts';
import { checksIn, outputsIn, type Step, type ValueType, type Workflow } from '../schemas/workflow.ts';
import { changeIn } from '../workflow/changes.ts';
import { compare, type Expression, evaluate, isTrue, namesIn, parseCondition } from '../workflow/conditions.ts';
import { isDefaultBranch } from '../workflow/outline.ts';
import { describePath, reachFrom, waysFrom } from '../workflow/paths.ts';
import { outputSource } from '../workflow/validation.ts';
import type { Report } from './report.ts';
import { branchPath, stepPath } from './workflow-flow.ts';

// Checks what holds along every path through a workflow. Each finding names one path on which it does not.

const KINDS: Record<ValueType, string> = {
  string: 'text',
  integer: 'a number',
  float: 'a number',
  boolean: 'True or False',
};

const sets = ({ validation }: Step, name: string): boolean =>
  outputsIn(validation).some((output) => output.name === name);

function checkVariables(workflow: Workflow, at: number, given: string[], report: Report): void {
  const { steps } = workflow;
  const step = steps[at] as Step;
  const check = (
    templates: string[],
    place: Path,
    isSetHere: (name: string) => boolean,
    add = report.warning,
  ): void => {
    for (const name of new Set(templates.flatMap(placeholdersIn))) {
      if (given.includes(name) || isSetHere(name) || !steps.some((other) => sets(other, name))) continue;
      const unset = reachFrom(workflow, steps[0], (other) => other !== step && sets(other, name));
      if (unset.has(step))
        add('unset-variable', place, `${name} has no value on the path ${describePath(unset, step)}`);
    }
  };
  const checks = checksIn(step.validation);
  for (const [nth, { check: own, path }] of checks.entries()) {
    const { eval_cli: cli, eval_logs: logs } = own;
    const earlier = checks.slice(0, nth).flatMap((each) => outputsIn(each.check));
    check([...(cli?.commands ?? []), (cli ?? logs)?.pattern ?? ''], [...stepPath(at), 'validation', ...path], (name) =>
      earlier.some((output) => output.name === name),
    );
  }
  for (const [nth, branch] of step.action_select.entries()) {
    const actions = waysFrom(workflow, step).flatMap((way) => (way.branch === branch ? way.actions : []));
    const conditions = branch.conditions.map(({ condition }) => condition).join(' ');
    // A branch that tests the variable may be there just to make sure that it has a value.
    const isGuarded = (name: string): boolean => sets(step, name) || conditions.split(/\W+/).includes(name);
    check(
      actions.flatMap((action) => changeIn(action)?.templates ?? action.escalate?.data?.commands ?? []),
      branchPath(at, nth),
      isGuarded,
    );
    const messages = actions.flatMap(({ resolve, escalate }) => (resolve ?? escalate)?.message ?? []);
    check(messages, branchPath(at, nth), isGuarded, report.note);
  }
}

/** A condition may ask whether a variable is None, so it is reported only if no earlier step can have set the variable. */
function whyAlwaysUnset(workflow: Workflow, step: Step, names: string[]): string | undefined {
  const setters = (name: string): Step[] => workflow.steps.filter((other) => sets(other, name));
  const name = names.find(
    (each) => setters(each).length > 0 && !setters(each).some((setter) => reachFrom(workflow, setter).has(step)),
  );
  return name && `${name} is set only by a later step`;
}

/** Returns why two of the expressions, which must all hold, cannot. */
function whyContradictory(all: Expression[]): string | undefined {
  const equalities = all
    .flatMap((each) => (each.kind === 'and' ? each.operands : each))
    .flatMap((each) => {
      const [left, right] = each.kind === 'compare' && each.operators.join() === '==' ? each.operands : [];
      return left?.kind === 'name' && right?.kind === 'value' ? { name: left.name, value: right.value } : [];
    });
  const twice = equalities.find((a) => equalities.some((b) => a.name === b.name && compare(a.value, '!=', b.value)));
  return twice && `${twice.name} cannot have two values at once, so the branch is never taken`;
}

function kindOfValue(value: Json): string | undefined {
  if (value === null) return undefined;
  return typeof value === 'string' ? KINDS.string : KINDS.integer;
}

/** Returns why a comparison in the expression has the same result whatever the device says. */
function whyFixed(expression: Expression, typeOf: (name: string) => ValueType | undefined): string | undefined {
  if (expression.kind === 'name' || expression.kind === 'value') return undefined;
  if (expression.kind === 'not') return whyFixed(expression.operand, typeOf);
  const { operands } = expression;
  if (expression.kind !== 'compare') return operands.map((operand) => whyFixed(operand, typeOf)).find(Boolean);
  const name = operands.find((operand) => operand.kind === 'name')?.name ?? '';
  const value = operands.find((operand) => operand.kind === 'value')?.value ?? null;
  const [type, kind] = [typeOf(name), kindOfValue(value)];
  if (!type || !kind || (type === 'string') === (kind === KINDS.string)) return undefined;
  const result = expression.operators[0] === '!=' ? 'always' : 'never';
  return `${name} is ${KINDS[type]} and ${JSON.stringify(value)} is not, so the comparison ${result} holds`;
}

function checkConditions(workflow: Workflow, step: Step, given: string[], path: string, report: Report): void {
  const { steps, inputs = [] } = workflow;
  const typed = [...inputs, ...steps.flatMap(({ validation }) => outputsIn(validation))];
  const typeOf = (name: string): ValueType | undefined => {
    const [only, other] = new Set(typed.flatMap((each) => (each.name === name ? each.type : [])));
    return other ? undefined : only;
  };
  for (const [at, { conditions }] of step.action_select.entries()) {
    const place = [...branchPath(steps.indexOf(step), at), 'conditions'];
    const all = conditions.flatMap(({ condition }) => orUndefined(() => parseCondition(condition)) ?? []);
    const fixed = all.map((each) => whyFixed(each, typeOf)).find(Boolean) ?? whyContradictory(all);
    if (fixed) report.warning('fixed-comparison', place, `${fixed}, on the path ${path}`);
    const unset = whyAlwaysUnset(
      workflow,
      step,
      all.flatMap(namesIn).filter((name) => !given.includes(name)),
    );
    if (unset) report.warning('unset-variable', place, `${unset}, so it has no value on the path ${path}`);
  }
}

/** Returns the names that the expression compares by size. Such a comparison is false for a variable with no value. */
function measuredIn(expression: Expression): string[] {
  if (expression.kind === 'name' || expression.kind === 'value') return [];
  if (expression.kind === 'not') return measuredIn(expression.operand);
  if (expression.kind !== 'compare') return expression.operands.flatMap(measuredIn);
  return expression.operators.some((operator) => /^[<>]/.test(operator)) ? namesIn(expression) : [];
}

/** Reports a step that measures a value, and takes a missing value for a good one. */
function checkUnmatched(workflow: Workflow, step: Step, path: string, report: Report): void {
  const outputs = outputsIn(step.validation);
  const unmatched = objectFrom(
    outputs.map(({ name, source }) => [name, outputSource(source) === 'matched' ? false : null]),
  );
  const parsed = step.action_select.map(({ conditions }) =>
    conditions.flatMap(({ condition }) => orUndefined(() => parseCondition(condition)) ?? []),
  );
  const isOwn = (name: string): boolean => Object.hasOwn(unmatched, name);
  const [measured] = parsed.flat().flatMap(measuredIn);
  const taken = parsed.findIndex((all) => all.every((each) => isTrue(evaluate(each, unmatched))));
  const branch = step.action_select[taken];
  // With one check and no value from elsewhere, the branch is certain.
  if (!measured || !branch || checksIn(step.validation).length > 1 || !parsed.flat().flatMap(namesIn).every(isOwn))
    return;
  const isMeant = parsed[taken]?.some((each) => namesIn(each).length > 0);
  if (!isMeant && waysFrom(workflow, step).some((way) => way.branch === branch && way.actions.at(-1)?.resolve))
    report.warning(
      'resolves-unmatched',
      branchPath(workflow.steps.indexOf(step), taken),
      `if the pattern does not match, ${measured} has no value and branch ${branch.action_id} resolves, on the path ${path}. Add a branch for ${measured} == None`,
    );
}

function checkLoops(workflow: Workflow, reached: Map<Step, Step | undefined>, report: Report): void {
  const canEnd = (step: Step): boolean =>
    !step.action_select.some(isDefaultBranch) ||
    step.action_select.some(({ action_groups: groups }) => groups.length > 1) ||
    waysFrom(workflow, step).some(({ next }) => !next);
  const named = new Set<Step>();
  for (const step of reached.keys()) {
    if (named.has(step) || canEnd(step)) continue;
    const onward = [...reachFrom(workflow, step).keys()];
    const last = onward.find((each) => waysFrom(workflow, each).some(({ next }) => next === step));
    if (!last || onward.some(canEnd)) continue;
    for (const each of onward) named.add(each);
    const loop = `${describePath(reachFrom(workflow, step), last)} → ${step.step_id}`;
    report.warning(
      'endless-loop',
      stepPath(workflow.steps.indexOf(step)),
      `the loop ${loop} has no way out, so it runs until the engine stops it`,
    );
  }
}

/** `extracted` lists the variables of the group's signature. */
export function checkPaths(workflow: Workflow, extracted: string[], report: Report): void {
  const { steps, inputs = [] } = workflow;
  const reached = reachFrom(workflow, steps[0]);
  const given = [...extracted, ...inputs.map(({ name }) => name)];
  for (const [at, step] of steps.entries()) {
    if (!reached.has(step)) continue;
    const path = describePath(reached, step);
    checkVariables(workflow, at, given, report);
    checkConditions(workflow, step, given, path, report);
    checkUnmatched(workflow, step, path, report);
    const unchecked = waysFrom(workflow, step).filter(
      ({ actions }) => actions.some(changeIn) && actions.at(-1)?.resolve,
    );
    for (const branch of new Set(unchecked.map((way) => way.branch)))
      report.warning(
        'unchecked-change',
        branchPath(at, step.action_select.indexOf(branch)),
        `on the path ${path}, branch ${branch.action_id} resolves right after its change. Go to a step that checks the result`,
      );
  }
  checkLoops(workflow, reached, report);
}
