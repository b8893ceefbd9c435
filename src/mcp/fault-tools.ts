import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { z } from 'zod';
import { refusal } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { plural } from '../base/text.ts';
import { composeBody } from '../fault/alerts/compose.ts';
import { MAX_SESSION_LOG_BYTES } from '../fault/log/read.ts';
import { postAlert, runningRelay } from '../fault/relay/client.ts';
import { Book } from '../fault/state/book.ts';
import { sessionFacts, stateOf } from '../fault/state/session.ts';
import { Store } from '../fault/state/store.ts';
import { Reader } from '../ia/files/reader.ts';
import { defineTool, limit, type Tool } from './tool.ts';

const POLL_MS = 250;
const SHOWN_CHARACTERS = 20_000;

/** None of these answers a request, and none talks to a device: the relay does. */
export const FAULT_TOOLS: Tool[] = [
  defineTool({
    name: 'fault_start',
    description:
      "Hands an alert to this repository's relay, which runs its published repair. Every change waits for a person.",
    writes: true,
    actsElsewhere: true,
    input: {
      line: z.string().optional().describe('One raw log line, or an alert as JSON.'),
      alert_def_id: z.string().optional(),
      device_hostname: z.string().optional(),
      alert_vars: z.record(z.string(), z.string()).default({}),
    },
    async run({ repo }, { line, alert_def_id: alert, device_hostname: device, alert_vars: variables }) {
      const body = await composeBody(new Reader(repo.root), {
        source: line ? { name: 'the alert', text: line } : undefined,
        alert,
        device,
        variables: Object.entries(variables).map((pair) => pair.join('=')),
      });
      const relay = runningRelay(new Store(repo));
      if (!relay) throw refusal('no relay serves this repository. A person starts one with `tend fault serve`.');
      const result = await postAlert(relay, body);
      return { summary: `Follow ${result.session_id} with fault_show.`, result };
    },
  }),
  defineTool({
    name: 'fault_list',
    description: 'Lists repair sessions, the most pressing first.',
    input: { limit },
    async run({ repo }, args) {
      const [book, now] = [new Book(new Store(repo)), Date.now()];
      const ids = book.ids(now);
      const sessions = ids.slice(0, args.limit).flatMap((id) => book.session(id) ?? []);
      return {
        summary: plural(ids.length, 'session'),
        result: { sessions: sessions.map((session) => sessionFacts(session, now)) },
      };
    },
  }),
  defineTool({
    name: 'fault_show',
    description: "Gives a session's state, the commands that wait for a person, and the end of its log.",
    input: {
      session: z.string(),
      waitSeconds: z.number().min(0).max(45).default(0).describe('First wait this long for its state to change.'),
    },
    async run({ repo }, { session: typed, waitSeconds }) {
      const read = () => new Book(new Store(repo)).find(typed, Date.now());
      const [first, until] = [stateOf(read(), Date.now()), Date.now() + waitSeconds * 1000];
      while (['running', 'waiting'].includes(first) && Date.now() < until && stateOf(read(), Date.now()) === first)
        await pause(POLL_MS);
      const session = read();
      const log = readText(join(repo.root, session.file), session.file, MAX_SESSION_LOG_BYTES) ?? '';
      return {
        summary: `${session.id} is ${stateOf(session, Date.now())}.`,
        result: { ...sessionFacts(session, Date.now()), log: log.slice(-SHOWN_CHARACTERS) },
      };
    },
  }),
];
