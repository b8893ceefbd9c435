import { type Filled, fillCommand, fillTask, type Scope } from '../patterns/placeholders.ts';
import { type ChangeSettings, entryOf } from '../schemas/group-settings.ts';
import { type Action, actionsOf, type Branch, type Workflow } from '../schemas/workflow.ts';
import type { ChangeKind, Effect } from './state.ts';

export const ANY_COMMIT = /^\s*commit\b/i;

export interface ChangeTemplate {
  about: ChangeKind;
  templates: string[];
}

/** Returns what an action changes, if it is one that needs approval. */
export function changeIn({
  exec_cli: exec,
  config_cli: config,
  custom_action: task,
}: Action): ChangeTemplate | undefined {
  if (exec) return { about: 'exec_cli', templates: [exec.command] };
  if (config) return { about: 'config_cli', templates: config.commands };
  return task && { about: 'custom_action', templates: [task.handler] };
}

/** Returns the kind of change that `tend.yml` speaks of in a branch: its configuration lines, or else its commands. */
export function guardedKindOf(workflow: Workflow, { action_groups: groups }: Branch): ChangeKind | undefined {
  const actions = groups.flatMap((group) => actionsOf(workflow, group) ?? []);
  return (['config_cli', 'exec_cli'] as const).find((kind) => actions.some((action) => action[kind]));
}

export const changeSettingsOf = ({ settings }: Workflow, { action_id: id }: Branch): ChangeSettings =>
  entryOf(settings?.changes, id) ?? {};

function fillAll(templates: string[], fill: (template: string) => Filled): string[] | string {
  const filled = templates.map(fill);
  const failed = filled.find((each) => 'problem' in each);
  return failed ? failed.problem : filled.flatMap((each) => ('text' in each ? each.text : []));
}

/** Returns the request for a change with its rollback, or a text that says why either cannot be filled in. */
export function approvalOf(
  workflow: Workflow,
  branch: Branch,
  { about, templates }: ChangeTemplate,
  scope: Scope,
): Effect | string {
  const commands = fillAll(templates, (text) => (about === 'custom_action' ? fillTask : fillCommand)(text, scope));
  if (typeof commands === 'string') return commands;
  const settings = about === guardedKindOf(workflow, branch) ? changeSettingsOf(workflow, branch) : {};
  const rollback = settings.rollback && fillAll(settings.rollback, (text) => fillCommand(text, scope));
  if (typeof rollback === 'string') return `in the rollback, ${rollback}`;
  const confirmWithin = settings.confirm_within;
  return { kind: 'approval', about, commands, ...(rollback && { rollback }), ...(confirmWithin && { confirmWithin }) };
}
