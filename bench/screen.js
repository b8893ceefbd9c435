import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Emulator } from '../test/terminal/emulator.js';
import { interleaved, median, ratioRow, TEND } from './measure.js';
import { changedRepo, stoppedRepo } from './repos.js';
import { write } from './stores.js';

const STARTS = 11;
const KEYS = 60;
const SETTLE_MS = 500;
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

/** From the key to the last byte of the frame in which the screen, or this part of it, first differs. */
export async function keyToFrame(emulator, key, partOf = (text) => text) {
  await untilQuiet(emulator);
  const before = partOf(emulator.text());
  const start = performance.now();
  emulator.send(key);
  await emulator.until(() => ![before, undefined].includes(partOf(emulator.text())));
  return emulator.lastOutputAt - start;
}

export function peakMegabytes({ child: { pid } }) {
  if (process.platform === 'linux')
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}

export async function opened({ start, ready, retries = 0 }) {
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

/** A key is pressed on the first frame that has the content, and has to be answered. */
async function firstFrame(program) {
  const emulator = await opened(program);
  const ms = emulator.lastOutputAt - emulator.startedAt;
  const mark = program.answer(emulator.text());
  emulator.send(program.key);
  await emulator.until(() => program.answer(emulator.text()) !== mark);
  const answeredMs = emulator.lastOutputAt - emulator.startedAt;
  // The syntax colours arrive meanwhile, so their thread's memory is counted.
  await sleep(SETTLE_MS);
  await untilQuiet(emulator);
  const megabytes = peakMegabytes(emulator);
  await emulator.close();
  return { ms, answeredMs, megabytes };
}

export async function benchStart(name, { tend, lazygit }) {
  const samples = await interleaved(STARTS, { tend: () => firstFrame(tend), lazygit: () => firstFrame(lazygit) });
  const of = (program, measure) => median(samples[program].map((sample) => sample[measure]));
  const [ours, peers] = [of('tend', 'megabytes'), of('lazygit', 'megabytes')];
  const result = `${ours.toFixed(0)} MB against ${peers.toFixed(0)} MB for lazygit`;
  return [
    ratioRow(`First frame, ${name}`, of('tend', 'ms'), 'lazygit', of('lazygit', 'ms'), 1.5),
    ratioRow(
      `Until a key on that frame is answered`,
      of('tend', 'answeredMs'),
      'lazygit',
      of('lazygit', 'answeredMs'),
      1.5,
    ),
    { task: `Peak memory, ${name}`, result, target: 'under 120 MB', met: ours < 120 },
  ];
}

const diffHeading = (text) => /\+{3} b\/(\S+)/.exec(text)?.[1];
export const reviewPosition = (text) => /To review · (\d+)/.exec(text)?.[1];

/** Both scroll one large pane, down and up again. */
async function benchScrolling({ tend, lazygit }) {
  const [ours, peer] = [await opened(tend), await opened(lazygit)];
  ours.send('\t\t\t');
  let nth = 0;
  const samples = await interleaved(KEYS, {
    tend: () => keyToFrame(ours, ++nth % 2 ? 'j' : 'k'),
    lazygit: () => keyToFrame(peer, nth % 2 ? 'J' : 'K'),
  });
  await Promise.all([ours.close(), peer.close()]);
  return ratioRow('A scroll key', median(samples.tend), 'lazygit', median(samples.lazygit), 0.5);
}

/** Our key shows the next review, with its word diff and its source. lazygit's shows the next changed file's diff. */
async function benchSelecting({ tend }, lazygitOnChanges) {
  const [ours, peer] = [await opened(tend), await opened(lazygitOnChanges)];
  const samples = await interleaved(KEYS, {
    tend: () => keyToFrame(ours, 'j', reviewPosition),
    lazygit: () => keyToFrame(peer, 'j', diffHeading),
  });
  await Promise.all([ours.close(), peer.close()]);
  return ratioRow('Selecting the next of 1,000 reviews', median(samples.tend), 'lazygit', median(samples.lazygit), 1);
}

export function lazygitIn(lazygit, folder, options, ready) {
  write(folder, 'lazygit/config.yml', LAZYGIT_CONFIG);
  return {
    start: () => new Emulator(lazygit, ['--use-config-dir', join(folder, 'lazygit')], options),
    ready,
    key: 'J',
    answer: (text) => text.split('\n')[1].slice(-130),
    // Now and then it starts with an empty diff pane that never fills. Such a start is not counted.
    retries: 3,
  };
}

export async function benchScreen(folder, env, lazygit) {
  const optionsIn = (name) => ({ cwd: join(folder, name), env, columns: 200, rows: 50 });
  const programsWith = (reviews) => {
    const options = optionsIn(`repo-${reviews}`);
    stoppedRepo(options.cwd, reviews, env);
    // Each is ready when it shows the conflicting text.
    return {
      tend: {
        start: () => new Emulator(process.execPath, [TEND], options),
        ready: /theirs · topic[\s\S]*always/,
        key: 'j',
        answer: reviewPosition,
      },
      lazygit: lazygitIn(lazygit, folder, options, /={7}[\s\S]*mod:bench/),
    };
  };
  const [few, many] = [programsWith(10), programsWith(1000)];
  changedRepo(optionsIn('changed').cwd, env);
  return [
    await benchScrolling(many),
    await benchSelecting(many, lazygitIn(lazygit, folder, optionsIn('changed'), /\+{3} b\//)),
    ...(await benchStart('10 reviews', few)),
    ...(await benchStart('1,000 reviews', many)),
  ];
}
