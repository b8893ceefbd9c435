import { type Action, actionsOf, type Branch, type Validation, type Workflow } from '../schemas/workflow.ts';
import { isDefault } from './conditions.ts';

// Summarises a workflow for the screen, for `ia show` and for flow charts.

export function describeAction({
  exec_cli,
  config_cli,
  wait,
  goto,
  revalidate,
  custom_action,
  resolve,
  escalate,
}: Action): string {
  if (exec_cli) return `run ${exec_cli.command}`;
  if (config_cli) return `configure ${config_cli.commands.map((command) => command.trim()).join('; ')}`;
  if (wait) return `wait ${wait.duration} s`;
  if (goto) return `step ${goto.step_id}`;
  if (custom_action) return `task ${custom_action.handler}`;
  if (revalidate) return 'revalidate';
  if (resolve) return 'resolve';
  return escalate ? 'escalate' : 'fail';
}

export const isChange = ({ exec_cli, config_cli, custom_action }: Action): boolean =>
  Boolean(exec_cli ?? config_cli ?? custom_action);

export const isDefaultBranch = ({ conditions }: Branch): boolean =>
  conditions.every(({ condition }) => isDefault(condition));

export function describeConditions({ conditions }: Branch): string {
  return conditions
    .map(({ condition }) => (conditions.length > 1 && / or /.test(condition) ? `(${condition})` : condition.trim()))
    .join(' and ');
}

export function describeValidation({ and, or, eval_cli, eval_logs, eval_var }: Validation): string[] {
  if (eval_cli) return eval_cli.commands;
  if (eval_logs) return [`the logs of the last ${eval_logs.lookback_time} s`];
  if (eval_var) return [`${eval_var.var_name} ${eval_var.operator} ${JSON.stringify(eval_var.value)}`];
  const operator = and ? 'and' : 'or';
  return (and ?? or ?? []).flatMap((child, at) =>
    describeValidation(child).map((text, line) => (at > 0 && line === 0 ? `${operator} ${text}` : text)),
  );
}

/** Returns one list of actions for each pass through the branch. */
export function passesOf(workflow: Workflow, { action_groups: groups }: Branch): Action[][] {
  return groups.map((group) => actionsOf(workflow, group) ?? []);
}

export function outlineOf(workflow: Workflow): string[] {
  return workflow.steps.flatMap(({ step_id, name, validation, action_select }) => [
    `${step_id} ${name}`,
    ...describeValidation(validation).map((text) => `    ${text}`),
    ...action_select.map((branch) => {
      const passes = passesOf(workflow, branch).map((actions) => actions.map(describeAction).join(' → '));
      return `  ${branch.action_id}  ${describeConditions(branch)} → ${passes.join('; next time: ')}`;
    }),
  ]);
}

const CLASSES = { resolve: '#2d6a4f', escalate: '#e6a817', fail: '#d00000' };

/** Returns a Mermaid flow chart, with the format's colours for the three endings. */
export function flowChartOf(workflow: Workflow): string {
  const label = (text: string): string =>
    `"${text.replace(/[^\w .,=!-]/g, (character) => `#${character.charCodeAt(0)};`)}"`;
  const { steps } = workflow;
  const edges = steps.flatMap(({ action_select }, at) =>
    action_select.flatMap((branch, nth) =>
      passesOf(workflow, branch).map((actions) => {
        const ending = actions.map(describeAction).find((word) => Object.hasOwn(CLASSES, word));
        const jump = actions.find(({ goto, revalidate }) => goto ?? revalidate);
        const next = jump
          ? Math.max(
              0,
              steps.findIndex(({ step_id }) => step_id === jump.goto?.step_id),
            )
          : at + 1;
        return `s${at} -->|${label(describeConditions(branch))}| ${ending ? `e${at}_${nth}([${ending}]):::${ending}` : `s${next}`}`;
      }),
    ),
  );
  const nodes = steps.map(({ step_id, name }, at) => `s${at}[${label(`${step_id} ${name}`)}]`);
  const classes = Object.entries(CLASSES).map(([name, colour]) => `classDef ${name} fill:${colour},color:#fff`);
  return ['flowchart TD', ...nodes, ...edges, ...classes].join('\n  ');
}
