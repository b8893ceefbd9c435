import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { RAW } from './artifacts.ts';
import { FaultRepo } from './faults.ts';
import { PASSWORD } from './router.ts';
import { eventually } from './waiting.ts';

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });
const ip = (command) => run('ip', ...command.split(' '));
let made = 0;
const uniqueName = (kind) => `tend${process.pid}${kind}${made++}`;

/** An account that is removed after the test. */
export function addUser(...options) {
  const name = uniqueName('u');
  run('useradd', '--user-group', ...options, name);
  onTestFinished(() => void spawnSync('userdel', ['--force', name]));
  return { name, uid: Number(run('id', '-u', name)), gid: Number(run('id', '-g', name)) };
}

function addNamespace() {
  const name = uniqueName('n');
  ip(`netns add ${name}`);
  onTestFinished(async () => {
    // All that runs in it was started by this test.
    await eventually(() => {
      const pids = ip(`netns pids ${name}`).match(/\d+/g) ?? [];
      for (const pid of pids) spawnSync('kill', ['-KILL', pid]);
      if (pids.length > 0) throw new Error(`${name} is not empty`);
    });
    ip(`netns del ${name}`);
    for (const folder of ['/var/run/frr', '/var/tmp/frr']) rmSync(join(folder, name), { recursive: true, force: true });
  });
  ip(`-n ${name} link set lo up`);
  return name;
}

function link(device, ...ends) {
  ip(`link add ${device} netns ${ends[0][0]} type veth peer name ${device} netns ${ends[1][0]}`);
  for (const [namespace, address] of ends) {
    ip(`-n ${namespace} addr add ${address}/30 dev ${device}`);
    ip(`-n ${namespace} link set ${device} up`);
  }
}

function startBgp(namespace, folder, own, peer) {
  const home = join(folder, namespace);
  run('install', '-d', '-o', 'frr', '-g', 'frr', home, `/var/run/frr/${namespace}`);
  const neighbor = `neighbor 203.0.113.${peer}`;
  const settings = [
    `log file ${home}/bgpd.log informational`,
    `router bgp 6500${own}`,
    `bgp router-id 203.0.113.${own}`,
    'bgp log-neighbor-changes',
    `${neighbor} remote-as 6500${peer}`,
    `${neighbor} timers connect 1`,
  ];
  writeFileSync(join(home, 'bgpd.conf'), `${settings.join('\n')}\n`);
  for (const [daemon, file] of [
    ['zebra', '/dev/null'],
    ['bgpd', join(home, 'bgpd.conf')],
  ])
    execFileSync(
      'ip',
      ['netns', 'exec', namespace, `/usr/lib/frr/${daemon}`, '-d', '-N', namespace, '-P', '0', '-f', file],
      { stdio: 'ignore' },
    );
}

/** Two FRR routers that peer, and a desk from which the first is reached by SSH. Nothing touches this machine's own network. */
export async function startLab() {
  const folder = mkdtempSync(join(tmpdir(), 'tend-lab-'));
  chmodSync(folder, 0o755);
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const { name: user } = addUser('--home-dir', folder, '--groups', 'frrvty,frr', '--shell', '/usr/bin/vtysh');
  execFileSync('chpasswd', { input: `${user}:${PASSWORD}` });
  const [desk, first, second] = [addNamespace(), addNamespace(), addNamespace()];
  link('peering', [first, '203.0.113.1'], [second, '203.0.113.2']);
  link('desk', [desk, '203.0.113.5'], [first, '203.0.113.6']);
  startBgp(first, folder, 1, 2);
  startBgp(second, folder, 2, 1);

  const key = join(folder, 'host-key');
  run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key);
  mkdirSync('/run/sshd', { recursive: true });
  // The mount lets a plain vtysh find this router's daemons, and the host name is its prompt.
  const sshd = `hostname edge-1 && mount --bind /var/run/frr/${first} /var/run/frr && exec /usr/sbin/sshd -f /dev/null -h "$1" -o PidFile="$1.pid" -o ListenAddress=203.0.113.6 -o AllowUsers=${user} -o UsePAM=no`;
  execFileSync('ip', ['netns', 'exec', first, 'unshare', '--uts', 'sh', '-c', sshd, 'sh', key], { stdio: 'ignore' });

  const vtysh = (...lines) => run('vtysh', '-N', first, ...lines.flatMap((line) => ['-c', line]));
  const state = () => /BGP state = (\w+)/.exec(vtysh('show bgp neighbors 203.0.113.2'))?.[1];
  await eventually(() => {
    if (state() !== 'Established' || !existsSync(`${key}.pid`)) throw new Error('The routers are not up');
  });
  const logFile = join(folder, first, 'bgpd.log');
  return {
    desk,
    router: first,
    folder,
    user,
    vtysh,
    state,
    logFile,
    log: () => readFileSync(logFile, 'utf8'),
    fingerprint: run('ssh-keygen', '-l', '-f', key).split(' ')[1],
  };
}

/** Starts the lab, and returns it with a repository in which its first router is the device edge-1. */
export async function withLab() {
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
  return { lab, repo };
}
