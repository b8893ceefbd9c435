import { randomBytes } from 'node:crypto';
import { host } from '../../base/host.ts';
import { SETTINGS_FILE } from '../../base/settings.ts';
import { collapseSpace } from '../../base/text.ts';
import { type Action, actionsOf, stepWithId, type Workflow } from '../../ia/schemas/workflow.ts';
import type { Effect, RunState } from '../../ia/workflow/state.ts';
import type { Batch } from '../devices/device.ts';
import { platformsIn, wrapInConfigMode } from '../devices/platforms/index.ts';
import { digestOf } from '../state/answers.ts';
import type { History } from '../state/history.ts';
import type { Approval, Opening } from '../state/journal.ts';

const EVIDENCE_ITEMS = 4;

export type ApprovalEffect = Extract<Effect, { kind: 'approval' }>;

/** Returns the batch to send, or a text that says why it cannot be built. */
export function batchOf({ device, repair, alert }: Opening, { about, commands }: ApprovalEffect): Batch | string {
  const named = platformsIn(repair?.osVersions ?? []);
  const platform = device?.platform ?? named[0];
  if (about !== 'read' && platform && named.length > 0 && !named.includes(platform))
    return `the repair is for ${named.join(' or ')}, but ${alert.device_hostname} runs ${platform}, so its change is refused`;
  if (about !== 'config_cli') return { lines: commands };
  if (platform) return { lines: wrapInConfigMode(commands, platform), platform };
  return `the operating system of ${alert.device_hostname} is unknown, so the change cannot be wrapped. Set its platform in ${SETTINGS_FILE}`;
}

function describeAction({ steps }: Workflow, action: Action): string {
  const target = steps.find(({ step_id: id }) => id === action.goto?.step_id);
  if (target) return `step ${target.step_id}, ${target.name}`;
  if (action.wait) return `wait ${action.wait.duration} s`;
  if (action.config_cli || action.exec_cli || action.custom_action) return 'another approval';
  return action.revalidate ? 'check again from the start' : (Object.keys(action)[0] ?? '');
}

export function approvalFor(
  history: History,
  workflow: Workflow,
  state: RunState,
  { about }: ApprovalEffect,
  commands: string[],
): Approval {
  const { phase, stepPath, branches } = state;
  const step = stepWithId(workflow, stepPath.at(-1));
  const branch = step?.action_select.find(({ action_id: id }) => id === branches[stepPath.length - 1]?.actionId);
  const rest =
    phase.kind === 'acting' ? actionsOf(workflow, branch?.action_groups[phase.group])?.slice(phase.next) : [];
  const id = randomBytes(6).toString('hex');
  return {
    number: history.requests.length + 1,
    id,
    digest: digestOf(history.opening, id, commands),
    about,
    stepId: step?.step_id ?? '',
    stepName: step?.name ?? '',
    commands,
    expiresAt: host().now() + history.opening.approvalMinutes * 60_000,
    objective: collapseSpace(branch?.description ?? workflow.metadata.description ?? step?.description ?? ''),
    afterwards: rest?.map((action) => describeAction(workflow, action)).join(', then ') || 'the workflow goes on',
    evidence: history.evidence.slice(-EVIDENCE_ITEMS),
  };
}
