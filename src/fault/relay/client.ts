import { reasonOf, refusal, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { isLoopback, request } from '../../base/http.ts';
import { isObject, type Json, type JsonObject, own, parseOrUndefined } from '../../base/json.ts';
import { restoreNumbers } from '../../base/strict-json.ts';

const TIMEOUT_MS = 30_000;

/** Posts an alert to a relay, and returns its response. */
export async function postAlert(base: string, body: Json): Promise<JsonObject> {
  if (!/^https?:\/\//.test(base) || !URL.canParse(base))
    throw new TendError('the relay needs an address such as http://127.0.0.1:8080.');
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(\/fault-alert)?\/*$/, '/fault-alert');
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
