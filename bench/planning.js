import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { interleaved, median, ratioRow, TEND, timed } from './measure.js';
import { write } from './stores.js';

const COMMITS = 10_000;
const PACKAGES = 20;

function repoIn(cwd, env) {
  mkdirSync(cwd);
  const run = (program, args, input) =>
    execFileSync(program, args, { cwd, env, input, stdio: ['pipe', 'ignore', 'ignore'] });
  run('git', ['init', '--initial-branch=main']);
  for (const key of ['name', 'email']) run('git', ['config', `user.${key}`, 'bench']);
  return run;
}

async function benchStatus(cwd, env) {
  const run = repoIn(cwd, env);
  write(cwd, 'package.json', '{"workspaces": ["packages/*"]}');
  write(cwd, 'package-lock.json', JSON.stringify({ padding: 'x'.repeat(500_000) }));
  for (let at = 0; at < PACKAGES; at++) write(cwd, `packages/p${at}/package.json`, `{"name": "p${at}"}`);
  for (let at = 0; at < 1000; at++) write(cwd, `packages/p${at % PACKAGES}/src/m${at}.js`, 'export {};\n');
  run(process.execPath, [TEND, 'context', 'bootstrap']);
  run('git', ['add', '--all']);
  const samples = await interleaved(31, {
    tend() {
      const { ms, stdout } = timed(process.execPath, [TEND, 'context', 'status'], { cwd, env });
      if (!stdout.includes('fresh')) throw new Error(stdout);
      return ms;
    },
    node: () => timed(process.execPath, ['-e', '0'], { cwd, env }).ms,
  });
  return ratioRow(
    'context status, 1,000 files in 20 packages',
    median(samples.tend),
    'node -e 0',
    median(samples.node),
    3,
  );
}

/** Every commit has a block, one in five a decision, and one in ten a lesson. */
export function commitOf(at, branch = 'main') {
  const decision =
    at % 5 === 0
      ? `decisions:\n  - id: D-${at}\n    decision: Choose way ${at}\n    rationale: It is the shorter\n    confidence: 0.85\n    alternatives: [the other]\n`
      : '';
  const lesson = at % 10 === 0 ? `lessons:\n  - Lesson ${at}\n` : '';
  const message = `feat: step ${at}\n\n---ci---\nproject: shop\nphase: ${Math.floor(at / 100)}\nmilestone: v1\nstatus: execute\n${decision}${lesson}---/ci---\n`;
  return `commit refs/heads/${branch}\ncommitter bench <bench> ${1_700_000_000 + at} +0000\ndata ${message.length}\n${message}\n`;
}

async function benchState(cwd, env) {
  const run = repoIn(cwd, env);
  run('git', ['fast-import'], Array.from({ length: COMMITS }, (_, at) => commitOf(at)).join(''));
  run(process.execPath, [TEND, 'plan', 'init', 'Shop']);
  const samples = await interleaved(11, {
    tend() {
      const { ms, stdout } = timed(process.execPath, [TEND, 'plan', 'show', '--json'], { cwd, env });
      if (JSON.parse(stdout).state.decisions.length !== COMMITS / 5) throw new Error('Decisions are missing');
      return ms;
    },
    peer: () => timed('git', ['log'], { cwd, env }).ms + timed(process.execPath, ['-e', '0'], { cwd, env }).ms,
  });
  return ratioRow(
    'Planning state from 10,000 commits',
    median(samples.tend),
    "git log and Node's start",
    median(samples.peer),
    3,
  );
}

export async function benchPlanning(folder, env) {
  return [await benchStatus(join(folder, 'context'), env), await benchState(join(folder, 'plan'), env)];
}
