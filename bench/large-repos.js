import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { copySession } from './faults.js';
import { TEND } from './measure.js';
import { commitOf } from './planning.js';
import { write } from './stores.js';
import { writePages } from './vaults.js';

const runIn = (cwd, env) => (program, args, input) =>
  execFileSync(program, args, { cwd, env, input, maxBuffer: 1e9, stdio: ['pipe', 'pipe', 'ignore'] });

/** Returns the demo with its merge called off, because `status` does not read the code during a conflict. */
export function demoIn(cwd, env) {
  execFileSync(process.execPath, [TEND, 'demo', cwd, '--no-open'], { env, stdio: 'ignore' });
  const run = runIn(cwd, env);
  run('git', ['merge', '--abort']);
  return run;
}

/** Adds copies of a group that has a signature, a workflow, a guide and tests, each under ids and names of its own. */
export function addGroups(cwd, run, count) {
  const group = 'intelligence-artifacts/AD000102-port-flap-low-light';
  const files = readdirSync(join(cwd, group), { recursive: true })
    .map((name) => `${group}/${name}`)
    .filter((path) => statSync(join(cwd, path)).isFile())
    .map((path) => [path, readFileSync(join(cwd, path), 'utf8')]);
  for (let at = 0; at < count; at++) {
    const renamed = (text) =>
      text.replaceAll('000102', String(at + 1000).padStart(6, '0')).replaceAll('LOW_LIGHT', `LOW_LIGHT_${at}`);
    for (const [path, text] of files) write(cwd, renamed(path), renamed(text));
  }
  run(process.execPath, [TEND, 'ia', 'index']);
}

export const addPages = (cwd, _run, count) => writePages(cwd, count);

/** One file in ten is a module with an import. */
export function addFiles(cwd, run, count) {
  for (let at = 0; at < count; at++) {
    const folder = `part-${Math.floor(at / 50)}`;
    if (at % 10 > 0) write(cwd, `data/${folder}/${at}.json`, `{"number": ${at}}\n`);
    else
      write(cwd, `src/${folder}/m${at}.ts`, `import { round } from '../money';\nexport const m${at} = round(${at});\n`);
  }
  run('git', ['add', '--all']);
  run('git', ['-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Add files']);
}

/** Every commit has a planning block. */
export function addCommits(_cwd, run, count) {
  const branch = run('git', ['branch', '--show-current']).toString().trim();
  const commits = Array.from({ length: count }, (_, at) => commitOf(at, branch));
  run('git', ['fast-import'], `reset refs/heads/${branch}\nfrom refs/heads/${branch}^0\n${commits.join('')}`);
}

/** Adds copies of an escalated session that nobody has acknowledged. */
export function addSessions(cwd, _run, count) {
  spawnSync(process.execPath, [TEND, 'fault', 'run', 'alerts/bgp-shutdown.json', '--var', 'vrf_name=blue'], { cwd });
  const [id] = readdirSync(join(cwd, '.git/tend/faults/sessions'));
  copySession(cwd, id, cwd, count);
  for (const [at, copy] of readdirSync(join(cwd, '.git/tend/faults/sessions')).entries())
    if (copy !== id) write(cwd, `.git/tend/faults/open/${at.toString(16)}.${copy}`, '');
}
