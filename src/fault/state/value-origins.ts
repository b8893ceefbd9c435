import { own } from '../../base/json.ts';
import { asPythonText, lookUp, placeholdersIn } from '../../ia/patterns/placeholders.ts';
import { actionsOf, outputsIn, stepWithId, type Workflow } from '../../ia/schemas/workflow.ts';
import type { History } from './history.ts';

function originOf(name: string, workflow: Workflow, { run, evidence, opening }: History): string {
  const steps = (run?.state.stepPath ?? []).map((id) => stepWithId(workflow, id));
  const visit = steps.findLastIndex(
    (step) => step?.validation && outputsIn(step.validation).some((output) => output.name === name),
  );
  const command = evidence.findLast((item) => item.visit === visit)?.command;
  if (visit >= 0) return `step ${steps[visit]?.step_id}${command ? `, ${command}` : ''}`;
  if (name.startsWith('kb_')) return 'the KB';
  const isGiven =
    name.startsWith('alert_vars.') ||
    own(opening.alert.alert_vars, name) !== undefined ||
    workflow.inputs?.some((input) => input.name === name);
  return isGiven ? 'the alert' : 'the workflow';
}

/** Says where each value in the waiting commands came from, as in `local_as 64512, from step 1, show bgp summary`. */
export function valueOrigins(history: History): string[] {
  const { opening, run, pending, stepId } = history;
  const workflow = opening.repair?.workflow;
  if (!workflow || !run || !pending) return [];
  const { branches, scope } = run.state;
  const branch = stepWithId(workflow, stepId)?.action_select.find(
    ({ action_id: id }) => id === branches.at(-1)?.actionId,
  );
  const templates = (branch?.action_groups ?? [])
    .flatMap((group) => actionsOf(workflow, group) ?? [])
    .flatMap((action) => action.config_cli?.commands ?? action.exec_cli?.command ?? []);
  const sent = pending.approval.commands.join('\n');
  return [...new Set(templates.flatMap(placeholdersIn))].flatMap((name) => {
    const value = asPythonText(lookUp(scope.variables, name));
    return value && sent.includes(value) ? `${name} ${value}, from ${originOf(name, workflow, history)}` : [];
  });
}
