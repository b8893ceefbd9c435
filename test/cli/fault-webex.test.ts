import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { alertFor, BATCH, withRouter } from '../support/faults.ts';
import { frr } from '../support/router.ts';
import { eventually } from '../support/waiting.ts';

/** A stand-in for Webex. `trouble(message)` can answer a post with a status and headers. */
async function startWebex(trouble = (_message) => undefined) {
  const webex = { messages: [], deleted: [], devices: [], frames: [], actions: new Map(), socket: undefined, url: '' };
  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    const reply = (body, status = 200, headers = {}) => response.writeHead(status, headers).end(JSON.stringify(body));
    const { pathname: path } = new URL(request.url, webex.url);
    const id = path.split('/').at(-1);
    if (request.headers.authorization !== 'Bearer bot-token') return reply({}, 401);
    if (path === '/u2c/api/v1/catalog') return reply({ serviceLinks: { wdm: `${webex.url}/wdm` } });
    if (path === '/wdm/devices' && request.method === 'POST') webex.devices.push(JSON.parse(bytes).name);
    if (path === '/wdm/devices')
      return reply(request.method === 'GET' ? { devices: [] } : { webSocketUrl: webex.url.replace('http', 'ws') });
    if (path.includes('/attachment/actions/')) return reply(webex.actions.get(id));
    if (path.startsWith('/v1/people/')) return reply({ displayName: id, emails: [`${id}@example.invalid`] });
    if (request.method === 'DELETE') return reply(webex.deleted.push(id));
    const body = new Response(bytes, { headers: { 'content-type': request.headers['content-type'] } });
    const message = request.headers['content-type'].includes('json')
      ? await body.json()
      : Object.fromEntries(await body.formData());
    const refusal = Buffer.byteLength(message.markdown ?? '') > 7439 ? [400] : trouble(message);
    if (refusal) return reply({}, ...refusal);
    webex.messages.push({ ...message, id: `m${webex.messages.length}` });
    return reply(webex.messages.at(-1));
  });
  new WebSocketServer({ server }).on('connection', (socket) => {
    webex.socket = socket.on('message', (frame) => webex.frames.push(JSON.parse(frame)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  webex.url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => void server.close().closeAllConnections());
  const card = () =>
    eventually(() => webex.messages.findLast(({ attachments }) => attachments).id).then(
      (id) => webex.messages[id.slice(1)],
    );
  const click = ({ id: messageId, attachments }, title, personId, changed = {}) => {
    const { data } = attachments[0].content.actions.find((action) => action.title === title);
    const id = `a${webex.actions.size}`;
    webex.actions.set(id, { id, messageId, personId, roomId: 'room', inputs: { ...data, ...changed } });
    return id;
  };
  const env = {
    WEBEX_BOT_TOKEN: 'bot-token',
    WEBEX_ROOM_ID: 'room',
    WEBEX_API_BASE: `${webex.url}/v1/`,
    WEBEX_WEBHOOK_SECRET: 'signing',
  };
  return Object.assign(webex, {
    card,
    click,
    env,
    titles: () => webex.messages.map(({ markdown }) => markdown?.split(/\r?\n/)[0] ?? 'card'),
  });
}

function announce(relay, id, secret = 'signing') {
  const body = JSON.stringify({ resource: 'attachmentActions', event: 'created', data: { id } });
  return relay.post(body, {
    path: '/webex-callback',
    headers: { 'X-Spark-Signature': createHmac('sha1', secret).update(body).digest('hex') },
  });
}

test('a click on the websocket approves once, and the room hears of every step in order [soak]', async () => {
  const [{ repo, sent }, webex] = [await withRouter(), await startWebex()];
  const relay = await repo.serve(webex.env);
  await relay.post(alertFor());
  const card = await webex.card();
  expect(
    card.attachments[0].content.body.filter(({ fontType }) => fontType === 'Monospace').map(({ text }) => text),
  ).toEqual(BATCH);
  await eventually(() =>
    expect(webex.frames).toMatchObject([{ type: 'authorization', data: { token: 'Bearer bot-token' } }]),
  );
  const id = webex.click(card, 'Approve', 'on-call');
  const activity = { id, verb: 'cardAction', target: { id: 'c', url: `${webex.url}/conv/conversations/c` } };
  webex.socket.send(JSON.stringify({ data: { eventType: 'conversation.activity', activity } }));
  await announce(relay, id);
  const [{ file }] = await repo.reach('resolved');
  expect([sent(), webex.deleted, webex.frames[1]]).toEqual([BATCH, [card.id], { type: 'ack', messageId: id }]);
  expect(webex.titles()).toEqual([
    '**🚨 Fault Alert Received — Beginning Remediation** <@all>',
    '**Step 1 complete — confirm_shutdown**',
    '**Step 2 complete — confirm_in_config**',
    'card',
    expect.stringMatching(
      /change request \*\*approved\*\* by \*\*on-call \(on-call@example.invalid\)\*\* at .* UTC\.$/,
    ),
    '**Step 3 complete — remove_shutdown**',
    '**Step 4 complete — verify**',
    '**✅ Fault Resolved**',
  ]);
  expect(webex.messages.at(-1).files.name).toMatch(/-troubleshooting-bundle\.zip$/);
  expect(repo.read(file)).toMatch(/- via: Webex[\s\S]*— RESOLUTION[\s\S]*## Session Summary[\s\S]*— WEBEX_RESOLUTION/);
});

test('clicks that must not count are refused in the room, and a denial is told [soak]', async () => {
  const [{ repo, sent }, webex] = [
    await withRouter(frr(), {}, { approvers: ['On-Call@example.invalid'] }),
    await startWebex(),
  ];
  const relay = await repo.serve({ ...webex.env, WEBEX_WEBSOCKET: 'off' });
  await relay.post(alertFor());
  const card = await webex.card();
  await eventually(async () => expect(repo.read((await repo.sessions())[0].file)).toContain('WEBEX_APPROVAL_CARD'));
  expect((await announce(relay, webex.click(card, 'Approve', 'on-call'), 'guess')).code).toBe(401);
  for (const [id, reason] of [
    [webex.click(card, 'Approve', 'visitor'), 'not among the approvers'],
    [webex.click(card, 'Approve', 'on-call', { incident_id: 'INC-OLD' }), 'no request for incident INC-OLD'],
    [webex.click(card, 'Approve', 'on-call', { digest: 'other' }), 'does not match the waiting commands'],
    [webex.click({ ...card, id: 'a copy' }, 'Approve', 'on-call'), 'not on the card that tend posted'],
  ]) {
    await announce(relay, id);
    expect(webex.messages.at(-1).markdown).toContain(reason);
  }
  await announce(relay, webex.click(card, 'Deny', 'on-call'));
  await repo.reach('denied');
  await announce(relay, webex.click(card, 'Approve', 'on-call'));
  expect(webex.titles().slice(-3)).toEqual([
    '**🛑 Config Change Denied**',
    '**⚠️ Escalation Required**',
    expect.stringContaining('already denied by on-call'),
  ]);
  expect(sent()).toEqual([]);
});

test('with Webex down, a request waits for a person here [soak]', async () => {
  const [{ repo, sent }, webex] = [await withRouter(), await startWebex(() => [503])];
  await (await repo.serve(webex.env)).post(alertFor());
  const [session] = await repo.reach('waiting');
  await eventually(() => expect(repo.read(session.file)).toMatch(/WEBEX_APPROVAL_CARD\n.*\n- status: failed/));
  expect(sent()).toEqual([]);
  await repo.approve(session);
  await repo.reach('resolved');
});

test("Retry-After is honoured, and an alert's text mentions nobody and overflows nothing [soak]", async () => {
  const times = [];
  const webex = await startWebex(() => (times.push(Date.now()) === 1 ? [429, { 'Retry-After': '2' }] : undefined));
  const { repo } = await withRouter();
  repo.useWorkflow([{ fail: { message: '{{ note }}' } }]);
  await (await repo.serve(webex.env)).post(
    alertFor({ note: `<@all> [x](http://example.invalid) ${'漢'.repeat(9000)}` }),
  );
  await repo.reach('failed');
  expect(times[1] - times[0]).toBeGreaterThan(1900);
  expect(webex.titles().at(-1)).toBe('**❌ Workflow Failed**');
  expect(webex.messages.at(-1).markdown).toContain('&lt;@all&gt; \\[x\\](');
});

test('a batch that does not fit a card cannot be approved there [soak]', async () => {
  const [{ repo }, webex] = [await withRouter(), await startWebex()];
  repo.useWorkflow([{ config_cli: { commands: Array.from({ length: 400 }, (_, at) => `interface port${at}`) } }]);
  await (await repo.serve(webex.env)).post(alertFor());
  await eventually(() => expect(webex.messages.at(-1).markdown).toContain('402 lines do not fit a card'));
  expect(webex.titles()).not.toContain('card');
});

test('a batch that holds a secret is not posted, and has to be approved here [soak]', async () => {
  const [{ repo }, webex] = [await withRouter(), await startWebex()];
  const outputs = [{ name: 'word', source: 'result.groups[0]', type: 'string' }];
  repo.useWorkflow([{ config_cli: { commands: ['neighbor 203.0.113.3 password {{ word }}'] } }], {
    eval_cli: { commands: ['show running-config'], pattern: 'password (\\S+)', outputs },
  });
  await (await repo.serve(webex.env)).post(alertFor());
  await eventually(() => expect(webex.messages).toHaveLength(2));
  expect(JSON.stringify(webex.messages)).not.toContain('hunter2');
  expect(webex.messages.at(-1).markdown).toContain('3 lines hold a secret');
});

test("two sites share a bot, each ignores the other's clicks, and a replaced websocket stays closed [soak]", async () => {
  const [here, there, webex] = [await withRouter(), await withRouter(), await startWebex()];
  const [own, other] = [await here.repo.serve(webex.env), await there.repo.serve(webex.env)];
  await own.post(alertFor());
  const id = webex.click(await webex.card(), 'Approve', 'on-call');
  await announce(other, id);
  await announce(own, id);
  await here.repo.reach('resolved');
  expect([new Set(webex.devices).size, webex.titles().join()]).toEqual([
    2,
    expect.not.stringContaining('decided nothing'),
  ]);
  webex.socket.close(4000);
  await eventually(() =>
    expect(own.output.stderr + other.output.stderr).toContain('has taken over the Webex websocket'),
  );
  expect(own.output.stderr + other.output.stderr).not.toContain('Trying again');
});
