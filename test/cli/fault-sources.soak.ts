import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { alertFor, BATCH, FaultRepo, REPAIR, SIGNATURE, withRouter } from '../support/faults.ts';
import { frr } from '../support/router.ts';
import { connectTo, down, sendUdp, stamped, up } from '../support/syslog.ts';
import { eventually } from '../support/waiting.ts';

const SYSLOG = ['--syslog', '0'];
const FLAP = 'ifmgr[245]: %PKT_INFRA-LINK-3-UPDOWN : Interface TenGigE0/0/0/3, changed state to Down';
const DIM = 'optics[310]: %L2-OPTICS-4-RX_POWER_LOW : TenGigE0/0/0/3 receives -19.4 dBm';

const firing = (labels = {}, rest = {}) => ({
  status: 'firing',
  labels: {
    alertname: 'BgpNeighborShutdownFrr',
    instance: 'edge-1:9116',
    neighbor_ip: '203.0.113.2',
    vrf_name: 'default',
    ...labels,
  },
  startsAt: '2026-12-29T03:00:00Z',
  fingerprint: JSON.stringify(labels),
  ...rest,
});
const postGroup = (relay, ...alerts) => relay.post({ version: '4', alerts }, { path: '/alertmanager' });

test('a syslog line starts a repair and is kept in its log, and an old one starts nothing', async () => {
  const { repo, sent } = await withRouter();
  const relay = await repo.serve({}, SYSLOG);
  await sendUdp(relay, stamped(down('203.0.113.3'), 'edge-1', Date.now() - 3_600_000));
  await sendUdp(relay, stamped(down()));
  const [session] = await repo.reach('waiting');
  expect([
    await relay.metric('tend_requests_waiting'),
    await relay.metric('tend_lines_total{result="dropped"}'),
  ]).toEqual([1, 1]);
  await repo.approve(session);
  await repo.reach('resolved');
  expect([sent(), (await repo.sessions()).length]).toEqual([BATCH, 1]);
  expect(repo.read(session.file)).toMatch(/- via: syslog from 127.0.0.1\n- line: .*Down Admin. shutdown/);
  expect(await relay.metric('tend_sessions_total{outcome="resolved"}')).toBe(1);
  expect((await repo.run('doctor')).stdout).toMatch(
    /takes alerts on .*; syslog on 127.0.0.1[\s\S]*over 10 minutes old/,
  );
});

test('counts and logic apply to lines over TCP and to those of fault send', async () => {
  const repo = new FaultRepo();
  const relay = await repo.serve({}, SYSLOG);
  const socket = await connectTo(relay.syslogPort);
  const counted = `<27>1 ${stamped(FLAP)}`;
  socket.write(`${counted.length} ${counted}<27>${stamped(DIM)}\n`);
  await eventually(async () => expect(await relay.metric('tend_lines_total{result="taken"}')).toBe(2));
  expect((await repo.run('fault', 'run', stamped(FLAP))).stderr).toContain('does not raise it on its own');
  expect((await repo.run('fault', 'send', stamped(FLAP))).stderr).toContain('counted the line');
  expect(await repo.sessions()).toEqual([]);
  const { session_id: id } = JSON.parse((await repo.run('fault', 'send', stamped(FLAP), '--json')).stdout);
  expect(await repo.sessions()).toMatchObject([{ id, alert_def_id: 'AD000102' }]);
});

test('a clear line withdraws a request only once a read confirms it, even if an alert began the session', async () => {
  const answer = frr();
  const { repo, sent } = await withRouter(answer);
  const relay = await repo.serve({}, SYSLOG);
  await relay.post(alertFor());
  const [session] = await repo.reach('waiting');
  await sendUdp(relay, stamped(up()));
  await eventually(() => expect(repo.read(session.file)).toContain('the device does not confirm it'));
  expect((await repo.sessions())[0].approval).toEqual(session.approval);
  answer.up.add('203.0.113.2');
  await sendUdp(relay, stamped(up()));
  expect((await repo.reach('resolved'))[0].message).toContain('the fault has cleared');
  expect([(await repo.approve(session)).stderr, sent()]).toEqual([expect.stringContaining('withdrawn'), []]);
});

test('the lines that a change and its rollback cause join that session', async () => {
  let config = 'hostname edge-1\n';
  const { repo } = await withRouter(async (line) => {
    if (line.includes('neighbor')) {
      config = line === REPAIR ? 'hostname edge-1\nup\n' : 'hostname edge-1\n';
      setTimeout(() => sendUdp(relay, stamped(down())), line === REPAIR ? 0 : 1000);
    }
    return line === 'show running-config' ? config : '';
  });
  repo.useGuardedChange([{ commands: [REPAIR], rollback: [REPAIR.slice(3)] }]);
  const relay = await repo.serve({}, SYSLOG);
  await sendUdp(relay, stamped(down()));
  await repo.approve((await repo.reach('waiting'))[0]);
  await eventually(async () => expect(await repo.sessions()).toMatchObject([{ state: 'escalated', repeats: 2 }]));
});

test('a signature that is published later applies, and lines start only so many sessions for a device', async () => {
  const repo = new FaultRepo();
  repo.configure({ via: 'simulated' }, { max_sessions_per_device: 2 });
  const signature = repo.read(SIGNATURE);
  repo.write({ [SIGNATURE]: null });
  const relay = await repo.serve({}, SYSLOG);
  repo.write({ [SIGNATURE]: signature });
  await sleep(1100);
  for (const last of [2, 3, 4]) await sendUdp(relay, stamped(down(`203.0.113.${last}`)));
  await eventually(() => expect(relay.output.stderr).toContain('faults.max_sessions_per_device'));
  expect(await repo.sessions()).toHaveLength(2);
});

test('a followed file is resumed where the relay stopped, and a scan follows it too', async () => {
  const repo = new FaultRepo();
  const log = repo.path('net.log');
  repo.write({ 'net.log': `${stamped(down('203.0.113.9'))}\n` });
  await (await repo.serve({}, ['--follow', 'net.log'])).kill();
  const scan = repo.start(['ia', 'scan', 'net.log', '--follow']);
  await eventually(() => expect(scan.output.stdout).toContain('203.0.113.9'));
  appendFileSync(log, `${stamped(down())}\n${stamped(up('203.0.113.9'))}\n`);
  await repo.serve({}, ['--follow', 'net.log']);
  await repo.reach('waiting');
  expect(await repo.sessions()).toHaveLength(1);
  expect(scan.output.stdout.match(/^\w+/gm)).toEqual(['raised', 'raised', 'cleared']);
});

test('a sender that is silent, slow or oversized is dropped and counted, and a quiet one stays', async () => {
  const repo = new FaultRepo();
  repo.configure({ via: 'simulated' }, { sender_timeout_seconds: 0.5 });
  const relay = await repo.serve({}, SYSLOG);
  const http = Number(new URL(relay.url).port);
  const quiet = await connectTo(relay.syslogPort);
  quiet.write('<1>whole\n');
  const starts = [
    [relay.syslogPort, ''],
    [relay.syslogPort, '<1>whole\n<1>half'],
    [relay.syslogPort, '999999 <1>'],
    [http, ''],
    [http, 'POST /fault-alert HTTP/1.1\r\n'],
  ];
  await Promise.all(
    starts.map(async ([port, text]) => {
      const socket = await connectTo(port);
      socket.write(text);
      await once(socket, 'close');
    }),
  );
  const counts = await Promise.all(
    ['silent', 'slow', 'oversized'].map((reason) => relay.metric(`tend_senders_dropped_total{reason="${reason}"}`)),
  );
  expect([counts, quiet.destroyed]).toEqual([[2, 2, 1], false]);
});

test('an Alertmanager alert starts one session however often it comes, and its resolution withdraws the request', async () => {
  const answer = frr();
  const { repo } = await withRouter(answer);
  const relay = await repo.serve();
  expect(await postGroup(relay, firing(), firing({ alertname: 'DiskFull' }))).toMatchObject({
    code: 202,
    accepted: 1,
    dropped: 1,
  });
  await repo.reach('waiting');
  answer.up.add('203.0.113.2');
  await postGroup(relay, firing({}, { status: 'resolved' }));
  await repo.reach('resolved');
  await relay.kill();
  answer.up.clear();
  await postGroup(await repo.serve(), firing(), firing({}, { startsAt: '2026-12-29T04:00:00Z' }));
  await repo.reach('waiting');
  expect(await repo.sessions()).toMatchObject([{ repeats: 0 }, { repeats: 0 }]);
});

test('a group is on disk before its 202, and only a full spool refuses', async () => {
  const repo = new FaultRepo();
  repo.configure({ via: 'simulated' }, { spool_limit: 300 });
  const relay = await repo.serve();
  const many = Array.from({ length: 600 }, (_, at) => firing({ neighbor_ip: `10.0.${at >> 8}.${at & 255}` }));
  expect((await postGroup(relay, ...many)).code).toBe(202);
  expect((await postGroup(relay, firing())).code).toBe(503);
  await relay.kill();
  expect(relay.output.stderr).toContain('the spool is at its limit of 300');
  await repo.serve();
  await eventually(async () =>
    expect((await repo.sessions()).filter(({ state }) => state === 'escalated')).toHaveLength(600),
  );
  expect(new Set((await repo.sessions()).map(({ repeats }) => repeats))).toEqual(new Set([0]));
});

test('the alerts of an unlisted device share one session until it is acknowledged or the device is added', async () => {
  const repo = new FaultRepo();
  const relay = await repo.serve();
  const post = (last) => relay.post(alertFor({ device_name: 'new-1', neighbor_ip: `203.0.113.${last}` }));
  await post(1);
  await repo.reach('escalated');
  expect((await post(5)).repeats).toBe(1);
  repo.configure({ via: 'simulated' }, undefined, 'new-1');
  expect((await post(2)).repeats).toBe(0);
});

test('a setting closes the status routes, and a secret may come as a password', async () => {
  const repo = new FaultRepo();
  repo.configure({ via: 'simulated' }, { protect_status: true });
  expect((await repo.start(['fault', 'serve', '--port', '0']).done).stderr).toContain('needs WEBHOOK_SECRET');
  const { url } = await repo.serve({ WEBHOOK_SECRET: 'open-sesame' });
  const codes = (headers) =>
    Promise.all(
      ['/health', '/health/deep', '/sessions', '/metrics'].map(
        async (path) => (await fetch(url + path, { headers })).status,
      ),
    );
  expect(await codes({})).toEqual([200, 401, 401, 401]);
  expect(await codes({ Authorization: `Basic ${btoa('grafana:open-sesame')}` })).toEqual([200, 200, 200, 200]);
});

test('a relay whose syslog port is taken says so and exits', async () => {
  const repo = new FaultRepo();
  const { syslogPort } = await repo.serve({}, SYSLOG);
  expect(await repo.start(['fault', 'serve', '--port', '0', '--syslog', `${syslogPort}`]).done).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--syslog'),
  });
});

test('a mistake in the settings, and a damaged file in the spool, cost no other alert', async () => {
  const repo = new FaultRepo();
  repo.write({ '.git/tend/faults/spool/1-1-1.json': '{"alerts": [' });
  const relay = await repo.serve({}, SYSLOG);
  appendFileSync(repo.path('tend.config.yml'), '\nfualts: {}\n  x: [\n');
  await postGroup(relay, firing({ instance: 'edge-1.example.net:9116' }));
  await eventually(async () => expect(await relay.metric('tend_requests_waiting')).toBe(1));
  const refusals = () => repo.read('.git/tend/faults/refusals.json');
  await eventually(() => expect(refusals()).toMatch(/last good settings.*spool is damaged/));
  expect(repo.read('.git/tend/faults/spool/1-1-1.json.damaged')).toBe('{"alerts": [');
});
