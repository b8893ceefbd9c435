// Preloaded into two processes: holds each at the instant of its decision until the other is there too.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { linkSync } = fs;
fs.linkSync = (from, to) => {
  fs.appendFileSync(process.env.MEETING, '.');
  const giveUpAt = Date.now() + 10_000;
  while (fs.statSync(process.env.MEETING).size < 2 && Date.now() < giveUpAt);
  linkSync(from, to);
};
syncBuiltinESMExports();
