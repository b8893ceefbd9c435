import { createHmac } from 'node:crypto';
import { alertFor } from '../../support/faults.ts';
import { cleanDemo, startEmptyService } from './demo.ts';
import { shapeFacts } from './shape.ts';

const SECRET = 'open-sesame';
const CLICK = JSON.stringify({ resource: 'attachmentActions', event: 'created', data: { id: 'click-1' } });
const MAX_FLOOD = 5000;

export async function observeRoutes() {
  const repo = await cleanDemo();
  const service = await startEmptyService();
  const relay = await repo.serve({
    WEBHOOK_SECRET: SECRET,
    RADKIT_MCP_URL: service,
    WEBEX_API_BASE: service,
    WEBEX_BOT_TOKEN: 'token',
    WEBEX_ROOM_ID: 'room',
    WEBEX_WEBHOOK_SECRET: SECRET,
    WEBEX_WEBSOCKET: 'off',
  });
  const facts = [];
  const request = async (route, situation, { query = '', ...options } = {}) => {
    const [method, path] = route.split(' ');
    const response = await fetch(relay.url + path + query, { method, ...options });
    const json = await response.json().catch(() => null);
    facts.push(`${route} ${response.status} (${situation})`, ...shapeFacts(`${route} ${response.status}`, json));
  };
  const body = JSON.stringify(alertFor());
  const headers = { Authorization: `Bearer ${SECRET}` };

  await request('POST /fault-alert', 'the secret in a header', { body, headers });
  await request('POST /fault-alert', 'the secret in the address', { body, query: `?secret=${SECRET}` });
  await request('POST /fault-alert', 'no secret', { body });
  await request('POST /fault-alert', 'a malformed body', { body: '{', headers });
  await request('POST /fault-alert', 'over 1 MB', { body: ' '.repeat(2 ** 20 + 1), headers });
  await request('POST /fault-alert', 'from a web page', { body, headers: { ...headers, Origin: relay.url } });
  const group = JSON.stringify({
    alerts: [{ status: 'firing', labels: { alert_def_id: 'AD000102', device: 'edge-1' } }],
  });
  await request('POST /alertmanager', 'an alert', { body: group, headers });
  await request('POST /alertmanager', 'no secret', { body: group });
  await request('POST /alertmanager', 'a malformed body', { body: '{', headers });
  await request('GET /metrics', 'healthy');
  await request('GET /sessions', 'a session');
  await request('GET /health', 'healthy');
  await request('GET /health/deep', 'healthy');
  await request('GET /nowhere', 'no such route');
  const signature = createHmac('sha1', SECRET).update(CLICK).digest('hex');
  await request('POST /webex-callback', 'signed', { body: CLICK, headers: { 'X-Spark-Signature': signature } });
  await request('POST /webex-callback', 'not signed', { body: CLICK });

  const isRefused = () => facts.includes('POST /fault-alert 429 (a flood)');
  for (let sent = 0; sent < MAX_FLOOD && !isRefused(); sent += 50)
    await Promise.all(Array.from({ length: 50 }, () => request('POST /fault-alert', 'a flood', { body, headers })));
  await relay.kill();
  return [...facts, ...(await observeFailedStorage())];
}

async function observeFailedStorage() {
  const repo = await cleanDemo();
  const relay = await repo.serve();
  // No session can be stored while a file is where their folder belongs.
  repo.write({ '.git/tend/faults/sessions': '' });
  const { code, ...json } = await relay.post(alertFor());
  return [`POST /fault-alert ${code} (it cannot be stored)`, ...shapeFacts(`POST /fault-alert ${code}`, json)];
}
