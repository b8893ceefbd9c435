import type { Path } from '../../base/yaml.ts';
import { LINE_BREAK, placeholdersIn, withDummies } from '../patterns/placeholders.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import { requireSameAsPython } from '../patterns/structure.ts';
import { type Action, checksIn, outputsIn, type Validation, type Workflow } from '../schemas/workflow.ts';
import { namesIn, parseCondition } from '../workflow/conditions.ts';
import { outputSource } from '../workflow/validation.ts';
import type { Report } from './report.ts';
import { actionLists, branchPath, checkFlow, stepPath } from './workflow-flow.ts';

const WRAPPER_COMMAND = /^(configure terminal|config|commit|end|exit|write memory|copy run start)$/i;
export const ALWAYS_DEFINED = /^(kb_|incident_id$|alert_vars(\.|$))/;

/** Reports the names that nothing defines. */
type CheckNames = (names: string[], place: Path) => void;

export function namesDefinedBy({ inputs = [], steps }: Workflow): string[] {
  return [...inputs, ...steps.flatMap(({ validation }) => outputsIn(validation))].map(({ name }) => name);
}

export function requireOneLine(commands: string | string[] | undefined, place: Path, report: Report): void {
  if (Array.isArray(commands))
    for (const [at, command] of commands.entries()) requireOneLine(command, [...place, at], report);
  else if (commands && LINE_BREAK.test(commands))
    report.error('line-break', place, 'a line break would start another command. Write each command on its own');
}

function checkValidation(
  { eval_cli: cli, eval_logs: logs, eval_var: comparison }: Validation,
  parentPath: Path,
  checkNames: CheckNames,
  report: Report,
): void {
  if (comparison) {
    checkNames([comparison.var_name], [...parentPath, 'eval_var', 'var_name']);
    report.note(
      'unused-result',
      [...parentPath, 'eval_var'],
      'the result of eval_var is not used: it sets no variable, and only variables choose a branch',
    );
  }
  const check = cli ?? logs;
  if (!check) return;
  const path = [...parentPath, cli ? 'eval_cli' : 'eval_logs'];
  for (const [at, command] of cli?.commands.entries() ?? [])
    checkNames(placeholdersIn(command), [...path, 'commands', at]);
  requireOneLine(cli?.commands, [...path, 'commands'], report);
  checkNames(placeholdersIn(check.pattern), [...path, 'pattern']);
  const pattern = report.catchError([...path, 'pattern'], () => compilePattern(withDummies(check.pattern)));
  for (const [at, { source }] of check.outputs?.entries() ?? []) {
    const from = outputSource(source);
    const place = [...path, 'outputs', at, 'source'];
    if (from === undefined)
      report.error(
        'invalid-source',
        place,
        'source must be result.matched, result.output or result.groups[N], with N counted from 0',
      );
    else if (pattern && typeof from === 'number' && from > pattern.groupCount) {
      report.error(
        'invalid-source',
        place,
        `groups[${from - 1}] is group ${from}, and the pattern has ${pattern.groupCount}`,
      );
    } else if (pattern && typeof from === 'number')
      report.catchError([...path, 'pattern'], () => requireSameAsPython(pattern, from));
  }
}

function checkAction(action: Action, path: Path, checkNames: CheckNames, report: Report): void {
  const { exec_cli: exec, config_cli: config, custom_action: custom, escalate } = action;
  const checkPlaceholders = (value: unknown, place: Path): void => {
    if (typeof value === 'string') checkNames(placeholdersIn(value), place);
    else for (const [key, inner] of Object.entries(value ?? {})) checkPlaceholders(inner, [...place, key]);
  };
  checkPlaceholders(action, path);
  requireOneLine(exec?.command, [...path, 'exec_cli', 'command'], report);
  requireOneLine(config?.commands, [...path, 'config_cli', 'commands'], report);
  requireOneLine(escalate?.data?.commands, [...path, 'escalate', 'data', 'commands'], report);
  checkNames(escalate?.data?.vars ?? [], [...path, 'escalate', 'data', 'vars']);
  if (exec && /^\s*(show\b|sho? +\S)/i.test(exec.command))
    report.warning(
      'show-in-exec',
      [...path, 'exec_cli', 'command'],
      'a show command changes nothing. Put it in a validation',
    );
  for (const [at, command] of config?.commands.entries() ?? []) {
    if (WRAPPER_COMMAND.test(command.trim()))
      report.warning(
        'wrapper-in-config',
        [...path, 'config_cli', 'commands', at],
        `leave out "${command.trim()}": the batch is wrapped and committed for you`,
      );
  }
  if (custom?.inputs ?? custom?.outputs)
    report.warning(
      'custom-action-fields',
      [...path, 'custom_action'],
      "inputs and outputs are accepted, but fail the format's own schema",
    );
}

/** Checks a workflow. `extracted` lists the variables of the group's signature, if it has one that can be read. */
export function checkWorkflow(workflow: Workflow, extracted: string[] | undefined, report: Report): void {
  const lists = actionLists(workflow);
  const fromTasks = lists
    .flatMap(({ actions }) => actions.flatMap(({ custom_action }) => custom_action?.outputs ?? []))
    .map(({ name }) => name);
  const defined = new Set([...namesDefinedBy(workflow), ...fromTasks, ...(extracted ?? [])]);
  const checkNames: CheckNames = (names, place) => {
    for (const name of new Set(names)) {
      if (!defined.has(name.split('.')[0] ?? '') && !ALWAYS_DEFINED.test(name))
        report.warning('unknown-variable', place, `no input, output or signature parameter defines ${name}`);
    }
  };

  checkFlow(workflow, report);
  for (const [at, { name, source = `{{ alert_vars.${name} }}` }] of workflow.inputs?.entries() ?? []) {
    const place = ['workflow', 'inputs', at, 'source'];
    if (!source.includes('{{'))
      report.warning(
        'constant-input',
        place,
        `this source is plain text. An alert's variable is written {{ alert_vars.${name} }}`,
      );
    for (const read of placeholdersIn(source).flatMap((used) => /^alert_vars\.(\w+)/.exec(used)?.[1] ?? [])) {
      if (extracted && !extracted.includes(read))
        report.warning('input-not-extracted', place, `the signature does not extract ${read}`);
    }
  }
  for (const [step, { validation, action_select: branches }] of workflow.steps.entries()) {
    for (const { check, path } of checksIn(validation))
      checkValidation(check, [...stepPath(step), 'validation', ...path], checkNames, report);
    for (const [branch, { conditions }] of branches.entries()) {
      for (const [at, { condition }] of conditions.entries()) {
        const place = [...branchPath(step, branch), 'conditions', at, 'condition'];
        checkNames(report.catchError(place, () => namesIn(parseCondition(condition))) ?? [], place);
      }
    }
  }
  for (const { actions, path } of lists)
    for (const [at, action] of actions.entries()) checkAction(action, [...path, at], checkNames, report);
}
