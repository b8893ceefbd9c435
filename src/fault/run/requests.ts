import { randomBytes } from 'node:crypto';
import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { collapseSpace } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { GROUP_SETTINGS } from '../../ia/files/places.ts';
import { type Action, actionsOf, stepWithId, type Workflow } from '../../ia/schemas/workflow.ts';
import { ANY_COMMIT, changeSettingsOf } from '../../ia/workflow/changes.ts';
import type { Effect, RunState } from '../../ia/workflow/state.ts';
import type { Batch } from '../devices/device.ts';
import { configBatch, DIALECTS, platformsIn } from '../devices/platforms/index.ts';
import { fenced } from '../log/blocks.ts';
import type { Platform } from '../settings.ts';
import { digestOf } from '../state/answers.ts';
import type { ApprovalRequest, History } from '../state/history.ts';
import type { Approval, FollowUps, Opening } from '../state/journal.ts';
import type { Recorder } from './recorder.ts';

const EVIDENCE_ITEMS = 4;
const TIMED_COMMIT = /^\s*commit\b.*\b(conf(irm(ed)?)?|timer)\b/i;

export type ApprovalEffect = Extract<Effect, { kind: 'approval' }>;

/** A change plan is everything that one approval allows to be sent. */
export type ChangePlan = { batch: Batch } & FollowUps & Pick<Approval, 'lacksTimer'>;

/** Returns the device's platform or, if the settings give none, the first that the signature names. */
export const platformOf = ({ device, repair }: Opening): Platform | undefined =>
  device?.platform ?? platformsIn(repair?.osVersions ?? [])[0];

/** Returns the batch for these commands, with no timer. */
export function plainBatch(opening: Opening, about: ApprovalEffect['about'], commands: string[]): Batch {
  const platform = platformOf(opening);
  return about === 'config_cli' && platform ? configBatch(commands, platform) : { lines: commands };
}

export function saveBatchOf(opening: Opening): Batch | undefined {
  const platform = platformOf(opening);
  const line = opening.device?.save_config && platform && DIALECTS[platform].save?.line;
  return line ? { lines: [line] } : undefined;
}

/** Adds a timed commit to the plan, if the workflow asks for one in `tend.yml` or among its own lines. */
function withTimer(
  { opening, pending, requests }: History,
  platform: Platform,
  plan: ChangePlan,
  effect: ApprovalEffect,
): ChangePlan | string {
  const { timed } = DIALECTS[platform];
  const written = effect.commands.map((line) => timed?.secondsIn?.(line.trim()));
  const at = written.findIndex(Boolean);
  const wanted = written[at] ?? effect.confirmWithin;
  // Any other commit would make the change permanent before the timer starts, or would have ours confirm it at once.
  const stray = effect.commands.find((line, index) => index !== at && (wanted ? ANY_COMMIT : TIMED_COMMIT).test(line));
  if (stray)
    return `"${stray}" would leave the change without its timer, so the change is refused. Leave it out, and use confirm_within in ${GROUP_SETTINGS}`;
  if (!wanted) return plan;
  const { via } = opening.device ?? {};
  const isPossible = timed && via !== 'simulated' && !(timed.needsOneLogin && via === 'radkit');
  if (at >= 0 && !(isPossible && effect.commands.slice(at + 1).every((line) => /^\s*(end|exit)\s*$/.test(line))))
    return `"${effect.commands[at]}" would not stay a timed commit, so the change is refused. Use confirm_within in ${GROUP_SETTINGS}`;
  if (!isPossible) return { ...plan, lacksTimer: true };
  const name = `tend-${sha256(opening.id).slice(0, 8)}-${pending?.approval.number ?? requests.length + 1}`;
  const timer = { seconds: timed.round(wanted), name };
  return {
    ...plan,
    batch: configBatch(at < 0 ? effect.commands : effect.commands.slice(0, at), platform, timer),
    confirm: { lines: timed.confirm(timer).lines, platform, timer: { ...timer, stage: 'confirm' } },
  };
}

/** Returns what to send for a change, or a text that says why it cannot be sent. */
export function planOf(history: History, effect: ApprovalEffect): ChangePlan | string {
  const { opening, timed, pending } = history;
  const { about, commands, rollback } = effect;
  const name = opening.alert.device_hostname;
  const named = platformsIn(opening.repair?.osVersions ?? []);
  const platform = platformOf(opening);
  if (about === 'read') return { batch: { lines: commands } };
  if (platform && named.length > 0 && !named.includes(platform))
    return `the repair is for ${named.join(' or ')}, but ${name} runs ${platform}, so its change is refused`;
  if (timed && timed !== pending) return 'a second change is refused, since the timed commit is not confirmed yet';
  const plan = {
    batch: plainBatch(opening, about, commands),
    rollback: rollback && plainBatch(opening, about, rollback),
  };
  if (about !== 'config_cli') return plan;
  if (platform) return withTimer(history, platform, { ...plan, save: saveBatchOf(opening) }, effect);
  return `the operating system of ${name} is unknown, so the change cannot be wrapped. Set its platform in ${SETTINGS_FILE}`;
}

function describeAction({ steps }: Workflow, action: Action): string {
  const target = steps.find(({ step_id: id }) => id === action.goto?.step_id);
  if (target) return `step ${target.step_id}, ${target.name}`;
  if (action.wait) return `wait ${action.wait.duration} s`;
  if (action.config_cli || action.exec_cli || action.custom_action) return 'another approval';
  return action.revalidate ? 'check again from the start' : (Object.keys(action)[0] ?? '');
}

/** A purpose says where a request comes from, and what it is for. */
export type Purpose = Pick<
  Approval,
  'about' | 'stepId' | 'stepName' | 'objective' | 'afterwards' | 'noRollback' | 'undoes'
>;

export function purposeOf(
  workflow: Workflow,
  { phase, stepPath, branches }: RunState,
  { about }: ApprovalEffect,
): Purpose {
  const step = stepWithId(workflow, stepPath.at(-1));
  const branch = step?.action_select.find(({ action_id: id }) => id === branches[stepPath.length - 1]?.actionId);
  const rest =
    phase.kind === 'acting' ? actionsOf(workflow, branch?.action_groups[phase.group])?.slice(phase.next) : [];
  return {
    about,
    stepId: step?.step_id ?? '',
    stepName: step?.name ?? '',
    noRollback: branch && changeSettingsOf(workflow, branch).no_rollback,
    objective: collapseSpace(branch?.description ?? workflow.metadata.description ?? step?.description ?? ''),
    afterwards: rest?.map((action) => describeAction(workflow, action)).join(', then ') || 'the workflow goes on',
  };
}

/** Writes a new request to the journal and the log, and returns it. */
export function raiseRequest(
  recorder: Recorder,
  { batch, ...followUps }: ChangePlan,
  purpose: Purpose,
): ApprovalRequest {
  const { history, masker } = recorder;
  const { opening } = history;
  const request = { ...purpose, ...followUps, id: randomBytes(6).toString('hex'), commands: batch.lines };
  const approval: Approval = {
    ...request,
    number: history.requests.length + 1,
    digest: digestOf(opening, request),
    expiresAt: host().now() + opening.approvalMinutes * 60_000,
    evidence: history.evidence.slice(-EVIDENCE_ITEMS),
  };
  const { stepId, id, digest, evidence, expiresAt, rollback, confirm, save } = approval;
  const needed = recorder.block('APPROVAL_NEEDED', {
    step_id: stepId,
    step_name: purpose.stepName,
    commands: batch.lines.join('; '),
    rollback: rollback?.lines.join('; '),
    confirm: confirm?.lines.join('; '),
    save: save?.lines.join('; '),
    objective: purpose.objective,
    evidence: evidence.at(-1)?.lines.join(' · '),
  });
  const details = `until ${isoTime(expiresAt)}`;
  const waiting = recorder.block('AWAITING_APPROVAL', { step_id: stepId, approval_id: id, digest, details });
  const shown = batch.lines.map((command) => masker.maskMessage(command));
  recorder.record({ type: 'asked', approval }, needed + fenced(shown, Infinity) + waiting);
  return history.pending as ApprovalRequest;
}
