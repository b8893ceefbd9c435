import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Emulator } from '../test/terminal/emulator.js';
import { addCommits, addFiles, addGroups, addPages, addSessions, demoIn } from './large-repos.js';
import { interleaved, median, memoryRow, ratioRow, TEND, timedWithMemory } from './measure.js';

/** V8 collects the whole heap once soon after a program falls idle, which a shorter time would overrate. */
const IDLE_SECONDS = 120;
/** Once its watches are set up, the workbench reads everything once more, after a pause of up to ten seconds. */
const SETTLED_SECONDS = 15;
const TICKS_A_SECOND = 100;
/** Each has what is added to the demo, and how many times as long as there `status` may take. */
const SIZES = [
  ['200 groups', addGroups, 200, 3],
  ['2,000 groups', addGroups, 2000, 3],
  ['20,000 pages', addPages, 20_000, 5],
  ['50,000 files', addFiles, 50_000, 5],
  ['100,000 commits', addCommits, 100_000, 5],
];

/** Returns the processor time of a process and of its children that have ended. This works only on Linux. */
function secondsUsedBy({ child: { pid } }) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_A_SECOND;
}

async function shareOfCore(screen, seconds) {
  const before = secondsUsedBy(screen);
  await sleep(1000 * seconds);
  return (secondsUsedBy(screen) - before) / seconds;
}

/** The workbenches are open together, since idle ones do not disturb each other. */
export async function benchIdle(repos, env) {
  const rowOf = async ({ name, cwd }) => {
    const screen = new Emulator(process.execPath, [TEND], { cwd, env, columns: 160, rows: 48 });
    try {
      await screen.until(() => screen.text().includes('source'), 'the inbox', 600_000);
      while ((await shareOfCore(screen, SETTLED_SECONDS)) > 0.02);
      const share = await shareOfCore(screen, IDLE_SECONDS);
      const result = `${(100 * share).toFixed(2)}% of a core`;
      return { task: `An idle workbench with ${name}`, result, target: 'under 1%', met: share < 0.01 };
    } finally {
      await screen.close();
    }
  };
  return Promise.all(repos.map(rowOf));
}

export async function benchStatus(demo, repos, env) {
  const status = (cwd) => () => {
    const run = timedWithMemory(['status'], { cwd, env });
    if (!run.stdout.includes('to ingest')) throw new Error(run.stderr);
    return run;
  };
  const first = repos.map(({ cwd }) => status(cwd)());
  const contenders = Object.fromEntries(repos.map(({ name, cwd }) => [name, status(cwd)]));
  const samples = await interleaved(5, { demo: status(demo), ...contenders });
  const ms = (name) => median(samples[name].map((run) => run.ms));
  return repos.flatMap(({ name, limit }, at) => {
    const task = `status with ${name} (first run ${(first[at].ms / 1000).toFixed(1)} s, ${first[at].megabytes.toFixed(0)} MB)`;
    const megabytes = Math.max(...[first[at], ...samples[name]].map((run) => run.megabytes));
    return [
      ratioRow(task, ms(name), 'the demo', ms('demo'), limit),
      ...(name === '2,000 groups' ? [memoryRow('Its peak memory, the first run included', megabytes, 300)] : []),
    ];
  });
}

export async function benchScale(folder, env) {
  const demo = join(folder, 'scale-demo');
  demoIn(demo, env);
  const repos = SIZES.map(([name, add, count, limit], at) => {
    const cwd = join(folder, `scale-${at}`);
    add(cwd, demoIn(cwd, env), count);
    return { name, cwd, limit };
  });
  const unacknowledged = { name: '2,000 unacknowledged sessions', cwd: join(folder, 'scale-sessions') };
  addSessions(unacknowledged.cwd, demoIn(unacknowledged.cwd, env), 2000);
  return [...(await benchStatus(demo, repos, env)), ...(await benchIdle([...repos, unacknowledged], env))];
}
