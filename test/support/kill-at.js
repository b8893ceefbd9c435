// Preloaded into a runner: kills it half-way through its nth write to the journal, or just after it.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const [count, when] = process.env.KILL_AT.split(' ');
const { appendFileSync } = fs;
let writes = 0;
fs.appendFileSync = (path, text, options) => {
  const isTheOne = String(path).endsWith('journal.jsonl') && ++writes === Number(count);
  appendFileSync(path, isTheOne && when === 'torn' ? text.slice(0, text.length / 2) : text, options);
  if (isTheOne) process.kill(process.pid, 'SIGKILL');
};
syncBuiltinESMExports();
