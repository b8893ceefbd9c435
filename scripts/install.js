// Installs the locked packages of each folder named (the root by default), unless they are there already.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

function isInstalled(folder) {
  const { dependencies, devDependencies } = manifestIn(folder);
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
    const installed = join(folder, 'node_modules', name);
    return existsSync(installed) && manifestIn(installed).version === version;
  });
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['.']) {
  const folder = join(root, name);
  if (isInstalled(folder)) continue;
  // A global install from git runs this with npm's global flag in the environment and no dev packages.
  const args = ['ci', '--global=false', '--prefix', '.', '--include=dev', '--no-audit', '--no-fund'];
  // The root's only needed script is `prepare`, which would run this file again.
  if (name === '.') args.push('--ignore-scripts');
  const { status } = spawnSync('npm', args, { cwd: folder, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
