// Runs the tests that need other people's real files, which the project does not hold.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const [folder] = process.argv.slice(2);
const corpus = folder && resolve(process.env.INIT_CWD ?? '.', folder);
if (!corpus || !existsSync(corpus)) {
  console.error('Usage: npm run test:corpus -- DIR (docs/development.md says what DIR holds)');
  process.exit(2);
}
const { status } = spawnSync('npx', ['vitest', 'run'], {
  stdio: 'inherit',
  env: { ...process.env, TEND_CORPUS: corpus },
});
process.exit(status ?? 1);
