import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { withCache } from '../../base/cache.ts';
import { readText } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { field, limitField } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { plural } from '../../base/text.ts';
import { MAX_SESSION_LOG_BYTES } from '../log/read.ts';
import { runnerAdvice } from '../state/answers.ts';
import { briefingOf } from '../state/briefing.ts';
import { readCalendar } from '../state/calendar.ts';
import { activeHolds, holdFacts } from '../state/holds.ts';
import { isOver, sessionFacts, stateOf } from '../state/session.ts';
import { factsOfSessions } from '../state/session-rows.ts';
import { openSessionIndex, sessionName } from './shared.ts';

const POLL_MS = 250;
const SHOWN_CHARACTERS = 20_000;

export const listSessions = defineOperation({
  command: 'fault list',
  tool: { name: 'fault_list', description: 'Lists repair sessions, the most pressing first.' },
  summary: 'List the sessions, starting with those that need a person',
  example: 'tend fault list --json',
  input: z.object({ limit: limitField('list at most this many') }),
  async run(context, { limit }) {
    const index = await openSessionIndex(context);
    const now = host().now();
    const current = index.current(now);
    const currentIds = new Set(current.map(({ id }) => id));
    const finished = index.loggedIds().filter((id) => !currentIds.has(id));
    const listed = {
      current: current.slice(0, limit),
      finished: finished.slice(0, limit && Math.max(0, limit - current.length)),
    };
    const holds = activeHolds(index.store, now);
    // Saving a part of the list would forget the rest.
    const access = { repo: await context.repo(), isReadOnly: context.isReadOnly || limit !== undefined };
    const sessions = await withCache(access, 'sessions', (cache) => factsOfSessions(index, listed, now, cache));
    return {
      result: { sessions, holds: holds.map(holdFacts) },
      holds,
      summary: plural(current.length + finished.length, 'session'),
      sessions,
      now,
    };
  },
});

export const showSession = defineOperation({
  command: 'fault show',
  summary: 'Print a session, and the commands that wait for approval',
  example: 'tend fault show edge-1',
  input: z.object({
    session: sessionName,
    waitSeconds: field(z.number().min(0).max(45).default(0), 'first wait this long for its state to change', {
      only: 'tool',
    }),
  }),
  positional: ['session'],
  async run(context, input) {
    const index = await openSessionIndex(context);
    let session = index.find(input.session, host().now(), 'latest');
    const first = stateOf(session, host().now());
    const mayChange = first === 'running' || first === 'waiting';
    for (
      let waited = 0;
      mayChange && waited < 1000 * input.waitSeconds && stateOf(session, host().now()) === first;
      waited += POLL_MS
    ) {
      await sleep(POLL_MS);
      session = index.session(session.id) ?? session;
    }
    const now = host().now();
    const state = stateOf(session, now);
    if (state === 'waiting') await readCalendar(index.store);
    const advice = session.history && !isOver(state) ? runnerAdvice(index.store, session) : '';
    return {
      result: {
        ...sessionFacts(session, now),
        warnings: briefingOf(index, session, now)?.warnings ?? [],
        config_diffs: session.history?.diffs ?? [],
      },
      summary: `${session.id} is ${state}.`,
      warnings: advice ? [advice] : [],
      session,
      now,
      index,
    };
  },
  tool: {
    name: 'fault_show',
    description: "Gives a session's state, the commands that wait for a person, and the end of its log.",
    result({ result, session: { file }, index }) {
      const log = readText(join(index.store.root, file), file, MAX_SESSION_LOG_BYTES) ?? '';
      return { ...result, log: log.slice(-SHOWN_CHARACTERS) };
    },
  },
});
