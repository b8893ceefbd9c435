import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { attempt, reasonOf, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { parseOrUndefined, textAt } from '../../base/json.ts';
import { decode, plural } from '../../base/text.ts';
import { alertFrom, MAX_ALERT_BYTES, parseBody } from '../alerts/alert.ts';
import type { Runner } from '../run/runner.ts';
import type { ClickHandler } from '../webex/clicks.ts';
import { deepHealth, health, recentSessions } from './status.ts';

const MAX_RUNNING = 500;
const BURST = 500;
const ALERTS_PER_SECOND = 10;
const MAX_DROPPED_BYTES = 64 * MAX_ALERT_BYTES;
const TOO_LARGE = 'The body is over the limit of 1 MB';

export interface Relay {
  runner: Runner;
  clicks: ClickHandler | undefined;
  report(message: string): void;
}

function matchesSecret(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given ?? ''), digest(expected));
}

/** Checks the webhook secret. Stock Splunk cannot set a header, so the secret may also be in the URL. */
function isAuthorised({ req: request }: Context): boolean {
  const secret = host().env.WEBHOOK_SECRET;
  return (
    !secret ||
    matchesSecret(request.header('Authorization'), `Bearer ${secret}`) ||
    matchesSecret(request.query('secret'), secret)
  );
}

/**
 * Returns the body, or `undefined` if it is too large. The excess is still read and dropped, because a sender that is
 * cut off never sees the response.
 */
async function bodyOf({ req: request }: Context): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.raw.body ?? []) {
    size += chunk.length;
    if (size <= MAX_ALERT_BYTES) chunks.push(chunk);
    else if (size > MAX_DROPPED_BYTES) break;
  }
  return size <= MAX_ALERT_BYTES ? Buffer.concat(chunks) : undefined;
}

/** Returns a token bucket, as a function that says whether one more alert is allowed. */
function rateLimiter(): () => boolean {
  let tokens = BURST;
  let last = performance.now();
  return () => {
    const now = performance.now();
    tokens = Math.min(BURST, tokens + ((now - last) / 1000) * ALERTS_PER_SECOND);
    last = now;
    if (tokens < 1) return false;
    tokens--;
    return true;
  };
}

export function routes({ runner, clicks, report }: Relay): Hono {
  const app = new Hono();
  const isWithinRate = rateLimiter();
  const refuse = (context: Context, status: 400 | 401 | 403 | 413 | 429, detail: string): Response => {
    if (status !== 429) report(`Refused a request: ${detail}`);
    return context.json({ detail }, status, { ...(status === 429 && { 'Retry-After': '10' }) });
  };

  app.post('/fault-alert', async (context) => {
    const bytes = await bodyOf(context);
    if (!isAuthorised(context)) return refuse(context, 401, 'Invalid webhook secret');
    // Any page in a browser on this machine can post to loopback.
    if (context.req.header('Origin')) return refuse(context, 403, 'Alerts are not taken from web pages');
    if (!bytes) return refuse(context, 413, TOO_LARGE);
    const alert = attempt(() => alertFrom(parseBody(decode(bytes, 'body'), 'body'), host().now()));
    if (alert instanceof TendError) return refuse(context, 400, alert.message);
    if (runner.running.size >= MAX_RUNNING)
      return refuse(context, 429, `Too many alerts: ${MAX_RUNNING} sessions are under way`);
    if (!isWithinRate())
      return refuse(context, 429, `Too many alerts: over ${BURST} at once, or ${ALERTS_PER_SECOND} a second`);
    const { id, incidentId, alertId, repeats } = await runner.admit(alert, 'relay');
    report(`${id}: ${repeats > 0 ? plural(repeats, 'repeat') : 'started'}`);
    if (repeats === 0) runner.start(id, report);
    return context.json(
      { status: 'accepted', incident_id: incidentId, alert_def_id: alertId, session_id: id, repeats },
      202,
    );
  });
  app.get('/sessions', (context) => context.json(recentSessions(runner.sessionIndex, host().now())));
  app.get('/health', (context) => context.json(health()));
  app.get('/health/deep', async (context) => context.json(await deepHealth(runner)));

  const signingSecret = host().env.WEBEX_WEBHOOK_SECRET;
  if (clicks && signingSecret)
    app.post('/webex-callback', async (context) => {
      const bytes = await bodyOf(context);
      if (!bytes) return refuse(context, 413, TOO_LARGE);
      const signature = createHmac('sha1', signingSecret).update(bytes).digest('hex');
      if (!matchesSecret(context.req.header('X-Spark-Signature')?.toLowerCase(), signature))
        return refuse(context, 401, 'Invalid signature');
      const body = parseOrUndefined(bytes.toString());
      const id = textAt(body, 'resource') === 'attachmentActions' && textAt(body, 'data', 'id');
      // Webex disables a webhook after too many failures, so this route reports success even if the click could not be
      // handled.
      if (id)
        await clicks
          .handle(id)
          .catch((error: unknown) => report(`A Webex click could not be handled: ${reasonOf(error)}`));
      return context.json({ status: 'ok' });
    });

  app.notFound((context) => context.json({ detail: 'Not Found' }, 404));
  app.onError((error, context) => {
    report(`A request failed: ${error.message}`);
    return context.json({ detail: `The session could not be started: ${error.message}` }, 502);
  });
  return app;
}
