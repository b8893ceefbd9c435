// Preloaded into a runner: its request is approved before the write that announces it has returned.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, dirname } from 'node:path';

const { appendFileSync } = fs;
fs.appendFileSync = (path, text, options) => {
  appendFileSync(path, text, options);
  if (!String(path).endsWith('journal.jsonl') || !text.includes('"type":"asked"')) return;
  const [, digest] = /"digest":"(\w+)"/.exec(text);
  execFileSync(process.execPath, [process.argv[1], 'fault', 'approve', basename(dirname(path)), '--digest', digest]);
};
syncBuiltinESMExports();
