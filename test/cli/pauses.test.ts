import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openRepo } from '../../src/base/git/repo.ts';
import { afterRunningFor } from '../../src/base/timers.ts';
import { FileCache } from '../../src/engine/graph/cache.ts';
import { LANGUAGES } from '../../src/engine/graph/languages/index.ts';
import { LineFilter } from '../../src/ia/matching/line-filter.ts';
import { TestRepo } from '../support/repo.ts';

/** Uses up time on the clock and none on the processor, as a stopped process does. */
const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

test('a pause in the middle of a match stops no signature, and every line has its effect once [soak]', () => {
  const [seen, stopped] = [[], []];
  let hasPaused = false;
  const probe = {
    literals: undefined,
    ignoresCase: false,
    stop: (line) => stopped.push(line),
    try(line) {
      if (line === 'b' && !hasPaused) {
        hasPaused = true;
        pause(10_000);
      }
      return () => seen.push(line);
    },
  };
  new LineFilter([probe]).match([Buffer.from('a\nb\nc\n')]);
  expect([seen, stopped]).toEqual([['a', 'b', 'c'], []]);
});

test('a time limit that passed during a pause still waits for the answer that came meanwhile [soak]', async () => {
  const child = spawn(process.execPath, ['-e', 'console.log("the answer")']);
  const outcome = new Promise((resolve) => {
    const cancel = afterRunningFor(2000, () => resolve('timed out'));
    onTestFinished(cancel);
    Promise.all([text(child.stdout), once(child, 'exit')]).then(([answer]) => resolve(answer));
  });
  pause(2100);
  expect(await outcome).toBe('the answer\n');
});

async function importsFound(repo) {
  const cache = new FileCache(repo);
  const facts = await cache.factsOf(
    'big.ts',
    LANGUAGES.find(({ suffixes }) => suffixes.includes('.ts')),
  );
  await cache.save(['big.ts']);
  return facts.outline.imports.length;
}

test("the parser's limit ignores the clock, and a file that it gave up on is parsed again next time", async () => {
  const folder = new TestRepo({ 'big.ts': `import { a } from './a';\n${'a(1, [2, 3]);\n'.repeat(3000)}` });
  const repo = await openRepo(folder.root);
  onTestFinished(() => void vi.restoreAllMocks());
  let minutes = 0;
  const usage = vi.spyOn(process, 'cpuUsage').mockImplementation(() => ({ user: 60e6 * minutes++, system: 0 }));
  expect(await importsFound(repo)).toBe(0);
  usage.mockRestore();
  const start = Date.now();
  vi.spyOn(Date, 'now').mockImplementation(() => start + 60_000 * minutes++);
  expect(await importsFound(repo)).toBe(1);
});
