import type { TestResult } from '../bundles/run.ts';
import { GROUP_SETTINGS } from '../files/places.ts';
import { entryOf } from '../schemas/group-settings.ts';
import type { Workflow } from '../schemas/workflow.ts';
import { changeSettingsOf, guardedKindOf } from '../workflow/changes.ts';
import { describePath, reachFrom } from '../workflow/paths.ts';
import type { Report } from './report.ts';
import { branchPath } from './workflow-flow.ts';

/** Reports each change that has no rollback, or whose commands no test states. */
export function checkSafeguards(workflow: Workflow, results: TestResult[], report: Report): void {
  const { steps, settings } = workflow;
  // A group from the original tool has no place for either, and must still pass a strict check.
  const add = settings ? report.warning : report.note;
  const reached = reachFrom(workflow, steps[0]);
  const pinning = results.filter(({ name }) => entryOf(settings?.tests, name)?.commands?.length);
  for (const [at, step] of steps.entries())
    for (const [nth, branch] of step.action_select.entries()) {
      if (!reached.has(step) || !guardedKindOf(workflow, branch)) continue;
      const change = `the change of branch ${branch.action_id}, on the path ${describePath(reached, step)}`;
      const { rollback, no_rollback: reason, confirm_within: timer } = changeSettingsOf(workflow, branch);
      if (!rollback && !reason && !timer)
        add(
          'no-rollback',
          branchPath(at, nth),
          `nothing undoes ${change}. Give it a rollback, or a no_rollback with the reason, in ${GROUP_SETTINGS}`,
        );
      const isPinned = pinning.some(({ run }) =>
        run?.state.branches.some(({ stepId, actionId }) => stepId === step.step_id && actionId === branch.action_id),
      );
      if (!isPinned)
        add(
          'unpinned-change',
          branchPath(at, nth),
          `no test states the commands of ${change}. \`tend ia add tests\` writes them`,
        );
    }
}
