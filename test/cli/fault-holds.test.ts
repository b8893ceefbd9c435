import { userInfo } from 'node:os';
import { expect, test } from 'vitest';
import { ALERT, alertFor, BATCH, FaultRepo, withRouter } from '../support/faults.ts';
import { frr, PASSWORD, startRouter } from '../support/router.ts';

const HOLD = ['--for', '2h', '--reason', 'replacing a line card'];
const FREEZE = 'kb/wiki/business-rules/Freezes.md';

/** Starts the demo's repair, and returns it once its request waits. */
async function waiting(repo, ...args) {
  const running = repo.launch(['fault', 'run', ALERT, '--json', ...args]);
  const [session] = await repo.reach('waiting');
  return { running, session };
}

test('a held device takes no approval, by any of its names, until it is released [soak]', async () => {
  const { repo, sent } = await withRouter(frr(), { aliases: ['edge-1.example.net'] });
  const { running, session } = await waiting(repo, '--device', 'EDGE-1.example.net');
  expect(session.device).toBe('edge-1');
  await repo.run('fault', 'hold', '127.0.0.1', ...HOLD);
  expect(await repo.approve(session)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('replacing a line card'),
  });
  expect(repo.json('fault', 'device', 'list').devices).toMatchObject([
    { name: 'edge-1', hold: { by: userInfo().username } },
  ]);
  expect(repo.json('fault', 'show', 'edge-1').warnings).toEqual([expect.stringContaining('on hold')]);
  await repo.run('fault', 'release', 'edge-1');
  await repo.approve(session);
  expect([(await running.done).status, sent()]).toEqual([0, BATCH]);
});

test('a hold that is placed after the approval stops the change at the moment of sending [soak]', async () => {
  let reads = 0;
  const { repo, sent } = await withRouter(
    frr(
      async (line) =>
        void (line.startsWith('show bgp') && ++reads === 4 && (await repo.run('fault', 'hold', 'edge-1', ...HOLD))),
    ),
  );
  expect(await repo.repair()).toMatchObject({ state: 'escalated', message: expect.stringContaining('on hold') });
  expect(sent()).toEqual([]);
});

test('a hold runs out, and a mistyped one is refused', () => {
  const repo = new FaultRepo();
  expect(repo.tend('fault', 'hold', 'egde-1', ...HOLD).stderr).toContain('there is no device "egde-1"');
  expect(repo.tend('fault', 'hold', 'edge-1', '--for', '2', '--reason', 'x').stderr).toContain('such as 30m');
  const { since, until } = repo.json('fault', 'hold', 'edge-1', '--for', '1 Hour 30min', '--reason', 'x');
  expect(Date.parse(until) - Date.parse(since)).toBe(90 * 60_000);
  repo.now = () => Date.parse(until);
  return expect(repo.run('fault', 'release', 'edge-1')).resolves.toMatchObject({
    stderr: expect.stringContaining('not on hold'),
  });
});

test('a request shows a freeze and an earlier denial, and a setting makes its approval need a reason [soak]', async () => {
  const { repo } = await withRouter(frr(), {}, { reason_outside_window: true });
  const denied = await waiting(repo);
  await repo.run('fault', 'deny', denied.session.id, '--reason', 'leave edge-1 alone');
  await denied.running.done;
  const { running, session } = await waiting(repo);
  repo.write({
    [FREEZE]:
      '# Change freeze\n\n| Scope | Window |\n|---|---|\n| Global | Jan 1 – Dec 31 |\n| Lab | 2001-01-01 to 2001-01-05 |\n',
  });
  const shown = (await repo.run('fault', 'show', session.id)).stdout;
  expect(shown).toMatch(
    /Change freeze: Jan 1 – Dec 31 \(Freezes\)[\s\S]*denied .* leave edge-1 alone[\s\S]*in a change freeze[\s\S]*Recent .*denied/,
  );
  expect(shown).not.toContain('Lab');
  expect((await repo.approve(session)).stderr).toContain('needs a reason');
  await repo.run('fault', 'approve', session.id, '--digest', session.approval.digest, '--reason', 'outage 7');
  expect((await running.done).stderr).toContain('outage 7');
});

test('an account that is not listed can deny, but not approve', async () => {
  const { repo } = await withRouter(frr(), {}, { approver_accounts: ['night-shift'] });
  const { running, session } = await waiting(repo);
  expect((await repo.approve(session)).stderr).toContain('is not among faults.approver_accounts');
  expect((await repo.run('fault', 'deny', session.id)).status).toBe(0);
  await running.done;
});

test('an alert that comes after the verifying read starts a new session [soak]', async () => {
  const answer = frr(async (line) => {
    if (!line.startsWith('show bgp neighbors') || !answer.up.delete('203.0.113.2')) return undefined;
    await relay.post(alertFor());
    return '  BGP state = Established\n';
  });
  const { repo } = await withRouter(answer);
  const relay = await repo.serve();
  await relay.post(alertFor());
  await repo.approve((await repo.reach('waiting'))[0]);
  await repo.reach('resolved');
  expect(await repo.reach('waiting')).toHaveLength(1);
});

test('a denial that no runner has seen, and a refused read, can both be captured [soak]', async () => {
  const { repo } = await withRouter(
    frr((line) => (line.endsWith('.99') ? '% No such neighbor in this view/vrf\n' : undefined)),
  );
  const running = repo.start(['fault', 'run', ALERT]);
  const [session] = await repo.reach('waiting');
  await running.kill();
  await repo.run('fault', 'deny', session.id);
  const refused = await repo.repair(ALERT, '--var', 'neighbor_ip=203.0.113.99');
  for (const { id } of [session, refused]) expect(repo.json('ia', 'capture', id, '--yes').warnings).toEqual([]);
  expect(repo.tend('ia', 'test').status).toBe(0);
});

test('a device is added behind a jump host, repaired through it, and removed [soak]', async () => {
  const [repo, router] = [new FaultRepo(), await startRouter(frr())];
  const jump = await startRouter(() => '', { forwardsTo: router.port });
  const settings = repo.read('tend.config.yml');
  const add = [
    'fault',
    'device',
    'add',
    'far',
    '--host',
    '127.0.0.1',
    '--port',
    router.port,
    '--user',
    'netops',
    '--jump',
    `guest@127.0.0.1:${jump.port}`,
  ];
  expect((await repo.run(...add)).stderr).toContain(`--jump-host-key ${jump.fingerprint}`);
  add.push('--jump-host-key', jump.fingerprint, '--host-key', router.fingerprint);
  repo.env.SSH_AUTH_SOCK = '';
  expect([(await repo.run(...add)).stderr, jump.logins]).toEqual([
    expect.stringContaining('TEND_DEVICE_JUMP_PASSWORD'),
    0,
  ]);
  repo.env.TEND_DEVICE_JUMP_PASSWORD = PASSWORD;
  expect((await repo.run(...add)).status).toBe(0);
  expect((await repo.repair(ALERT, '--device', 'far')).state).toBe('resolved');
  expect(jump.logins).toBe(router.logins + 1);
  repo.tend('fault', 'device', 'remove', 'FAR');
  expect(repo.read('tend.config.yml')).toBe(settings);
  repo.tend('fault', 'device', 'remove', 'edge-1');
  expect(repo.json('fault', 'device', 'list').devices).toEqual([]);
});
