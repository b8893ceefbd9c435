import { createHmac } from 'node:crypto';
import { Hono } from 'hono';
import { reasonOf } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { parseOrUndefined, textAt } from '../../base/json.ts';
import { MAX_ALERT_BYTES } from '../alerts/alert.ts';
import type { ClickHandler } from '../webex/clicks.ts';
import type { Relay } from './relay.ts';
import { bodyOf, isAuthorised, matchesSecret } from './requests.ts';
import { deepHealth, health, recentSessions } from './status.ts';

function addWebexRoute(app: Hono, { monitor }: Relay, clicks: ClickHandler, signingSecret: string): void {
  app.post('/webex-callback', async (context) => {
    const refuse = (status: 401 | 413, detail: string): Response => {
      monitor.refused(`Refused a request: ${detail}`);
      return context.json({ detail }, status);
    };
    const bytes = await bodyOf(context, MAX_ALERT_BYTES);
    if (!bytes) return refuse(413, 'The body is over the limit of 1 MB');
    const signature = createHmac('sha1', signingSecret).update(bytes).digest('hex');
    if (!matchesSecret(context.req.header('X-Spark-Signature')?.toLowerCase(), signature))
      return refuse(401, 'Invalid signature');
    const body = parseOrUndefined(bytes.toString());
    const id = textAt(body, 'resource') === 'attachmentActions' && textAt(body, 'data', 'id');
    // Webex disables a webhook after too many failures, so this route reports success even if the click could not be
    // handled.
    if (id)
      await clicks
        .handle(id)
        .catch((error: unknown) => monitor.refused(`A Webex click could not be handled: ${reasonOf(error)}`));
    return context.json({ status: 'ok' });
  });
}

/** Returns the routes that report on the relay. Its sources add those that take alerts. */
export function routes(relay: Relay, clicks: ClickHandler | undefined): Hono {
  const { runner, monitor } = relay;
  const { registry } = monitor.metrics;
  const app = new Hono();
  for (const path of ['/sessions', '/health/deep', '/metrics'])
    app.use(path, async (context, next) =>
      relay.settings.faults?.protect_status && !isAuthorised(context)
        ? context.json({ detail: 'Invalid webhook secret' }, 401)
        : next(),
    );
  app.get('/sessions', async (context) => context.json(await recentSessions(runner.sessionIndex, host().now())));
  app.get('/health', (context) => context.json(health()));
  app.get('/health/deep', async (context) => context.json(await deepHealth(runner)));
  app.get('/metrics', async (context) =>
    context.body(await registry.metrics(), 200, { 'Content-Type': registry.contentType }),
  );
  const signingSecret = host().env.WEBEX_WEBHOOK_SECRET;
  if (clicks && signingSecret) addWebexRoute(app, relay, clicks, signingSecret);
  app.notFound((context) => {
    if (context.req.method === 'POST')
      monitor.refused('Refused a POST to an unknown path. Alerts go to /alertmanager or /fault-alert');
    return context.json({ detail: 'Not Found' }, 404);
  });
  app.onError((error, context) => {
    monitor.refused(`A request failed: ${error.message}`);
    return context.json({ detail: `The session could not be started: ${error.message}` }, 502);
  });
  return app;
}
