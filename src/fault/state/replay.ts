import { join } from 'node:path';
import { refusal } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { type JsonObject, objectFrom } from '../../base/json.ts';
import { dayOf, snakeCase } from '../../base/text.ts';
import type { Test } from '../../ia/schemas/bundle.ts';
import { withAtLeastOneResponse } from '../../ia/schemas/bundle.ts';
import { namesReadBy } from '../alerts/variables.ts';
import { bundleFolderOf, RAW_OUTPUT } from '../places.ts';
import type { Capture } from './journal.ts';
import type { Session } from './session.ts';

/** Converts a finished session into a test of its workflow, using the masked output in its bundle. */
export function testFromSession(root: string, { id, history, device }: Session): Test {
  if (!history) throw refusal(`${id} was not run from this clone, so its alert and its steps are not known.`);
  const { opening, end, run, captures, requests, context, startedAt } = history;
  const effect = run?.state.effect;
  if (!end) throw refusal(`${id} has not ended yet.`);
  if (!opening.repair || !run || effect?.kind !== 'end' || run.state.stepPath.length === 0)
    throw refusal(`the session's workflow did not finish, so a test cannot repeat it. ${end.message}`);

  const outputOf = ({ path }: Capture): string => {
    const file = `${bundleFolderOf(id)}/${path}`;
    const [, ...output] = readText(join(root, file), file)?.split(`\n${RAW_OUTPUT}\n`) ?? [];
    if (output.length === 0) throw refusal(`${file} is missing, so the session cannot be captured.`);
    return output.join(`\n${RAW_OUTPUT}\n`);
  };
  const words = namesReadBy(opening.repair.workflow);
  const used = (values: object): JsonObject => objectFrom(Object.entries(values).filter(([name]) => words.has(name)));
  const { stepPath, branches } = run.state;
  const responses = captures
    .filter(({ role }) => role === 'check' || role === 'evidence')
    .map((capture) => ({ step_id: capture.stepId, command: capture.commands[0] ?? '', output: outputOf(capture) }));
  const logs = captures.filter(({ role }) => role === 'logs').flatMap((capture) => outputOf(capture).split('\n'));
  const denied = requests.flatMap(({ approval: { stepId, commands, about }, decision }) =>
    decision?.verdict === 'deny'
      ? { step_id: stepId, command: commands[about === 'config_cli' ? 1 : 0] ?? '', decision: 'DENIED' as const }
      : [],
  );
  const fromKb = used(context ?? {});
  return {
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
}
