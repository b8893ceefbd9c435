import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Emulator } from '../test/terminal/emulator.js';
import { interleaved, median, ratioRow, TEND } from './measure.js';
import { stoppedRepo } from './repos.js';
import { write } from './stores.js';

const STARTS = 11;
const KEYS = 60;
const QUIET_MS = 120;
const START_LIMIT_MS = 5000;

const LAZYGIT_CONFIG = `disableStartupPopups: true
update: { method: never }
git: { autoFetch: false, autoRefresh: false }
gui: { showRandomTip: false, showFileTree: false }
`;

export async function untilQuiet(emulator) {
  do await sleep(QUIET_MS);
  while (performance.now() - emulator.lastOutputAt < QUIET_MS);
}

/** From the key to the last byte of the frame in which the screen first differs. */
export async function keyToFrame(emulator, key) {
  await untilQuiet(emulator);
  const before = emulator.text();
  const start = performance.now();
  emulator.send(key);
  await emulator.until(() => emulator.text() !== before);
  return emulator.lastOutputAt - start;
}

export function peakMegabytes({ child: { pid } }) {
  if (process.platform === 'linux')
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}

async function opened({ start, ready, retries = 0 }) {
  const emulator = start();
  try {
    await emulator.until(() => ready.test(emulator.text()), String(ready), START_LIMIT_MS);
    return emulator;
  } catch (error) {
    await emulator.close();
    if (retries === 0) throw error;
    return opened({ start, ready, retries: retries - 1 });
  }
}

async function firstFrame(program) {
  const emulator = await opened(program);
  const ms = emulator.lastOutputAt - emulator.startedAt;
  await untilQuiet(emulator);
  const megabytes = peakMegabytes(emulator);
  await emulator.close();
  return { ms, megabytes };
}

async function benchStart(name, { tend, lazygit }) {
  const samples = await interleaved(STARTS, { tend: () => firstFrame(tend), lazygit: () => firstFrame(lazygit) });
  const of = (program, measure) => median(samples[program].map((sample) => sample[measure]));
  const [ours, peers] = [of('tend', 'megabytes'), of('lazygit', 'megabytes')];
  const result = `${ours.toFixed(0)} MB against ${peers.toFixed(0)} MB for lazygit`;
  return [
    ratioRow(`First frame, ${name}`, of('tend', 'ms'), 'lazygit', of('lazygit', 'ms'), 2.5),
    { task: `Peak memory, ${name}`, result, target: 'under 120 MB', met: ours < 120 },
  ];
}

/** Our key shows the next review, with a new word diff and source file. lazygit's only scrolls the conflict. */
async function benchKeys({ tend, lazygit }) {
  const [ours, peer] = [await opened(tend), await opened(lazygit)];
  const samples = await interleaved(KEYS, { tend: () => keyToFrame(ours, 'j'), lazygit: () => keyToFrame(peer, 'J') });
  await Promise.all([ours.close(), peer.close()]);
  return ratioRow('Key to frame, 1,000 reviews', median(samples.tend), 'lazygit', median(samples.lazygit), 0.5);
}

export async function benchScreen(folder, env, lazygit) {
  write(folder, 'lazygit/config.yml', LAZYGIT_CONFIG);
  const programsWith = (reviews) => {
    const options = { cwd: join(folder, `repo-${reviews}`), env, columns: 200, rows: 50 };
    stoppedRepo(options.cwd, reviews, env);
    // Each is ready when it shows the conflicting text.
    return {
      tend: { start: () => new Emulator(process.execPath, [TEND], options), ready: /theirs · topic[\s\S]*always/ },
      lazygit: {
        start: () => new Emulator(lazygit, ['--use-config-dir', join(folder, 'lazygit')], options),
        ready: /={7}[\s\S]*mod:bench/,
        // Now and then it starts with an empty diff pane that never fills. Such a start is not counted.
        retries: 3,
      },
    };
  };
  const [few, many] = [programsWith(10), programsWith(1000)];
  return [
    await benchKeys(many),
    ...(await benchStart('10 reviews', few)),
    ...(await benchStart('1,000 reviews', many)),
  ];
}
