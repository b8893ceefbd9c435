import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const TEND = fileURLToPath(new URL('../dist/main.js', import.meta.url));

/** For `node --import`: the last line on stderr is then the peak resident size, in KB. */
export const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Takes turns between the contenders, so that a busy moment costs each the same. The first round only warms up. */
export async function interleaved(rounds, contenders) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, measure] of Object.entries(contenders)) {
      const value = await measure();
      if (round > 0) samples[name].push(value);
    }
  }
  return samples;
}

export function ratioRow(task, tendMs, peer, peerMs, limit) {
  const ratio = tendMs / peerMs;
  const result = `${tendMs.toFixed(1)} ms against ${peerMs.toFixed(1)} ms for ${peer}: ${ratio.toFixed(2)}x`;
  return { task, result, target: `at most ${limit}x`, met: ratio <= limit };
}

export function timed(program, args, options) {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(program, args, { ...options, encoding: 'utf8', maxBuffer: 1e9 });
  return { ms: performance.now() - start, stdout, stderr };
}

/** Runs `tend`, and also returns its peak resident size. */
export function timedWithMemory(args, options) {
  const run = timed(process.execPath, ['--import', REPORT_MEMORY, TEND, ...args], options);
  return { ...run, megabytes: Number(run.stderr.trim().split('\n').at(-1)) / 1024 };
}

export function memoryRow(task, megabytes, limit) {
  return { task, result: `${megabytes.toFixed(0)} MB`, target: `under ${limit} MB`, met: megabytes < limit };
}

/** Prints the rows, and makes the process fail if a target is missed. */
export function report(rows) {
  for (const { task, result, target, met } of rows)
    console.log(`${met ? 'met ' : 'MISS'}  ${task}: ${result} (${target})`);
  process.exitCode = rows.length > 0 && rows.every(({ met }) => met) ? 0 : 1;
}
