// Usage: npm run screenshots. Opens the demo, and writes a picture of each screen to docs/images/.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Emulator } from '../test/terminal/emulator.js';
import { pictureOf } from './terminal-picture.js';

const SETTLE_MS = 700;
/** Each picture has the keys that lead to it from the one before, and a text that must then be on the screen. */
const PICTURES = [
  ['inbox', '1', 'waits for approval'],
  ['conflicts', '2', 'total.ts'],
  ['review', 'jj', 'summary'],
  ['annotations', '3', 'stale'],
  ['context', '4jjjjj', 'Git moved it'],
  ['artifacts', '5', 'AD000101'],
  ['kb', '6', 'Lint'],
  ['faults', '7', 'edge-1'],
  ['planning', '8', 'Shop'],
  ['factory', '9', 'Pull request'],
];

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const home = mkdtempSync(join(tmpdir(), 'tend-pictures-'));
const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', TZ: 'UTC', COLORTERM: 'truecolor' };
const args = [fromRoot('dist/main.js'), 'demo', join(home, 'demo')];
const screen = new Emulator(process.execPath, args, { cwd: home, env, columns: 110, rows: 28 });
try {
  mkdirSync(fromRoot('docs/images'), { recursive: true });
  await screen.until(() => screen.text().includes('Inbox'));
  for (const [name, keys, text] of PICTURES) {
    for (const key of keys) {
      screen.send(key);
      await sleep(SETTLE_MS);
    }
    await screen.until(() => screen.text().includes(text), text);
    await sleep(SETTLE_MS);
    writeFileSync(fromRoot(`docs/images/${name}.svg`), pictureOf(screen, `tend: ${name}`));
  }
} finally {
  await screen.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
}
