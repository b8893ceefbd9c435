// Another program that adds notes to a store, one write each, following repovine's lock protocol.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const [file, name, count] = process.argv.slice(2);

function tryLock() {
  try {
    writeFileSync(`${file}.lock`, String(process.pid), { flag: 'wx' });
    return true;
  } catch {
    return false;
  }
}

for (let at = 0; at < Number(count); at++) {
  while (!tryLock()) await sleep(50);
  const store = JSON.parse(readFileSync(file, 'utf8'));
  const annotation = { summary: `Note ${at} of ${name}.` };
  store.annotations[`mod:${name}/${at}`] = { contentHash: 'unknown', updatedAt: new Date().toISOString(), annotation };
  writeFileSync(`${file}.${name}`, JSON.stringify(store));
  renameSync(`${file}.${name}`, file);
  rmSync(`${file}.lock`);
  await sleep(15);
}
