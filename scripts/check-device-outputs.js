// Runs the rules for errors and prompts over the real outputs in a checkout of networktocode/ntc-templates.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const PLATFORMS = ['cisco_ios', 'cisco_xr', 'cisco_nxos', 'arista_eos', 'juniper_junos'];
const [checkout] = process.argv.slice(2);
if (!checkout) {
  console.error('Usage: node scripts/check-device-outputs.js NTC_TEMPLATES_CHECKOUT');
  process.exit(2);
}
const { outputFiles } = await build({
  entryPoints: ['src/fault/devices/replies.ts'],
  bundle: true,
  write: false,
  format: 'esm',
  platform: 'node',
  banner: { js: `const require = (await import('node:module')).createRequire(${JSON.stringify(import.meta.url)});` },
});
const { errorIn, PAGER, PROMPT, QUESTION } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

const files = PLATFORMS.flatMap((platform) =>
  readdirSync(join(checkout, 'tests', platform), { recursive: true })
    .filter((name) => name.endsWith('.raw'))
    .map((name) => join(platform, name)),
);
const found = files.flatMap((file) => {
  const output = readFileSync(join(checkout, 'tests', file), 'utf8').replaceAll('\r', '');
  const error = errorIn(output);
  // Any line may be the last that has arrived when the device pauses.
  const stops = output.split('\n').filter((line) => [PROMPT, PAGER, QUESTION].some((pattern) => pattern.test(line)));
  return [...(error ? [['error', file, error]] : []), ...stops.map((line) => ['prompt', file, line])];
});
for (const row of found) console.log(row.join('\t'));
const count = (kind) => new Set(found.filter(([each]) => each === kind).map(([, file]) => file)).size;
console.log(
  `${files.length} outputs: ${count('error')} taken for errors, ${count('prompt')} with a line like a prompt or a question`,
);
