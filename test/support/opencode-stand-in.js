// Stands in for opencode. SCRIPT names a JSON list of runs; each may write files, print events and end as it says.
import { execSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const { SCRIPT, OPENCODE_CONFIG_CONTENT } = process.env;
const args = process.argv.slice(2);
const runs = JSON.parse(readFileSync(SCRIPT, 'utf8'));
const log = `${SCRIPT}.log`;
const run =
  runs[0]?.byAgent?.[args.find((word) => word.startsWith('tend-'))] ??
  runs[existsSync(log) ? readFileSync(log, 'utf8').split('\n').length - 1 : 0];
const print = (type, rest) => console.log(JSON.stringify({ type, sessionID: 'ses_1', ...rest }));

if (args[0] === 'debug') appendFileSync(`${SCRIPT}.starts`, '.');
if (args[0] === 'debug' && readFileSync(`${SCRIPT}.starts`).length <= run.busyStarts) {
  console.error('Error: Unexpected error Failed query: CREATE TABLE `workspace`');
  process.exitCode = 1;
} else if (args[0] === 'debug') {
  const { mode, permission } = JSON.parse(OPENCODE_CONFIG_CONTENT).agent[args[2]];
  const rules = Object.entries(permission).flatMap(([name, value]) =>
    Object.entries(typeof value === 'string' ? { '*': value } : value).map(([pattern, action]) => ({
      permission: name,
      pattern,
      action,
    })),
  );
  console.log(JSON.stringify({ mode: run.mode ?? mode, permission: [...rules, ...(run.rules ?? [])] }, null, 2));
} else {
  const { pid, env } = process;
  const hasContext = existsSync('.opencode/AGENTS.md');
  appendFileSync(
    log,
    `${JSON.stringify({ args, prompt: readFileSync(0, 'utf8'), cwd: process.cwd(), env, pid, hasContext })}\n`,
  );
  print('step_start');
  for (const [file, given] of Object.entries(run.write ?? {})) {
    mkdirSync(dirname(file), { recursive: true });
    if (given === null) rmSync(file);
    else writeFileSync(file, Array.isArray(given) ? readFileSync(file, 'utf8').replace(...given) : given);
    print('tool_use', { part: { tool: 'write', state: { input: { filePath: `${process.cwd()}/${file}` } } } });
  }
  if (run.shell) execSync(run.shell);
  if (run.text) print('text', { part: { text: run.text } });
  if (run.stderr) console.error(run.stderr);
  while (run.until && !existsSync(run.until)) await new Promise((done) => setTimeout(done, 20));
  if (run.error) print('error', { error: { name: 'APIError', data: { message: run.error } } });
  else
    print('step_finish', {
      part: { reason: run.reason ?? 'stop', cost: 0.0045, tokens: { input: 1000, output: 100 } },
    });
  process.exitCode = run.error ? 1 : 0;
}
