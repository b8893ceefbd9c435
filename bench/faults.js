import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { timeTo } from './logs.js';
import { interleaved, median, memoryRow, ratioRow, TEND, timedWithMemory } from './measure.js';
import { peakMegabytes } from './screen.js';

const ALERTS = 200;
const FINISHED = 5000;

/** Each alert is for a device of its own, and is followed to its approval request. One is then approved. */
async function benchBurst(options) {
  const devices = Array.from({ length: ALERTS }, (_, at) => `router-${at}`);
  appendFileSync(join(options.cwd, 'tend.config.yml'), devices.map((name) => `  ${name}: {via: simulated}\n`).join(''));
  const relay = spawn(process.execPath, [TEND, 'fault', 'serve', '--port', '0', '--json'], {
    ...options,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    const { url } = JSON.parse((await once(relay.stdout, 'data'))[0]);
    const { result } = JSON.parse(readFileSync(join(options.cwd, 'alerts/bgp-shutdown.json'), 'utf8'));
    const post = (name) =>
      fetch(`${url}/fault-alert`, {
        method: 'POST',
        body: JSON.stringify({ result: { ...result, device_name: name } }),
      });
    const accepted = (await Promise.all(devices.map(post))).filter(({ status }) => status === 202).length;
    const tend = (...args) =>
      JSON.parse(execFileSync(process.execPath, [TEND, 'fault', ...args, '--json'], { ...options, stdio: 'pipe' }));
    while (tend('list').sessions.some(({ state }) => state === 'running')) await sleep(500);
    const waiting = tend('list').sessions.filter(({ state }) => state === 'waiting');
    const megabytes = peakMegabytes({ child: relay });
    tend('approve', waiting[0].id, '--digest', waiting[0].approval.digest);
    while (tend('list').sessions.find(({ id }) => id === waiting[0].id).has_runner) await sleep(500);
    const lost = {
      task: `${ALERTS} alerts at once`,
      result: `${accepted} accepted, ${waiting.length} reached their approval`,
      target: 'none lost',
    };
    return {
      rows: [{ ...lost, met: waiting.length === ALERTS }, memoryRow('Peak memory of the relay', megabytes, 300)],
      resolved: waiting[0].id,
    };
  } finally {
    relay.kill();
  }
}

/** Makes copies of a real session, with its journal and its bundle. */
export function copySession(from, id, to, count) {
  for (let at = 0; at < count; at++) {
    const copy = `${new Date(Date.UTC(2024, 0, 1, at)).toISOString().slice(0, 19).replaceAll(':', '-')}Z-AD000101-router`;
    for (const [folder, suffix] of [
      ['logs/troubleshooting', '.md'],
      ['logs/troubleshooting', '-bundle/metadata.json'],
      ['.git/tend/faults/sessions', ''],
    ])
      cpSync(join(from, folder, id + suffix), join(to, folder, copy + suffix), { recursive: true });
  }
}

async function benchList(from, id, folder, env) {
  const listing = (count) => {
    const cwd = join(folder, `sessions-${count}`);
    execFileSync('git', ['init', cwd], { env, stdio: 'ignore' });
    copySession(from, id, cwd, count);
    return () => {
      const run = timedWithMemory(['fault', 'list'], { cwd, env });
      if (run.stdout.split('resolved  2').length !== count + 1) throw new Error('Sessions are missing');
      return run;
    };
  };
  const { few, many } = await interleaved(7, { few: listing(2000), many: listing(20_000) });
  const ms = (runs) => median(runs.map((run) => run.ms));
  return [
    ratioRow('fault list with 20,000 sessions', ms(many), '2,000', ms(few), 2),
    memoryRow('Its peak memory', Math.max(...many.map(({ megabytes }) => megabytes)), 200),
  ];
}

async function benchPast(from, id, empty, full) {
  copySession(from, id, full.cwd, FINISHED);
  if (readdirSync(join(full.cwd, '.git/tend/faults/sessions')).length !== FINISHED)
    throw new Error('Sessions are missing');
  const open = (text, options) => async () => (await timeTo(text, process.execPath, [TEND, 'faults'], options)).ms;
  const samples = await interleaved(11, { empty: open('There have been none', empty), full: open('resolved', full) });
  return ratioRow(
    `The screen with ${FINISHED} finished sessions`,
    median(samples.full),
    'none',
    median(samples.empty),
    2,
  );
}

export async function benchFaults(folder, env) {
  const [busy, empty, full] = ['busy', 'empty', 'full'].map((name) => ({ cwd: join(folder, `faults-${name}`), env }));
  execFileSync(process.execPath, [TEND, 'demo', busy.cwd, '--no-open'], { env, stdio: 'ignore' });
  for (const { cwd } of [empty, full]) execFileSync('git', ['init', cwd], { env, stdio: 'ignore' });
  const { rows, resolved } = await benchBurst(busy);
  return [
    ...rows,
    await benchPast(busy.cwd, resolved, empty, full),
    ...(await benchList(busy.cwd, resolved, folder, env)),
  ];
}
