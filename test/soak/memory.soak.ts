import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { spawnTend, stopped, TEND, TestRepo } from '../support/repo.ts';
import { SHOP } from '../support/shop.ts';
import { entry, STORE, storeText } from '../support/stores.ts';

const heapOf = (megabytes) => ({ NODE_OPTIONS: `--max-old-space-size=${megabytes}` });

/** Very short notes, and one character outside Latin-1, need the most memory for their size. */
function largeStore(megabytes, word = 'Old') {
  const ids = Array.from({ length: megabytes * 7000 }, (_, at) => `mod:shop/src/m${at}`);
  const summaryOf = (at) => (at % 5000 === 0 ? `${word} →` : `Holds ${at}.`);
  return { [STORE]: storeText(Object.fromEntries(ids.map((id, at) => [id, entry({ summary: summaryOf(at) })]))) };
}

test.each([
  ['checked', () => new TestRepo({ ...SHOP, ...largeStore(8) }), ['check', '--json']],
  [
    'merged',
    () => stopped({ base: largeStore(6), ours: largeStore(6, 'Our'), theirs: largeStore(6, 'Their') }),
    ['annotations', 'resolve', 'mod:shop/src/m0', 'summary', '--ours'],
  ],
])(
  'a store too large for the heap is refused in one line, and is %s in the heap that the line names',
  (_work, build, args) => {
    const repo = build();
    const refused = spawnTend(repo.root, ['annotations', 'reviews'], heapOf(64));
    expect(refused).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^tend: repovine.annots.json: too large.*\n$/),
    });
    // Node adds its young generation to this, so 48 MB less is the smallest heap that is not refused.
    const smallest = Number(/max-old-space-size=(\d+)/.exec(refused.stderr)[1]) - 48;
    expect(spawnTend(repo.root, args, heapOf(smallest)).status).toBe(0);
  },
);

test.runIf(process.platform === 'linux')('under ulimit -v the parser fails in one line, whose advice works', () => {
  const repo = new TestRepo(SHOP);
  const limited = (env) =>
    spawnSync('sh', ['-c', 'ulimit -v 4000000; exec "$0" "$1" annotations refresh', process.execPath, TEND], {
      cwd: repo.root,
      encoding: 'utf8',
      env: { ...process.env, ...env },
    });
  const { status, stderr } = limited({});
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^tend: .*ulimit -v.*\n$/)]);
  expect(limited({ NODE_OPTIONS: /NODE_OPTIONS=([\w-]+)/.exec(stderr)[1] }).status).toBe(0);
});
