import * as z from 'zod';
import { refusal, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import type { Context } from '../../base/operations/context.ts';
import { field, optionalSwitch, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation, type Outcome } from '../../base/operations/operation.ts';
import { plural, shellQuote } from '../../base/text.ts';
import { acknowledge, answerRequest, localUser, NO_RUNNER, runnerAdvice, stop } from '../state/answers.ts';
import { asksForReasons } from '../state/approval-rules.ts';
import { readCalendar } from '../state/calendar.ts';
import type { Decision } from '../state/journal.ts';
import { runningRelay } from '../state/relays.ts';
import { isOver, needsAcknowledgement, type Session, stateOf } from '../state/session.ts';
import { findSession, openSessionIndex, sessionName } from './shared.ts';

// None of these operations is an MCP tool, because only a person may answer a request.

const SESSION_ACTION = { dryRun: 'say what would happen, and change nothing' };

function outcomeFor({ isDryRun }: Context, sessions: Session[], done: string, facts: object = {}): Outcome {
  const ids = sessions.map(({ id }) => id);
  const what = ids.length === 1 ? ids[0] : plural(ids.length, 'session');
  return {
    result: { sessions: ids, applied: !isDryRun, ...facts },
    summary: isDryRun ? `Dry run: ${what} would be ${done}.` : `${what}: ${done}.`,
  };
}

async function decide(
  context: Context,
  verdict: Decision['verdict'],
  input: { session: string; digest?: string; reason?: string },
): Promise<Outcome> {
  const { store, session } = await findSession(context, input.session);
  if (verdict === 'approve' && asksForReasons(store)) await readCalendar(store);
  const digest = input.digest?.trim().toLowerCase();
  const decision: Decision = {
    verdict,
    by: localUser(),
    via: 'command line',
    at: host().now(),
    digest,
    reason: input.reason,
  };
  const { commands } = answerRequest(store, session.id, decision, context.isDryRun);
  const advice = verdict === 'approve' ? runnerAdvice(store, session) : '';
  return {
    ...outcomeFor(context, [session], verdict === 'approve' ? 'approved' : 'denied', { decision, commands }),
    warnings: advice ? [advice] : [],
  };
}

export const approveRequest = defineOperation({
  command: 'fault approve',
  summary: 'Approve the commands that a session is waiting to send',
  example: 'tend fault approve edge-1 --digest 5f2c9be0a1d47c36',
  input: z.object({
    session: sessionName,
    digest: optionalText.describe('required: the digest that `tend fault show` prints with the commands'),
    reason: field(optionalText, 'the reason, which is written to the log', { value: 'text' }),
  }),
  positional: ['session'],
  actsElsewhere: SESSION_ACTION,
  check({ session, digest }) {
    if (digest === undefined)
      throw new TendError(
        `read the commands first: \`tend fault show ${shellQuote(session)}\` prints them, with the --digest to give.`,
      );
  },
  run: (context, input) => decide(context, 'approve', input),
});

export const denyRequest = defineOperation({
  command: 'fault deny',
  summary: 'Deny the commands that a session is waiting to send',
  example: 'tend fault deny edge-1 --reason "planned work"',
  input: z.object({
    session: sessionName,
    reason: field(optionalText, 'the reason, which is written to the log', { value: 'text' }),
    digest: optionalText.describe('deny only if the waiting request has this digest'),
  }),
  positional: ['session'],
  actsElsewhere: SESSION_ACTION,
  run: (context, input) => decide(context, 'deny', input),
});

export const stopSession = defineOperation({
  command: 'fault stop',
  summary: 'End a session before its next command',
  example: 'tend fault stop edge-1',
  input: z.object({ session: sessionName }),
  positional: ['session'],
  actsElsewhere: SESSION_ACTION,
  async run(context, input) {
    const { store, session } = await findSession(context, input.session);
    const state = stateOf(session, host().now());
    // `stop` checks this too, but a dry run does not call it and must still report the refusal.
    if (isOver(state)) throw refusal(`${session.id} has already ended: ${state}.`);
    if (!context.isDryRun) stop(store, session, localUser(), host().now());
    return outcomeFor(context, [session], 'stopped before its next command');
  },
});

export const askRollback = defineOperation({
  command: 'fault rollback',
  summary: "Ask for the rollback of a session's changes, as a new request",
  example: 'tend fault rollback edge-1',
  input: z.object({
    session: sessionName.describe("a session's id, a part of it, or the device whose last change is meant"),
  }),
  positional: ['session'],
  actsElsewhere: SESSION_ACTION,
  async run(context, input) {
    const { askForLateRollback, findRepairOn } = await import('../run/rollback-request.ts');
    const index = await openSessionIndex(context);
    const session = findRepairOn(index, input.session, host().now()) ?? index.find(input.session, host().now(), 'over');
    const { id, commands } = await askForLateRollback(index, session, localUser(), context.isDryRun);
    return {
      result: { session_id: id ?? null, rollback_of: session.id, commands, applied: !context.isDryRun },
      summary: id
        ? `The rollback waits for approval. \`tend fault show ${shellQuote(id)}\` prints it.`
        : `Dry run: the request would be for: ${commands.join('; ')}`,
      warnings: id && !runningRelay(index.store) ? [NO_RUNNER] : [],
    };
  },
});

export const acknowledgeSessions = defineOperation({
  command: 'fault ack',
  summary: 'Acknowledge escalated, failed or expired sessions, which removes them from the inbox',
  example: 'tend fault ack edge-1',
  input: z.object({
    sessions: field(textList, 'session ids or device names', { value: 'session' }),
    all: optionalSwitch.describe('acknowledge every escalated, failed or expired session'),
  }),
  positional: ['sessions...'],
  actsElsewhere: SESSION_ACTION,
  check({ sessions, all }) {
    if (sessions.length === 0 && !all) throw new TendError('name a session, or give --all.');
  },
  async run(context, input) {
    const index = await openSessionIndex(context);
    const now = host().now();
    const sessions = input.all
      ? index.current(now).filter((session) => needsAcknowledgement(stateOf(session, now)))
      : input.sessions.map((typed) => index.find(typed, now));
    // Checking first means that a refusal acknowledges nothing, and that a dry run reports it too.
    const open = sessions.find((session) => session.history && !isOver(stateOf(session, now)));
    if (open) throw refusal(`${open.id} is still ${stateOf(open, now)}. \`tend fault stop\` ends it.`);
    if (!context.isDryRun) for (const session of sessions) acknowledge(index.store, session, localUser(), now);
    return outcomeFor(context, sessions, 'acknowledged');
  },
});
