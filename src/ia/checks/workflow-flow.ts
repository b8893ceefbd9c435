import type { Path } from '../../base/yaml.ts';
import { type Action, actionsOf, type Branch, type Workflow } from '../schemas/workflow.ts';
import { isDefaultBranch } from '../workflow/outline.ts';
import { isExit, reachFrom } from '../workflow/paths.ts';
import type { Report } from './report.ts';

export const stepPath = (at: number): Path => ['workflow', 'steps', at];
export const branchPath = (step: number, at: number): Path => [...stepPath(step), 'action_select', at];

/** Returns each list of actions once, with the path at which it is defined. */
export function actionLists({ steps, action_groups: named = [] }: Workflow): { actions: Action[]; path: Path }[] {
  const inline = steps.flatMap(({ action_select }, step) =>
    action_select.flatMap(({ action_groups }, branch) =>
      action_groups.flatMap((group, at) =>
        typeof group === 'string'
          ? []
          : { actions: group.actions, path: [...branchPath(step, branch), 'action_groups', at, 'actions'] },
      ),
    ),
  );
  return [
    ...named.map(({ actions }, at) => ({ actions, path: ['workflow', 'action_groups', at, 'actions'] })),
    ...inline,
  ];
}

function checkBranches(workflow: Workflow, branches: Branch[], step: number, report: Report): void {
  report.requireUnique(
    'duplicate-branch',
    'action_id',
    branches.map(({ action_id }) => action_id),
    (at) => [...branchPath(step, at), 'action_id'],
  );
  const fallback = branches.findIndex(isDefaultBranch);
  if (fallback < 0)
    report.note(
      'no-default',
      [...stepPath(step), 'action_select'],
      'this step has no default branch, so it escalates if no condition is true',
    );
  for (const [at, { action_id: id, action_groups: groups }] of branches.entries()) {
    const path = branchPath(step, at);
    if (fallback >= 0 && at > fallback)
      report.warning('branch-after-default', path, `branch ${id} comes after the default, so it is never taken`);
    const lists = groups.map((group) => actionsOf(workflow, group));
    if (lists.includes(undefined))
      report.error(
        'unknown-group',
        [...path, 'action_groups', lists.indexOf(undefined)],
        `there is no action group named ${groups[lists.indexOf(undefined)]}`,
      );
    else if (!lists.some((actions) => actions?.some(isExit))) {
      report.warning(
        'no-exit',
        path,
        `branch ${id} has no resolve, escalate, fail, goto or revalidate, so it falls through to the next step`,
      );
    }
  }
}

/** Checks the control flow of a workflow: its steps, branches, jumps and exits. */
export function checkFlow(workflow: Workflow, report: Report): void {
  const { steps, action_groups: named = [] } = workflow;
  const ids = steps.map(({ step_id }) => step_id);
  const namedPath = (at: number): Path => ['workflow', 'action_groups', at, 'name'];
  report.requireUnique('duplicate-step', 'step_id', ids, (at) => [...stepPath(at), 'step_id']);
  report.requireUnique(
    'duplicate-group',
    'group name',
    named.map(({ name }) => name),
    namedPath,
  );
  const reached = new Set([...reachFrom(workflow, steps[0]).keys()].map(({ step_id }) => step_id));
  for (const [at, { step_id: id, action_select: branches }] of steps.entries()) {
    if (!reached.has(id))
      report.warning('unreachable-step', [...stepPath(at), 'step_id'], `nothing leads to step ${id}`);
    checkBranches(workflow, branches, at, report);
  }
  for (const { actions, path } of actionLists(workflow)) {
    const exit = actions.findIndex(isExit);
    if (exit >= 0 && exit < actions.length - 1)
      report.warning('action-after-exit', [...path, exit + 1], 'this action comes after an exit, so it never runs');
    for (const [at, { goto }] of actions.entries()) {
      if (goto && !ids.includes(goto.step_id))
        report.error('unknown-step', [...path, at, 'goto', 'step_id'], `there is no step ${goto.step_id}`);
    }
  }
  const uses = steps.flatMap(({ action_select }) => action_select.flatMap(({ action_groups }) => action_groups));
  for (const [at, { name }] of named.entries()) {
    if (uses.filter((group) => group === name).length === 1)
      report.note('group-used-once', namedPath(at), `${name} is used once, so it could be written inline`);
  }
}
