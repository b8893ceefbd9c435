import { z } from 'zod';
import { TendError } from '../../../base/errors.ts';
import { parseOrUndefined } from '../../../base/json.ts';
import { plainText } from '../../../base/text.ts';
import { shapes } from '../forge/shapes.ts';
import { readPeople } from '../thread/thread.ts';
import type { Start } from './settle.ts';

/** A label event does not say which label changed, so the timeline has to. */
const WAKING = ['opened', 'labeled', 'label_updated', 'created'];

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
  const reason = json === undefined ? 'not JSON' : "not a forge's event, which has repository.full_name and sender";
  throw new TendError(`${reason}. In a workflow, give "$GITHUB_EVENT_PATH".`, { place: { file } });
}

/** The issue to look at, or why there is none. The event only wakes the factory: what is asked is read from the forge. */
export async function issueOf(
  { factory }: Start,
  { action = '', issue, sender }: ForgeEvent,
): Promise<number | string> {
  const people = await readPeople(factory);
  if (people.isBot(sender)) return "it is the bot's own";
  if (!people.isTrusted(sender)) return `${sender.login} is not trusted`;
  if (!issue || issue.pull_request) return 'it is not about an issue';
  return WAKING.includes(action) ? issue.number : `it is neither a new issue, a label nor a new comment`;
}
