import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ALERT, alertFor, FaultRepo, withRouter } from '../support/faults.ts';
import { frr } from '../support/router.ts';

test('an alert is on disk before its 202', async () => {
  const repo = new FaultRepo();
  const relay = await repo.serve();
  const accepted = await relay.post(alertFor({}, { incident_id: ' INC-7 ' }));
  await relay.kill();
  expect(accepted).toMatchObject({ code: 202, status: 'accepted', incident_id: 'INC-7', alert_def_id: 'AD000101' });
  const next = await repo.serve();
  expect(await repo.reach('waiting')).toMatchObject([{ id: accepted.session_id }]);
  expect(await next.get('/sessions')).toMatchObject({
    'INC-7': { session_id: accepted.session_id, created_at: expect.stringMatching(/\+00:00$/) },
  });
  expect(await next.get('/health')).toMatchObject({ status: 'ok', mode: 'strict' });
  expect(await next.get('/health/deep')).toMatchObject({ components: { webex: { status: 'not_configured' } } });
});

test('a bad alert gets a 4xx with its cause, and starts nothing', async () => {
  const repo = new FaultRepo();
  const relay = await repo.serve();
  const cases = [
    ['{"result": ', 400, 'not valid JSON'],
    ['[]', 400, 'expected a top-level result object'],
    [alertFor({ alert_def_id: null }), 400, 'missing alert_def_id'],
    [alertFor({ device_name: ' ' }), 400, 'missing device_name (or legacy system)'],
    [alertFor({ device_name: '../../kb/x' }), 400, 'device_name "../../kb/x" must be'],
    [alertFor({ incident_id: 'a\nb' }), 400, 'incident_id'],
    [alertFor({ mode: 'anything' }), 400, 'must be strict or hybrid-reasoning'],
    [`{"result": {"a": ${'['.repeat(50_000)}}}`, 400, 'nested over 100 levels'],
    [alertFor({ padding: 'x'.repeat(1024 * 1024) }), 413, 'limit of 1 MB'],
  ];
  for (const [body, code, cause] of cases)
    expect(await relay.post(body)).toEqual({ code, detail: expect.stringContaining(cause) });
  expect((await relay.post(alertFor(), { headers: { Origin: 'http://example.invalid' } })).code).toBe(403);
  expect((await relay.post({}, { path: '/splunk/services' })).code).toBe(404);
  expect(await repo.sessions()).toEqual([]);
});

test('a secret is needed beyond loopback, is taken in the header or the address, and is never logged', async () => {
  const repo = new FaultRepo();
  expect(await repo.run('fault', 'serve', '--host', '0.0.0.0', '--port', '0')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('WEBHOOK_SECRET'),
  });
  const relay = await repo.serve({ WEBHOOK_SECRET: 'open-sesame' });
  expect(await relay.post(alertFor())).toEqual({ code: 401, detail: 'Invalid webhook secret' });
  expect((await relay.post(alertFor(), { path: '/fault-alert?secret=open-sesame' })).code).toBe(202);
  expect((await repo.run('fault', 'send', ALERT)).stderr).toContain('401: Invalid webhook secret');
  expect((await repo.start(['fault', 'send', ALERT], { WEBHOOK_SECRET: 'open-sesame' }).done).stderr).toContain(
    'as repeat 1',
  );
  expect(relay.output.stderr).not.toContain('sesame');
});

test('repeats join their session, and changes to one device take turns', async () => {
  const { repo, router } = await withRouter(frr((line) => (line === 'router bgp 65001' ? sleep(700, '') : undefined)));
  const [relay, other] = await Promise.all([repo.serve(), repo.serve()]);
  await Promise.all(
    Array.from({ length: 50 }, (_, at) =>
      (at % 2 ? relay : other).post(alertFor({ _time: `${at}`, count: at }, { sid: `${at}` })),
    ),
  );
  await relay.post(alertFor({ neighbor_ip: '203.0.113.3' }));
  const sessions = await repo.reach('waiting', 2);
  expect(sessions.map(({ repeats }) => repeats).sort()).toEqual([0, 49]);
  expect((await repo.run('fault', 'list')).stdout).toContain('49 repeats');
  await Promise.all(sessions.map((session) => repo.approve(session)));
  await repo.reach('resolved', 2);
  expect(router.mostConfiguring).toBe(1);
  expect((await relay.post(alertFor())).repeats).toBe(0);
});

test('a flood gets 429, and every alert that got a 202 is counted', async () => {
  const repo = new FaultRepo();
  const relay = await repo.serve();
  const codes = [];
  while (!codes.includes(429) && codes.length < 5000)
    codes.push(...(await Promise.all(Array.from({ length: 50 }, async () => (await relay.post(alertFor())).code))));
  expect([...new Set(codes)].sort()).toEqual([202, 429]);
  expect(await repo.sessions()).toMatchObject([{ repeats: codes.filter((code) => code === 202).length - 1 }]);
});

test('2,000 alerts at once, for 2,000 devices, are each accepted and have a session', async () => {
  const repo = new FaultRepo();
  const names = Array.from({ length: 2000 }, (_, at) => `router-${at}`);
  const devices = Object.fromEntries(names.map((name) => [name, { via: 'simulated', platform: 'frr' }]));
  repo.commit({ 'tend.config.yml': JSON.stringify({ version: 1, devices }) });
  const relay = await repo.serve();
  const answers = await Promise.all(names.map((name) => relay.post(alertFor({ device_name: name }))));
  await relay.kill();
  expect(answers.filter(({ code }) => code !== 202)).toEqual([]);
  expect((await repo.sessions()).map(({ device }) => device).sort()).toEqual(names.sort());
});

test('a field that is only a word of the workflow does not tell repeats apart', async () => {
  const relay = await new FaultRepo().serve();
  await relay.post(alertFor({ message: 'at 08:15', source: 'a.log', id: 1 }));
  expect((await relay.post(alertFor({ message: 'at 08:16', source: 'b.log', id: 2 }))).repeats).toBe(1);
});

test('a session whose files cannot be read stops neither the relay nor the list', async () => {
  const repo = new FaultRepo();
  const first = await repo.serve();
  const { session_id: id } = await first.post(alertFor());
  await repo.reach('waiting');
  await first.kill();
  writeFileSync(repo.path(`.git/tend/faults/sessions/${id}/decision-1.json`), Buffer.from([0xff, 0xff]));
  const relay = await repo.serve();
  expect(await repo.sessions()).toMatchObject([
    { state: 'interrupted', message: expect.stringContaining('decision-1') },
  ]);
  expect(await relay.post(alertFor())).toMatchObject({ code: 202, repeats: 0 });
});
