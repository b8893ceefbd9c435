import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { alertFor, FaultRepo, preload } from '../support/faults.ts';
import { addUser, withLab } from '../support/lab.ts';
import { TEND, temporaryFolder } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';
import { eventually } from '../support/waiting.ts';

async function withShutNeighbour() {
  const { lab, repo } = await withLab();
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
    expect.stringMatching(/^Applied: ip prefix-list kept permit 192.0.2.0\/24\. .*BGP is already running/),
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

const SHUT = ['router bgp 65001', 'neighbor 203.0.113.2 shutdown'];

/** Publishes a repair that takes a healthy neighbour down, with the rollback that brings it back. */
async function withHarmfulRepair() {
  const { lab, repo } = await withShutNeighbour();
  lab.vtysh('configure terminal', SHUT[0], `no ${SHUT[1]}`);
  repo.useGuardedChange([{ commands: SHUT, rollback: [SHUT[0], `no ${SHUT[1]}`] }], {
    command: 'show bgp neighbors 203.0.113.2',
    check: 'Established',
  });
  return { lab, repo, first: lab.vtysh('show running-config') };
}

test('a repair that takes a real neighbour down is rolled back to the first snapshot', async () => {
  const { lab, repo, first } = await withHarmfulRepair();
  const { state, message, log } = await repo.repair();
  expect([state, lab.vtysh('show running-config')]).toEqual(['escalated', first]);
  expect(message).toMatch(/^Applied and rolled back: .*is as it was before the repair/);
  expect(log).toMatch(/ router bgp 65001\n[\s\S]*\+ neighbor 203.0.113.2 shutdown/);
  await eventually(() => expect(lab.state()).toBe('Established'));
});

test('a hold that is placed while a request waits keeps the change from a real router, which cannot save it', async () => {
  const { lab, repo } = await withShutNeighbour();
  await repo.run('fault', 'device', 'add', 'edge-1', '--save-config');
  await repo.serve();
  await repo.run('fault', 'send', 'alerts/bgp-shutdown.json');
  const [session] = await repo.reach('waiting');
  await repo.run('fault', 'hold', 'edge-1', '--for', '1h', '--reason', 'cabling');
  expect([(await repo.approve(session)).status, lab.state()]).toEqual([1, 'Idle']);
  await repo.run('fault', 'release', 'edge-1');
  await repo.approve(session);
  // This account may not write the router's files.
  expect((await repo.reach('escalated'))[0].message).toMatch(/Established again\. The configuration was not saved/);
});

test('a kill at any journal write of a rollback sends no line twice to a real router', {
  timeout: 400_000,
}, async () => {
  const { lab, repo } = await withHarmfulRepair();
  lab.vtysh('configure terminal', 'log commands');
  const count = (line) =>
    lab
      .log()
      .split('\n')
      .filter((each) => each.endsWith(`# ${line}`)).length;
  const config = lab.vtysh('show running-config');
  const { id } = await repo.repair();
  const types = repo.read(`.git/tend/faults/sessions/${id}/journal.jsonl`).match(/^\{"type":"[\w-]+/gm);
  const start = types.findIndex((type) => type.endsWith('following-up'));
  const end = types.findIndex((type) => type.endsWith('ended'));
  expect(end - start).toBe(5);
  for (let write = start; write <= end + 1; write++)
    for (const when of ['torn', 'after']) {
      const before = [count(SHUT[1]), count(`no ${SHUT[1]}`)];
      const running = repo.start(
        ['fault', 'run', 'alerts/bgp-shutdown.json'],
        { KILL_AT: `${write} ${when}` },
        preload('kill-at.js'),
      );
      await repo.approve((await repo.reach('waiting'))[0]);
      expect((await running.done).signal).toBe('SIGKILL');
      const relay = await repo.serve();
      await eventually(async () => {
        const open = (await repo.sessions()).filter(
          ({ state, has_runner: isAlive }) => isAlive || !/resolved|escalated/.test(state),
        );
        for (const session of open.filter(({ state }) => state === 'waiting')) await repo.approve(session);
        expect([open, lab.vtysh('show running-config')]).toEqual([[], config]);
      });
      await relay.kill();
      expect([count(SHUT[1]), count(`no ${SHUT[1]}`)]).toEqual(before.map((sent) => sent + 1));
    }
});
