import { join } from 'node:path';
import { refusal } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { type JsonObject, objectFrom } from '../../base/json.ts';
import { dayOf, snakeCase } from '../../base/text.ts';
import type { Test } from '../../ia/schemas/bundle.ts';
import { withAtLeastOneResponse } from '../../ia/schemas/bundle.ts';
import type { CapturedTest, TestSettings } from '../../ia/schemas/group-settings.ts';
import { advance } from '../../ia/workflow/engine.ts';
import { namesReadBy } from '../alerts/variables.ts';
import { bundleFolderOf, RAW_OUTPUT } from '../places.ts';
import { isOutcomeUnknown, mayHaveAltered } from './changes.ts';
import type { History } from './history.ts';
import type { Capture } from './journal.ts';
import { endOf, type Session } from './session.ts';

/** Returns the command at which the device ended the run, if it did. */
function refusalIn({ checks, requests, run }: History): TestSettings['refused'] {
  const effect = run?.state.effect;
  const error = checks.findLast(({ role }) => role === 'error');
  if (effect?.kind !== 'end' || !effect.isDeviceError || !error) return undefined;
  const request = requests.at(-1);
  if (!request?.problem || request.approval.about === 'read')
    return { step_id: error.stepId, command: error.commands[0] };
  const { commands, about } = request.approval;
  const named = commands.find((line) => request.problem?.message.includes(`"${line}"`));
  const own = about === 'config_cli' ? commands.slice(1, 2) : commands;
  const isOwn = named && !/^(configure|commit|end$|exit)/.test(named);
  return { step_id: error.stepId, command: isOwn ? named : own[0], ...(mayHaveAltered(request) && { altered: true }) };
}

/** Converts a finished session into a test of its workflow, using the masked output in its bundle. */
export function testFromSession(root: string, session: Session): CapturedTest {
  const { id, history, device } = session;
  if (!history) throw refusal(`${id} was not run from this clone, so its alert and its steps are not known.`);
  const { opening, run, checks, requests, pending, context, startedAt } = history;
  const end = endOf(session, host().now());
  if (!end) throw refusal(`${id} has not ended yet.`);
  const workflow = opening.repair?.workflow;
  // A denial ends the session even if no runner has seen it.
  const isDeniedUnseen = workflow && run && pending && end.ending === 'denied';
  const state = isDeniedUnseen
    ? advance(workflow, run.state, { kind: 'decision', isApproved: false }).state
    : run?.state;
  const effect = state?.effect;
  if (
    !opening.repair ||
    !state ||
    effect?.kind !== 'end' ||
    state.stepPath.length === 0 ||
    requests.some(isOutcomeUnknown)
  )
    throw refusal(`the session's workflow did not finish, so a test cannot repeat it. ${end.message}`);

  const outputOf = ({ path }: Capture): string => {
    const file = `${bundleFolderOf(id)}/${path}`;
    const [, ...output] = readText(join(root, file), file)?.split(`\n${RAW_OUTPUT}\n`) ?? [];
    if (output.length === 0) throw refusal(`${file} is missing, so the session cannot be captured.`);
    return output.join(`\n${RAW_OUTPUT}\n`);
  };
  const words = namesReadBy(opening.repair.workflow);
  const used = (values: object): JsonObject => objectFrom(Object.entries(values).filter(([name]) => words.has(name)));
  const { stepPath, branches } = state;
  const refused = refusalIn(history);
  const isRefusedRead = ({ role, stepId, commands }: Capture): boolean =>
    role === 'error' && !requests.at(-1)?.problem && stepId === refused?.step_id && commands.length === 1;
  const responses = checks
    .filter((capture) => capture.role === 'check' || capture.role === 'evidence' || isRefusedRead(capture))
    .map((capture) => ({ step_id: capture.stepId, command: capture.commands[0] ?? '', output: outputOf(capture) }));
  const logs = checks.filter(({ role }) => role === 'logs').flatMap((capture) => outputOf(capture).split('\n'));
  const denied = requests.flatMap(({ approval: { stepId, commands, about }, decision }) =>
    (decision ?? session.decision)?.verdict === 'deny'
      ? { step_id: stepId, command: commands[about === 'config_cli' ? 1 : 0] ?? '', decision: 'DENIED' as const }
      : [],
  );
  const fromKb = used(context ?? {});
  const test: Test = {
    name: snakeCase(`${end.ending} ${device} ${dayOf(new Date(startedAt))}`),
    description: `Captured from session ${id}.`,
    source: 'captured',
    alert_payload: {
      mode: 'strict',
      alert_def_id: opening.repair.alertId,
      device_hostname: device,
      alert_vars: used(opening.alert.alert_vars),
    },
    kb_context_override: Object.keys(fromKb).length > 0 ? fromKb : undefined,
    responses: withAtLeastOneResponse(responses, stepPath[0]),
    log_entries: logs.length > 0 ? [...new Set(logs)] : undefined,
    // The default is explicit, because the test would otherwise inherit its bundle's approvals, which might deny.
    approvals:
      requests.length > 0 ? { default: 'APPROVED', overrides: denied.length > 0 ? denied : undefined } : undefined,
    expected: { outcome: effect.outcome, step_path: stepPath, action_ids: branches.map(({ actionId }) => actionId) },
  };
  return { test, refused };
}
