import type { Finding } from '../../base/findings.ts';
import { actionLists, stepPath } from '../checks/workflow-flow.ts';
import { type Group, memberOf } from '../files/library.ts';
import { checksIn } from '../schemas/workflow.ts';
import { changeIn } from '../workflow/changes.ts';

/** A step's description starts with this where a draft could not follow its guide. */
export const UNDECIDED = '[DECIDE: ';

const hasTodo = (commands: string[] | undefined): boolean =>
  Boolean(commands?.some((command) => /\bTODO\b|\[GAP\b/.test(command)));

/** Returns what a draft may have but a published group may not, since it would be sent to a device or would decide wrongly. */
export function blockersIn(group: Group): Finding[] {
  const raw = memberOf(group, 'RAW');
  if (!raw?.workflow) return [];
  const { workflow, findingAt, settingsFile } = raw;
  const todo = 'a TODO is left in a command';
  const places = [
    ...workflow.steps.flatMap(({ validation }, at) =>
      checksIn(validation).flatMap(({ check, path }) =>
        hasTodo(check.eval_cli?.commands) ? [[...stepPath(at), 'validation', ...path]] : [],
      ),
    ),
    ...actionLists(workflow).flatMap(({ actions, path }) =>
      actions.flatMap((action, at) =>
        hasTodo(changeIn(action)?.templates ?? action.escalate?.data?.commands) ? [[...path, at]] : [],
      ),
    ),
  ];
  return [
    ...places.map((place) => findingAt('error', 'todo-in-command', place, todo)),
    ...Object.entries(workflow.settings?.changes ?? {}).flatMap(
      ([id, { rollback }]) =>
        (hasTodo(rollback) && settingsFile?.findingAt('error', 'todo-in-command', ['changes', id], todo)) || [],
    ),
    ...workflow.steps.flatMap(({ description }, at) =>
      description?.includes(UNDECIDED)
        ? findingAt(
            'error',
            'undecided-step',
            [...stepPath(at), 'description'],
            'make this step follow the guide, then remove its DECIDE note',
          )
        : [],
    ),
  ];
}
