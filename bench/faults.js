import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Emulator } from '../test/terminal/emulator.js';
import { interleaved, median, memoryRow, ratioRow, TEND } from './measure.js';
import { peakMegabytes, untilQuiet } from './screen.js';

const LOG_BYTES = 500 * 1024 * 1024;
const ALERTS = 200;
const FINISHED = 5000;
const LINES_A_SECOND = 50_000;
const KEYS = 100;
const SIZE = { columns: 160, rows: 48 };
const lnav = process.env.LNAV ?? 'lnav';

const lineOf = (at) =>
  `Nov  2 08:15:40 edge-${at % 9} bgpd[640]: %ADJCHANGE: neighbor 203.0.113.${at % 250} in vrf default Down, event ${at}\n`;
const linesOf = (count) => Array.from({ length: count }, (_, at) => lineOf(at)).join('');

/** From the start of a program to the first frame with this text. */
async function timeTo(text, program, args, options) {
  const screen = new Emulator(program, args, { ...options, ...SIZE });
  await screen.until(() => screen.text().includes(text), text, 300_000);
  const result = { ms: screen.lastOutputAt - screen.startedAt, megabytes: peakMegabytes(screen) };
  await screen.close();
  return result;
}

async function benchLargeLog(options) {
  const [log, block] = [join(options.cwd, '../large.log'), linesOf(100_000)];
  for (let written = 0; written < LOG_BYTES; written += block.length) appendFileSync(log, block);
  appendFileSync(log, 'Nov  2 08:15:41 edge-1 bgpd[640]: the last line\n');
  const samples = await interleaved(3, {
    tend: () => timeTo('the last line', process.execPath, [TEND, 'faults', log], options),
    lnav: () => timeTo('the last line', lnav, [log], options),
  });
  const [ours, peers] = [samples.tend, samples.lnav].map((runs) => median(runs.map(({ ms }) => ms)));
  return [
    ratioRow('The end of a 500 MB log', ours, spawnSync(lnav, ['-V']).stdout.toString().trim(), peers, 0.1),
    memoryRow('Peak memory there', Math.max(...samples.tend.map(({ megabytes }) => megabytes)), 150),
  ];
}

/** Each key scrolls one line back. Its frame is the first in which the top row differs. */
async function benchKeys(options) {
  const log = join(options.cwd, '../growing.log');
  writeFileSync(log, linesOf(10_000));
  const screen = new Emulator(process.execPath, [TEND, 'faults', log], { ...options, ...SIZE });
  await screen.until(() => screen.text().includes('following'));
  screen.send('k');
  await untilQuiet(screen);
  const topRow = () => screen.lines()[2].translateToString().slice(0, 120);
  const keyTimes = async () => {
    const times = [];
    for (let key = 0; key < KEYS; key++) {
      await sleep(37);
      const [before, start] = [topRow(), performance.now()];
      screen.send('k');
      await screen.until(() => topRow() !== before);
      times.push(screen.lastOutputAt - start);
    }
    return median(times);
  };
  const writer = `const fs = require('fs'), text = process.argv[2].repeat(${LINES_A_SECOND / 100}), start = Date.now();
    let written = 0;
    setInterval(() => { for (; written < (Date.now() - start) / 10; written++) fs.appendFileSync(process.argv[1], text); }, 10);`;
  const samples = await interleaved(3, {
    idle: keyTimes,
    async flooded() {
      const flood = spawn(process.execPath, ['-e', writer, log, lineOf(1)]);
      await sleep(500);
      return keyTimes().finally(() => flood.kill());
    },
  });
  if (!/paused, \d{3},\d{3} new|paused, \d+,\d{3},\d{3} new/.test(screen.text()))
    throw new Error('The screen did not count the flood');
  await screen.close();
  return ratioRow(
    'A key while 50,000 lines a second arrive',
    median(samples.flooded),
    'an idle log',
    median(samples.idle),
    2,
  );
}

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

/** Copies of a real session, with its journal and its bundle. */
async function benchPast(from, id, empty, full) {
  for (let at = 0; at < FINISHED; at++) {
    const copy = `${new Date(Date.UTC(2026, 0, 1, at)).toISOString().slice(0, 19).replaceAll(':', '-')}Z-AD000101-router`;
    for (const [folder, suffix] of [
      ['logs/troubleshooting', '.md'],
      ['logs/troubleshooting', '-bundle/metadata.json'],
      ['.git/tend/faults/sessions', ''],
    ])
      cpSync(join(from, folder, id + suffix), join(full.cwd, folder, copy + suffix), { recursive: true });
  }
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
  const skipped = { task: 'A large log', result: 'not measured', target: 'install lnav, or set LNAV', met: false };
  return [
    ...rows,
    await benchPast(busy.cwd, resolved, empty, full),
    await benchKeys(empty),
    ...(spawnSync(lnav, ['-V']).error ? [skipped] : await benchLargeLog(empty)),
  ];
}
