import type { Path } from '../../base/yaml.ts';
import { placeholdersIn } from '../patterns/placeholders.ts';
import type { ChangeSettings } from '../schemas/group-settings.ts';
import { type Action, type Branch, outputsIn, type Step, type Workflow } from '../schemas/workflow.ts';
import { ANY_COMMIT, changeIn, guardedKindOf } from '../workflow/changes.ts';
import { MAX_VISITS } from '../workflow/engine.ts';
import { describePath, reachFrom, waysFrom } from '../workflow/paths.ts';
import type { Report } from './report.ts';
import { ALWAYS_DEFINED, requireOneLine } from './workflow.ts';

// Checks the `changes` of a group's tend.yml against its workflow.

interface GuardedChange {
  workflow: Workflow;
  step: Step;
  branch: Branch;
  path: Path;
}

function checkRollback(
  { workflow, step, path }: GuardedChange,
  lines: string[],
  given: string[],
  report: Report,
): void {
  requireOneLine(lines, [...path, 'rollback'], report);
  const [first] = workflow.steps;
  for (const [at, line] of lines.entries()) {
    const place = [...path, 'rollback', at];
    for (const written of new Set(placeholdersIn(line))) {
      const [name = ''] = written.split('.');
      if (ALWAYS_DEFINED.test(written) || given.includes(name)) continue;
      const setsIt = ({ validation }: Step): boolean => outputsIn(validation).some((output) => output.name === name);
      const unset = reachFrom(workflow, first, setsIt);
      if (!unset.has(step)) continue;
      if (workflow.steps.some((other) => setsIt(other) && reachFrom(workflow, other).has(step)))
        report.warning('unset-variable', place, `${name} has no value on the path ${describePath(unset, step)}`);
      else report.error('unset-variable', place, `nothing sets ${name} before the change at step ${step.step_id}`);
    }
  }
}

const waitsIn = (actions: Action[]): number => actions.reduce((sum, { wait }) => sum + (wait?.duration ?? 0), 0);

/** Returns for each step the most seconds that a run can wait from there on. A loop counts as often as it may run. */
function longestWaits(workflow: Workflow): Map<Step | undefined, number> {
  const ways = workflow.steps.map((step) => [step, waysFrom(workflow, step)] as const);
  let longest = new Map<Step | undefined, number>();
  for (let visits = 0; visits < MAX_VISITS; visits++) {
    const later = longest;
    longest = new Map(
      ways.map(([step, own]) => [
        step,
        Math.max(...own.map(({ actions, next }) => waitsIn(actions) + (later.get(next) ?? 0))),
      ]),
    );
  }
  return longest;
}

function checkTimer({ workflow, step, branch, path }: GuardedChange, seconds: number, report: Report): void {
  const place = [...path, 'confirm_within'];
  if (guardedKindOf(workflow, branch) !== 'config_cli') {
    report.error('timer-without-commit', place, 'only config_cli can be committed with a timer');
    return;
  }
  const longest = longestWaits(workflow);
  for (const { actions, next } of waysFrom(workflow, step).filter((way) => way.branch === branch)) {
    const at = actions.findIndex(({ config_cli: config }) => config);
    if (at < 0) continue;
    const rest = actions.slice(at + 1);
    const reached = reachFrom(workflow, next);
    const later = [...reached.keys()].find((each) =>
      waysFrom(workflow, each).some((way) => way.actions.some(changeIn)),
    );
    const waits = waitsIn(rest) + (longest.get(next) ?? 0);
    const commit = actions[at]?.config_cli?.commands.find((line) => ANY_COMMIT.test(line));
    if (commit)
      report.error(
        'commit-before-timer',
        place,
        `leave out "${commit}": it would commit the change without this timer`,
      );
    else if (rest.some(changeIn))
      report.error(
        'change-inside-timer',
        place,
        `branch ${branch.action_id} makes a second change before the first is confirmed`,
      );
    else if (later)
      report.error(
        'change-inside-timer',
        place,
        `the path ${step.step_id} → ${describePath(reached, later)} makes a second change before the first is confirmed`,
      );
    else if (waits >= seconds)
      report.error(
        'wait-outlasts-timer',
        place,
        `the workflow can wait ${waits} s after this change, and the device undoes it after ${seconds} s`,
      );
  }
}

/** `extracted` lists the variables of the group's signature. */
export function checkChanges(workflow: Workflow, extracted: string[], report: Report): void {
  const given = [...extracted, ...(workflow.inputs ?? []).map(({ name }) => name)];
  const branches = workflow.steps.flatMap((step) => step.action_select.map((branch) => ({ step, branch })));
  for (const [id, settings] of Object.entries<ChangeSettings>(workflow.settings?.changes ?? {})) {
    const path = ['changes', id];
    const named = branches.filter(({ branch }) => branch.action_id === id);
    const [found, second] = named.filter(({ branch }) => guardedKindOf(workflow, branch));
    // A safeguard that misses its change must stop the repair, but a remark need not.
    const misplaced = settings.rollback || settings.confirm_within ? report.error : report.warning;
    if (settings.rollback && settings.no_rollback)
      report.error('rollback-and-none', path, 'give rollback or no_rollback, and not both');
    if (named.length === 0) misplaced('unknown-branch', path, `the workflow has no branch ${id}`);
    else if (!found) misplaced('no-change', path, `branch ${id} has no config_cli or exec_cli`);
    else if (second)
      misplaced(
        'duplicate-branch',
        path,
        `steps ${found.step.step_id} and ${second.step.step_id} both have a branch ${id}. Rename one`,
      );
    else {
      const change = { workflow, ...found, path };
      if (settings.rollback) checkRollback(change, settings.rollback, given, report);
      if (settings.confirm_within) checkTimer(change, settings.confirm_within, report);
    }
  }
}
