import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { plainText } from '../../base/text.ts';
import { shapes } from '../forge/shapes.ts';
import type { Recorded } from '../thread/records.ts';
import { readPeople, whyNotTrusted } from '../thread/thread.ts';
import { type Start, settle } from './settle.ts';

/** A label event does not say which label changed, so the timeline has to. */
const WAKING = ['opened', 'labeled', 'label_updated', 'created'];

const PAUSE_MS = 3000;

const schema = z.object({
  action: z.string().optional(),
  repository: z.object({ full_name: z.string() }),
  sender: shapes.user,
  issue: z.object({ number: z.int().positive(), pull_request: z.unknown().optional() }).nullish(),
});

export type ForgeEvent = z.infer<typeof schema>;

export function parseEvent(text: string, file: string): ForgeEvent {
  const json = parseOrUndefined(plainText(text));
  const { data } = schema.safeParse(json);
  if (data) return data;
  const reason =
    json === undefined ? 'not JSON' : "not a forge's event, which has repository.full_name, sender.id and sender.login";
  throw new TendError(`${reason}. In a workflow, give "$GITHUB_EVENT_PATH".`, { place: { file } });
}

/** The issue to look at, or why there is none. The event only wakes the factory: what is asked is read from the forge. */
export async function issueOf(
  { factory }: Start,
  { action = '', issue, sender }: ForgeEvent,
): Promise<number | string> {
  const people = await readPeople(factory);
  if (people.isBot(sender)) return "it is the bot's own";
  if (!people.isTrusted(sender)) return whyNotTrusted(people, sender);
  if (!issue || issue.pull_request) return 'it is not about an issue';
  return WAKING.includes(action) ? issue.number : `it is neither a new issue, a label nor a new comment`;
}

/** Waits while another run has the issue, since that one may have died, and no later event need come. */
export async function answerEvent(start: Start, number: number): Promise<Recorded[]> {
  const runs: Recorded[] = [];
  for (;;) {
    const settled = await settle(start, number);
    runs.push(...settled.runs);
    if (!settled.isBusy) return runs;
    start.logOnce(`Another run is at work on #${number}. Waiting for it.`);
    await sleep(PAUSE_MS);
  }
}
