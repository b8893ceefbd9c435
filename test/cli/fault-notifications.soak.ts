import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { alertFor, withRouter } from '../support/faults.ts';
import { frr } from '../support/router.ts';
import { eventually } from '../support/waiting.ts';

/** Starts a stand-in for a chat's incoming webhook. It answers with `hook.status`, and keeps what it has accepted. */
async function startHook() {
  const hook = { status: 200, tries: 0, messages: [], env: {} };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    hook.tries++;
    if (hook.status === 200) hook.messages.push(body);
    response.writeHead(hook.status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  hook.env = { TEND_NOTIFY_URL: `http://127.0.0.1:${server.address().port}/hooks/t0ps3cret` };
  return hook;
}

test('a person hears that a request waits, is about to expire and has ended, with no mention and no secret', async () => {
  const [{ repo }, hook] = [await withRouter(frr(), {}, { approval_minutes: 0.05 }), await startHook()];
  const outputs = [{ name: 'word', source: 'result.groups[0]', type: 'string' }];
  repo.useWorkflow([{ config_cli: { commands: ['description <!channel> @all `x`', 'key {{ word }}'] } }], {
    eval_cli: { commands: ['show running-config'], pattern: 'password (\\S+)', outputs },
  });
  const { session_id: id } = await (await repo.serve(hook.env)).post(alertFor());
  await eventually(() => expect(hook.messages.map(({ event }) => event)).toEqual(['waiting', 'expiring', 'ended']));
  expect(hook.messages).toMatchObject([
    { id, device: 'edge-1', state: 'waiting', severity: 'MAJOR' },
    {},
    { state: 'expired' },
  ]);
  expect(hook.messages[0].text).toContain('A BGP neighbour was shut down');
  expect(hook.messages[0].text).toContain("`description &lt;!channel&gt; @\u200ball 'x'`");
  expect(JSON.stringify(hook.messages)).not.toContain('hunter2');
});

test('no session waits for a webhook that is down, and a later relay delivers each message once', async () => {
  const [{ repo }, hook] = [await withRouter(), await startHook()];
  hook.status = 503;
  const relay = await repo.serve(hook.env);
  await relay.post(alertFor());
  await repo.approve((await repo.reach('waiting'))[0]);
  await repo.reach('resolved');
  await eventually(() => expect(hook.tries).toBeGreaterThan(1));
  await relay.kill();
  expect(relay.output.stderr).toContain('TEND_NOTIFY_URL answered 503');
  expect(relay.output.stderr).not.toContain('t0ps3cret');
  hook.status = 200;
  await repo.serve(hook.env);
  await eventually(() => expect(hook.messages.map(({ event }) => event)).toEqual(['waiting', 'ended']));
});

test('a repair in the foreground delivers its last message before it exits', async () => {
  const [{ repo }, hook] = [await withRouter(), await startHook()];
  await repo.start(['fault', 'run', 'alerts/bgp-shutdown.json', '--device', 'unlisted'], hook.env).done;
  expect(hook.messages).toMatchObject([{ text: expect.stringMatching(/^Escalated: /) }]);
});
