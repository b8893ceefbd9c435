import { reasonOf, refusal, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { isLoopback, request } from '../../base/http.ts';
import { isObject, type Json, type JsonObject, own, parseOrUndefined } from '../../base/json.ts';
import { restoreNumbers } from '../../base/strict-json.ts';

const TIMEOUT_MS = 30_000;

/** This is what to post to a relay: an alert, or a line that only counts towards a fault. */
export interface Posting {
  route: '/fault-alert' | '/log-line';
  body: Json;
}

/** Returns what to post for the alert that `compose` builds. */
export async function postingOf(compose: Promise<Json>): Promise<Posting> {
  const { NotRaised } = await import('../alerts/compose.ts');
  try {
    return { route: '/fault-alert', body: await compose };
  } catch (error) {
    if (!(error instanceof NotRaised)) throw error;
    if (!error.device) throw new TendError('the line names no device. Give one with --device.');
    return { route: '/log-line', body: { line: error.line, device: error.device } };
  }
}

export const COUNTED = 'The relay counted the line. Its signature needs more lines before a repair starts';

/** Posts to a relay, and returns its response. */
export async function postAlert(base: string, { route, body }: Posting): Promise<JsonObject> {
  if (!/^https?:\/\//.test(base) || !URL.canParse(base))
    throw new TendError('the relay needs an address such as http://127.0.0.1:8080.');
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(\/fault-alert)?\/*$/, route);
  const secret = host().env.WEBHOOK_SECRET;
  const response = await request(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(secret && { Authorization: `Bearer ${secret}` }) },
    body: restoreNumbers(JSON.stringify(body)),
    timeoutMs: TIMEOUT_MS,
    isDirect: isLoopback(url),
  }).catch((error: unknown) => {
    throw refusal(`no relay answers at ${url.origin}: ${reasonOf(error)}. \`tend fault serve\` starts one.`);
  });
  const answer = parseOrUndefined(await response.text());
  if (response.ok && isObject(answer)) return answer;
  throw refusal(`the relay answered ${response.status}: ${own(answer, 'detail') ?? response.statusText}`);
}
