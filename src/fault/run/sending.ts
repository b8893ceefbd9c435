import { host } from '../../base/host.ts';
import { type Batch, DeviceError, type SendResult } from '../devices/device.ts';
import type { ApprovalRequest } from '../state/history.ts';
import type { FollowUps } from '../state/journal.ts';
import { noteChange } from '../state/own-lines.ts';
import { type DeviceConnection, Halt } from './connection.ts';
import { outputBlocks } from './log-entries.ts';
import type { DeviceOutput } from './recorder.ts';

let underWay = 0;

/** Returns whether this process is changing a device right now, or reading what it has changed. */
export const isSending = (): boolean => underWay > 0;

/** Runs work that a signal should let finish, so that its outcome is not left unknown. */
export function uninterrupted<Result>(work: () => Promise<Result>): Promise<Result> {
  underWay++;
  return work().finally(() => underWay--);
}

/**
 * Sends a batch at most once. `announce` writes to the journal just before the first line, and `marker` names the file
 * that only one process can create, in case two runners think that they hold the lock.
 */
export async function sendOnce(
  connection: DeviceConnection,
  batch: Batch,
  marker: string,
  announce: () => void,
): Promise<SendResult> {
  const { store, id, history } = connection.recorder;
  const beforeSend = (): void => {
    connection.throwIfBarred();
    announce();
    noteChange(store, history.opening.alert.device_hostname, id);
    if (!store.createOnce(store.sessionFile(id, `${marker}.json`), {}))
      throw new Halt('escalated', `Another runner has begun to send "${batch.lines.join('; ')}". Look at the device`);
  };
  return connection.device.send(batch, beforeSend).catch((error: unknown): SendResult => {
    if (!(error instanceof DeviceError)) throw error;
    const problem = { outcome: 'escalation', message: error.message } as const;
    return { output: error.output ?? '', applied: [], problem, isTimerOff: true };
  });
}

export const describeApplied = (applied: string[]): string =>
  applied.length > 0
    ? `Applied: ${applied.map((line) => line.trim()).join('; ')}`
    : 'No line is known to have been applied';

/** Returns the log block and the capture of a batch that was sent. */
export function sentBlocks(
  { recorder }: DeviceConnection,
  name: string,
  about: Pick<DeviceOutput, 'stepId' | 'action' | 'commands'>,
  { output: text, applied, problem }: SendResult,
): ReturnType<typeof outputBlocks> {
  const successRole = about.action === 'eval_cli' ? 'check' : 'change';
  const output: DeviceOutput = { ...about, role: problem ? 'error' : successRole, text, at: host().now() };
  const event = `${name.toUpperCase()}_${problem ? 'FAILED' : 'COMPLETE'}`;
  return outputBlocks(recorder, [output], [], event, { reason: problem?.message, result: describeApplied(applied) });
}

/**
 * Sends the rollback, confirmation or save that was approved with a request, unless it may have been sent already.
 * Returns what went wrong, if anything did. `success` is what its output must match.
 */
export async function sendFollowUp(
  connection: DeviceConnection,
  { approval, followUps }: ApprovalRequest,
  kind: keyof FollowUps,
  success?: RegExp,
): Promise<string | undefined> {
  const { recorder } = connection;
  const { number: request, stepId } = approval;
  const batch = approval[kind] as Batch;
  const earlier = followUps[kind];
  if (earlier)
    return earlier.isFinished
      ? earlier.problem
      : 'the runner was interrupted while sending it, and it is not sent again';
  const sent = await sendOnce(connection, batch, `${kind}-${request}`, () =>
    recorder.record({ type: 'following-up', kind, request }),
  );
  if (!sent.problem && success?.test(sent.output) === false)
    sent.problem = { outcome: 'escalation', message: `the device did not confirm "${batch.lines.join('; ')}"` };
  const action = batch.platform ? 'config_cli' : 'exec_cli';
  const { log, captures } = sentBlocks(connection, kind, { stepId, action, commands: batch.lines }, sent);
  const problem = sent.problem?.message;
  // A test that replays the session has no part in a follow-up, so its error is not marked as a refusal.
  const own = captures.map((capture) => ({ ...capture, role: 'change' as const }));
  recorder.record(
    {
      type: 'followed-up',
      kind,
      request,
      applied: kind === 'rollback' ? sent.applied : [],
      problem,
      isRefused: sent.problem?.outcome === 'failure',
    },
    log,
    own,
  );
  return problem;
}
