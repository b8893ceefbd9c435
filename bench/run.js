// Usage: npm run bench [-- merge | screen | conflicts | graph | scan | kb | faults | relay | logs | planning | scale].
// LAZYGIT, RIPGREP and LNAV name the peers if they are not on PATH.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { benchConflicts } from './conflicts.js';
import { benchFaults } from './faults.js';
import { benchGraph } from './graph.js';
import { benchKb } from './kb.js';
import { benchLogs } from './logs.js';
import { report } from './measure.js';
import { benchMerge } from './merge.js';
import { benchPlanning } from './planning.js';
import { benchRelay } from './relay.js';
import { benchScale } from './scale.js';
import { benchScan } from './scan.js';
import { benchScreen } from './screen.js';

const [only] = process.argv.slice(2);
const lazygit = process.env.LAZYGIT ?? 'lazygit';
const folder = mkdtempSync(join(tmpdir(), 'tend-bench-'));
// Nothing of the user's: their git settings and Node options would change the times.
const env = { PATH: process.env.PATH, HOME: folder, LANG: 'C.UTF-8', GIT_CONFIG_NOSYSTEM: '1' };
const versionOf = (program) => /version[= ]([^,\s]+)/.exec(spawnSync(program, ['--version']).stdout ?? '')?.[1];

const lazygitVersion = versionOf(lazygit);
console.log(
  `${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}, git ${versionOf('git')}, lazygit ${lazygitVersion ?? 'not found'}`,
);
const rows = [];
try {
  const skipped = [{ task: 'Screens', result: 'not measured', target: 'install lazygit, or set LAZYGIT', met: false }];
  const benches = {
    merge: benchMerge,
    screen: lazygitVersion ? benchScreen : () => skipped,
    conflicts: lazygitVersion ? benchConflicts : () => skipped,
    graph: benchGraph,
    scan: benchScan,
    kb: benchKb,
    faults: benchFaults,
    relay: benchRelay,
    logs: benchLogs,
    planning: benchPlanning,
    scale: benchScale,
  };
  for (const [name, bench] of Object.entries(benches))
    if (!only || only === name) rows.push(...(await bench(folder, env, lazygit)));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
report(rows);
