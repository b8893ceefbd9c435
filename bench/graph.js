import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { interleaved, median, REPORT_MEMORY, ratioRow, TEND } from './measure.js';
import { baseEntries, STORE, sentence, sourceOf, storeText, write } from './stores.js';

const ROUNDS = 5;
const IMPORTS = 5;
const FUNCTIONS = 8;

/** About 2.5 KB: five imports of earlier modules, and eight documented functions. */
function moduleText(at) {
  const imported = [
    ...new Set(Array.from({ length: at > 0 ? IMPORTS : 0 }, (_, nth) => (at * 31 + nth * nth * 17 + 7) % at)),
  ];
  const imports = imported.map((other) => `import { step0 as from${other} } from '../../${sourceOf(other)}.js';\n`);
  const functions = Array.from(
    { length: FUNCTIONS },
    (_, nth) =>
      `\n/** ${sentence(at + nth, 8)} */\nexport function step${nth}(items: { price: number }[], limit = ${at}): number {\n` +
      `  const kept = items.filter((item) => item.price > limit).map(({ price }) => price * ${nth});\n` +
      `  return kept.length > 0 ? Math.max(...kept) : -1;\n}\n`,
  );
  return [...imports, ...functions].join('');
}

function projectOf(parent, modules, env) {
  const cwd = join(parent, `modules-${modules}`);
  mkdirSync(cwd);
  write(cwd, 'package.json', '{"name":"bench"}');
  write(cwd, 'tsconfig.json', '{"include":["src"]}');
  write(cwd, STORE, storeText(baseEntries(modules)));
  for (let at = 0; at < modules; at++) write(cwd, `${sourceOf(at)}.ts`, moduleText(at));
  for (const args of [['init'], ['add', '--all']]) execFileSync('git', args, { cwd, env, stdio: 'ignore' });

  const refresh = (expectedParsed) => {
    const start = performance.now();
    const { stdout, stderr } = spawnSync(
      process.execPath,
      ['--import', REPORT_MEMORY, TEND, 'annotations', 'refresh', '--json'],
      { cwd, env },
    );
    const ms = performance.now() - start;
    const { after, filesParsed } = JSON.parse(stdout).refresh;
    if (after.nodes !== modules || filesParsed !== expectedParsed) throw new Error(`Unexpected refresh: ${stdout}`);
    return { ms, megabytes: Number(stderr) / 1024 };
  };
  return {
    cold() {
      rmSync(join(cwd, '.git/tend'), { recursive: true, force: true });
      return refresh(modules);
    },
    afterOneEdit() {
      appendFileSync(join(cwd, `${sourceOf(7)}.ts`), '// Edited.\n');
      return refresh(1);
    },
  };
}

export async function benchGraph(folder, env) {
  const [empty, small, large] = [0, 500, 5000].map((modules) => projectOf(folder, modules, env));
  const samples = await interleaved(ROUNDS, {
    empty: empty.cold,
    small: small.cold,
    smallEdit: small.afterOneEdit,
    large: large.cold,
    largeEdit: large.afterOneEdit,
  });
  const ms = (name) => median(samples[name].map((sample) => sample.ms));
  const memory = Math.max(...samples.large.map(({ megabytes }) => megabytes));
  return [
    ratioRow(
      `Cold refresh of 5,000 modules, less ${ms('empty').toFixed(0)} ms for none`,
      ms('large') - ms('empty'),
      '500',
      ms('small') - ms('empty'),
      12,
    ),
    ratioRow('Refresh of 5,000 modules after one edit', ms('largeEdit'), 'a cold one', ms('large'), 0.2),
    ratioRow(
      'Refresh of 500 modules after one edit, both less the empty run',
      ms('smallEdit') - ms('empty'),
      'a cold one',
      ms('small') - ms('empty'),
      0.2,
    ),
    {
      task: 'Peak memory, 5,000 modules',
      result: `${memory.toFixed(0)} MB`,
      target: 'under 400 MB',
      met: memory < 400,
    },
  ];
}
