import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Emulator } from '../test/terminal/emulator.js';
import { interleaved, median, memoryRow, REPORT_MEMORY, ratioRow, TEND, timed } from './measure.js';
import { keyToFrame, peakMegabytes, untilQuiet } from './screen.js';
import { wordOf, writeVault } from './vaults.js';

const ROUNDS = 3;
const SEARCHES = 21;
const SIZES = [0, 1000, 10_000];
const PARSE = fileURLToPath(new URL('parse-vault.js', import.meta.url));
const ripgrep = process.env.RIPGREP ?? 'rg';

function lint(size, options) {
  const { ms, stdout, stderr } = timed(
    process.execPath,
    ['--import', REPORT_MEMORY, TEND, 'kb', 'lint', '--json'],
    options,
  );
  const { dead_links: dead, findings } = JSON.parse(stdout);
  if (dead !== size / 100 || (size > 0 && !findings.some(({ rule }) => rule === 'unlinked-mention')))
    throw new Error(`Lint found ${dead} dead links in ${size} pages`);
  return { ms, megabytes: Number(stderr.trim().split('\n').at(-1)) / 1024 };
}

/** Each round has a new word, from common to rare, which arrives whole so that no earlier key helps. */
async function benchSearch(size, options) {
  const screen = new Emulator(process.execPath, [TEND, 'kb'], { ...options, columns: 160, rows: 48 });
  await screen.until(() => screen.text().includes('/ search'), 'the KB screen', 120_000);
  let [word, rank, pages] = ['', 1, 0];
  const samples = await interleaved(SEARCHES, {
    grep() {
      rank = Math.ceil(rank * 1.4);
      word = wordOf(rank);
      const { ms, stdout } = timed(ripgrep, ['--ignore-case', '--count', word, 'kb'], options);
      pages = stdout.trim().split('\n').length;
      return ms;
    },
    async tend() {
      await keyToFrame(screen, '/');
      const ms = await keyToFrame(screen, word);
      await untilQuiet(screen);
      const found = Number(/Search · ([\d,]+) page/.exec(screen.text())?.[1].replace(',', ''));
      if (found !== pages) throw new Error(`The screen found ${word} in ${found} pages, and ripgrep in ${pages}`);
      await keyToFrame(screen, '\x1b');
      return ms;
    },
  });
  const megabytes = peakMegabytes(screen);
  await screen.close();
  return [
    ratioRow(`Search in the open screen, ${size} pages`, median(samples.tend), 'rg', median(samples.grep), 1),
    memoryRow(`Peak memory of the screen, ${size} pages`, megabytes, 500),
  ];
}

export async function benchKb(folder, env) {
  if (spawnSync(ripgrep, ['--version']).error)
    return [{ task: 'KB', result: 'not measured', target: 'install ripgrep, or set RIPGREP', met: false }];
  const optionsFor = (size) => ({ cwd: join(folder, `vault-${size}`), env });
  for (const size of SIZES) writeVault(optionsFor(size).cwd, size, env);
  const contenders = SIZES.flatMap((size) => [
    [`lint ${size}`, () => lint(size, optionsFor(size))],
    [`parse ${size}`, () => timed(process.execPath, [PARSE], optionsFor(size))],
  ]);
  const samples = await interleaved(ROUNDS, Object.fromEntries(contenders));
  const whole = (name) => median(samples[name].map(({ ms }) => ms));
  const net = (task, size) => whole(`${task} ${size}`) - whole(`${task} 0`);
  return [
    ratioRow('Lint of 10000 pages, less an empty run', net('lint', 10_000), '1000 pages', net('lint', 1000), 12),
    ...SIZES.slice(1).map((size) =>
      ratioRow(`Lint of ${size} pages, less an empty run`, net('lint', size), 'parsing alone', net('parse', size), 2.5),
    ),
    memoryRow(
      'Peak memory of a lint, 10000 pages',
      Math.max(...samples['lint 10000'].map(({ megabytes }) => megabytes)),
      500,
    ),
    ...(await benchSearch(1000, optionsFor(1000))),
    ...(await benchSearch(10_000, optionsFor(10_000))),
  ];
}
