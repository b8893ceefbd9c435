import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { plainText } from '../../base/text.ts';
import { shapes } from '../forge/shapes.ts';
import { issueOfPull } from '../thread/pull.ts';
import type { PostedRecord } from '../thread/records.ts';
import { readPeople, whyNotTrusted } from '../thread/thread.ts';
import { answerPending, type RunContext } from './answer.ts';

/** These actions can start a run. A label event does not say which label changed, so that is read from the timeline. */
const TRIGGER_ACTIONS = ['opened', 'labeled', 'label_updated', 'created', 'reviewed', 'submitted'];

const PAUSE_MS = 3000;

const schema = z.object({
  action: z.string().optional(),
  repository: z.object({ full_name: z.string() }),
  sender: shapes.user,
  issue: z.object({ number: z.int().positive(), pull_request: z.unknown().optional() }).nullish(),
  pull_request: z.object({ number: z.int().positive() }).nullish().catch(undefined),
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

/**
 * Returns the number of the issue to look at, or why there is none. The event only wakes the factory, which reads the
 * request itself from the forge.
 */
export async function issueOf(
  { factory }: RunContext,
  { action = '', issue, pull_request: reviewed, sender }: ForgeEvent,
): Promise<number | string> {
  const people = await readPeople(factory);
  if (people.isBot(sender)) return "it is the bot's own";
  if (!people.isTrusted(sender)) return whyNotTrusted(people, sender);
  const number = issue?.number ?? reviewed?.number;
  if (number === undefined) return 'it is not about an issue';
  if (!TRIGGER_ACTIONS.includes(action)) return 'it is neither a new issue, a label, a new comment nor a review';
  if (issue && !issue.pull_request) return number;
  const pull = await factory.forge.pull(number);
  return (pull && issueOfPull(pull)) ?? 'it is not about an issue, or a pull request that was built for one';
}

/**
 * Answers the issue's requests. It waits while another run has the lock, because that run may have died and there may
 * be no later event.
 */
export async function answerEvent(start: RunContext, number: number): Promise<PostedRecord[]> {
  const runs: PostedRecord[] = [];
  for (;;) {
    const result = await answerPending(start, number);
    runs.push(...result.runs);
    if (!result.isBusy) return runs;
    start.logOnce(`Another run is at work on #${number}. Waiting for it.`);
    await sleep(host().timeouts?.eventPause ?? PAUSE_MS);
  }
}
