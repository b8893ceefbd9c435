import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { RAW } from '../support/artifacts.ts';
import { alertFor, eventually, FaultRepo } from '../support/faults.ts';
import { addUser, startLab } from '../support/lab.ts';
import { TEND, temporaryFolder } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';

async function withShutNeighbour() {
  const [lab, repo] = [await startLab(), new FaultRepo()];
  repo.prefix = ['ip', 'netns', 'exec', lab.desk];
  // The workflow as it is published, with its wait.
  repo.write({ 'tend.config.yml': null, [RAW]: repo.read(RAW).replace('duration: 0}', 'duration: 3}') });
  const device = [
    'edge-1',
    '--host',
    '203.0.113.6',
    '--user',
    lab.user,
    '--platform',
    'frr',
    '--log-file',
    lab.logFile,
  ];
  expect(await repo.run('fault', 'device', 'add', ...device, '--host-key', lab.fingerprint)).toMatchObject({
    status: 0,
  });
  lab.vtysh('configure terminal', 'router bgp 65001', 'neighbor 203.0.113.2 shutdown');
  const line = await eventually(() => /.*ADJCHANGE.* Down .*/.exec(lab.log())[0]);
  return { lab, repo, line };
}

test('a real neighbour that was shut down stays so when denied, and is Established once approved in the screen', async () => {
  const { lab, repo, line } = await withShutNeighbour();
  expect((await repo.run('doctor')).stdout).not.toContain('device-login');
  await repo.serve();
  const screen = await openTend(repo, { args: ['faults'], columns: 80, rows: 24 });
  const before = lab.vtysh('show running-config');

  await repo.run('fault', 'send', line, '--device', 'edge-1');
  await screen.sees('Send to edge-1 (203.0.113.6)');
  await screen.press('d', 'not now');
  await screen.act('enter', 'denied');
  expect([lab.vtysh('show running-config'), lab.state()]).toEqual([before, 'Idle']);

  await repo.run('fault', 'send', line, '--device', 'edge-1');
  await screen.sees('Faults(1!)');
  await screen.act('a', 'no neighbor 203.0.113.2 shutdown');
  await screen.press('edge-1');
  await screen.act('enter', 'resolved');
  expect([lab.vtysh('show running-config'), lab.state()]).toEqual([
    before.replace(' neighbor 203.0.113.2 shutdown\n', ''),
    'Established',
  ]);
});

test("a real router's errors are errors, with or without a %, and its own log is read", async () => {
  const { lab, repo } = await withShutNeighbour();
  const unknown = await repo.repair('alerts/bgp-shutdown.json', '--var', 'neighbor_ip=203.0.113.99');
  expect(unknown).toMatchObject({ state: 'escalated', message: expect.stringContaining('% No such neighbor') });

  const commands = ['ip prefix-list kept permit 192.0.2.0/24', 'router bgp 65099', 'ip prefix-list never permit any'];
  const outputs = [{ name: 'peer', source: 'result.groups[0]', type: 'string' }];
  repo.useWorkflow([{ config_cli: { commands } }], {
    eval_logs: { lookback_time: 300, pattern: 'neighbor (\\S+?)\\(.* Down', outputs },
  });
  repo.write({
    'tend.config.yml': `${repo.read('tend.config.yml')}    log_utc_offset: ${-new Date().getTimezoneOffset() / 60}\n`,
  });
  const { state, message, log } = await repo.repair();
  expect([state, message]).toEqual([
    'failed',
    expect.stringMatching(/BGP is already running.*Applied: ip prefix-list kept permit 192.0.2.0\/24$/),
  ]);
  expect(log).toMatch(/- evidence: .*Down Admin\. shutdown/);
  expect(lab.vtysh('show running-config').match(/prefix-list \w+/g)).toEqual(['prefix-list kept']);
});

test("a second user in the repository's group can approve, and one outside it cannot", async () => {
  const [repo, member, stranger, programs] = [new FaultRepo(), addUser(), addUser(), temporaryFolder()];
  // The checkout, and Node itself, may be where other users cannot reach.
  cpSync(dirname(TEND), programs, { recursive: true });
  cpSync(process.execPath, join(programs, 'node'));
  cpSync(join(dirname(TEND), '../package.json'), join(programs, 'package.json'));
  execFileSync('git', ['config', '--file', join(programs, '.gitconfig'), 'safe.directory', repo.root]);
  for (const folder of [programs, repo.root]) chmodSync(folder, 0o755);
  execFileSync('chgrp', ['-R', String(member.gid), repo.root]);
  execFileSync('chmod', ['-R', 'g+rwX', repo.root]);
  await (await repo.serve()).post(alertFor());
  const [{ id, approval, file }] = await repo.reach('waiting');
  const approveAs = ({ uid, gid }) =>
    spawnSync(
      join(programs, 'node'),
      [join(programs, 'main.js'), 'fault', 'approve', id, '--digest', approval.digest],
      { cwd: repo.root, uid, gid, encoding: 'utf8', env: { PATH: process.env.PATH, HOME: programs } },
    );

  expect(approveAs(stranger)).toMatchObject({ status: 1, stderr: expect.stringContaining('EACCES') });
  expect(approveAs(member)).toMatchObject({ status: 0 });
  await repo.reach('resolved');
  expect(repo.read(file)).toContain(`- operator: ${member.name}\n`);
});

test('a shutdown that an engineer makes deliberate while the request waits is left alone', async () => {
  const { lab, repo, line } = await withShutNeighbour();
  await repo.serve();
  await repo.run('fault', 'send', line, '--device', 'edge-1');
  const [session] = await repo.reach('waiting');
  lab.vtysh('configure terminal', 'router bgp 65001', 'neighbor 203.0.113.2 shutdown message DO NOT ENABLE');
  const before = lab.vtysh('show running-config');
  await repo.approve(session);
  expect((await repo.reach('escalated'))[0].message).toContain('DO NOT ENABLE');
  expect(lab.vtysh('show running-config')).toBe(before);
});
