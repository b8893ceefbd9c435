import * as z from 'zod';
import { refusal, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import type { Context } from '../../base/operations/context.ts';
import { field, optionalSwitch, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation, type Outcome } from '../../base/operations/operation.ts';
import { plural, shellQuote } from '../../base/text.ts';
import { acknowledge, answer, localUser, runnerAdvice, stop } from '../state/answers.ts';
import type { Decision } from '../state/journal.ts';
import { isOver, type Session, stateOf, wantsAcknowledging } from '../state/session.ts';
import { bookOf, findSession, sessionName } from './shared.ts';

// None of these is a tool: only a person answers a request.

const ON_A_SESSION = { dryRun: 'say what would happen, and change nothing' };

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
  const digest = input.digest?.trim().toLowerCase();
  const decision: Decision = {
    verdict,
    by: localUser(),
    via: 'command line',
    at: host().now(),
    digest,
    reason: input.reason,
  };
  const { commands } = answer(store, session.id, decision, context.isDryRun);
  const advice = verdict === 'approve' ? runnerAdvice(session) : '';
  return {
    ...outcomeFor(context, [session], verdict === 'approve' ? 'approved' : 'denied', { decision, commands }),
    warnings: advice ? [advice] : [],
  };
}

export const approveRequest = defineOperation({
  command: 'fault approve',
  summary: 'Let the commands that wait be sent',
  example: 'tend fault approve edge-1 --digest 5f2c9be0a1d47c36',
  input: z.object({
    session: sessionName,
    digest: optionalText.describe('required: that of the commands which you have read, from `tend fault show`'),
  }),
  positional: ['session'],
  actsElsewhere: ON_A_SESSION,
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
  summary: 'Refuse the commands that wait',
  example: 'tend fault deny edge-1 --reason "planned work"',
  input: z.object({
    session: sessionName,
    reason: field(optionalText, 'for the log', { value: 'text' }),
    digest: optionalText.describe('only if this is the request that waits'),
  }),
  positional: ['session'],
  actsElsewhere: ON_A_SESSION,
  run: (context, input) => decide(context, 'deny', input),
});

export const stopSession = defineOperation({
  command: 'fault stop',
  summary: 'End a session before its next command',
  example: 'tend fault stop edge-1',
  input: z.object({ session: sessionName }),
  positional: ['session'],
  actsElsewhere: ON_A_SESSION,
  async run(context, input) {
    const { store, session } = await findSession(context, input.session);
    const state = stateOf(session, host().now());
    // It is checked here too, so that a dry run promises nothing that would be refused.
    if (isOver(state)) throw refusal(`${session.id} is over already: ${state}.`);
    if (!context.isDryRun) stop(store, session, localUser(), host().now());
    return outcomeFor(context, [session], 'stopped before its next command');
  },
});

export const acknowledgeSessions = defineOperation({
  command: 'fault ack',
  summary: 'Take sessions that ended badly out of the inbox',
  example: 'tend fault ack edge-1',
  input: z.object({
    sessions: field(textList, 'their ids or devices', { value: 'session' }),
    all: optionalSwitch.describe('all of them'),
  }),
  positional: ['sessions...'],
  actsElsewhere: ON_A_SESSION,
  check({ sessions, all }) {
    if (sessions.length === 0 && !all) throw new TendError('name a session, or give --all.');
  },
  async run(context, input) {
    const book = await bookOf(context);
    const now = host().now();
    const sessions = input.all
      ? book.current(now).filter((session) => wantsAcknowledging(stateOf(session, now)))
      : input.sessions.map((typed) => book.find(typed, now));
    // It is checked before any is acknowledged, and in a dry run too.
    const open = sessions.find((session) => session.history && !isOver(stateOf(session, now)));
    if (open) throw refusal(`${open.id} is still ${stateOf(open, now)}. \`tend fault stop\` ends it.`);
    if (!context.isDryRun) for (const session of sessions) acknowledge(book.store, session, localUser(), now);
    return outcomeFor(context, sessions, 'acknowledged');
  },
});
