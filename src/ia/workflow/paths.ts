import { type Action, actionsOf, type Branch, type Step, stepWithId, type Workflow } from '../schemas/workflow.ts';

// Follows a workflow's jumps without running it. Every branch of a step counts as possible.

export const isExit = ({ resolve, escalate, fail, goto, revalidate }: Action): boolean =>
  Boolean(resolve ?? escalate ?? fail ?? goto ?? revalidate);

/** A way is one action group of a branch: the actions that run, and the step that follows unless the run ends. */
export interface Way {
  branch: Branch;
  actions: Action[];
  next: Step | undefined;
}

function stepAfter(workflow: Workflow, step: Step, exit: Action | undefined): Step | undefined {
  const { steps } = workflow;
  if (!exit) return steps[steps.indexOf(step) + 1];
  return exit.revalidate ? steps[0] : stepWithId(workflow, exit.goto?.step_id);
}

export function waysFrom(workflow: Workflow, step: Step): Way[] {
  return step.action_select.flatMap((branch) =>
    branch.action_groups.map((group) => {
      const actions = actionsOf(workflow, group) ?? [];
      const exit = actions.findIndex(isExit);
      const next = stepAfter(workflow, step, actions[exit]);
      return { branch, actions: exit < 0 ? actions : actions.slice(0, exit + 1), next };
    }),
  );
}

/** Maps each step that can be reached from `start` to the step before it. No path enters a step that `avoids` accepts. */
export function reachFrom(
  workflow: Workflow,
  start: Step | undefined,
  avoids = (_step: Step): boolean => false,
): Map<Step, Step | undefined> {
  const reached = new Map<Step, Step | undefined>(start && !avoids(start) ? [[start, undefined]] : []);
  for (const step of reached.keys())
    for (const { next } of waysFrom(workflow, step))
      if (next && !reached.has(next) && !avoids(next)) reached.set(next, step);
  return reached;
}

/** Describes the shortest path to a step that was reached, as in `1 → 3 → 4`. */
export function describePath(reached: Map<Step, Step | undefined>, end: Step): string {
  const ids: string[] = [];
  for (let step: Step | undefined = end; step; step = reached.get(step)) ids.push(step.step_id);
  return ids.length === 1 ? `to step ${end.step_id}` : ids.reverse().join(' → ');
}
