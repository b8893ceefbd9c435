import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { markInstalled, offlineOpencode } from '../support/model.ts';
import { annotated } from '../support/shop.ts';

const LONG = 300_000;
const RISK = 'The schema compiler writes this file';

function withHooks() {
  const repo = annotated(
    {},
    { 'src/a.ts': { summary: 'Holds a constant.', risks: [{ text: RISK, scope: 'boundary' }] } },
  );
  markInstalled(repo.path('.opencode'));
  expect(repo.tend('setup', '--only', 'hooks', '--yes').status).toBe(0);
  return repo;
}

async function run(program, args, { root }, env) {
  const child = spawn(program, args, { cwd: root, env: { ...env, PWD: root } });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.end('Raise the constant');
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  expect(status, stdout + stderr).toBe(0);
}

/** Serves Anthropic's Messages API on loopback. It calls these tools in turn, and then says "Done." */
async function scriptedClaude(steps) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || !/^\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end();
    const body = await json(request);
    const [name, input] = (body.tools?.length > 0 && steps[requests.push(body) - 1]) || [];
    const send = (type, rest) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`);
    const usage = { input_tokens: 1, output_tokens: 1 };
    const id = `id${requests.length}`;
    response.setHeader('Content-Type', 'text/event-stream');
    send('message_start', {
      message: { id, type: 'message', role: 'assistant', model: body.model, content: [], usage },
    });
    send('content_block_start', {
      index: 0,
      content_block: name ? { type: 'tool_use', id, name, input: {} } : { type: 'text', text: '' },
    });
    send('content_block_delta', {
      index: 0,
      delta: name
        ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
        : { type: 'text_delta', text: 'Done.' },
    });
    send('content_block_stop', { index: 0 });
    send('message_delta', { delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage });
    send('message_stop');
    response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

/** The requests are those for the read, for the edit and for the last word. */
function expectRiskBeforeEdit(repo, requests) {
  expect(requests.map((request) => JSON.stringify(request).split(RISK).length - 1)).toEqual([0, 1, 1]);
  expect(repo.read('src/a.ts')).toBe('export const a = 2;\n');
}

test(
  "in opencode, a boundary risk is in the model's request before its edit",
  async () => {
    const repo = withHooks();
    const filePath = repo.path('src/a.ts');
    const steps = [
      ['read', { filePath }],
      ['edit', { filePath, oldString: '1', newString: '2' }],
    ];
    const { requests, env } = await offlineOpencode({ Raise: steps });
    // This variable would turn plugins off.
    await run('opencode', ['run', '--title', 't'], repo, { ...env, OPENCODE_PURE: undefined });
    expectRiskBeforeEdit(repo, requests);
  },
  LONG,
);

test(
  'in Claude Code, it is too',
  async () => {
    const repo = withHooks();
    const file_path = repo.path('src/a.ts');
    const { requests, url } = await scriptedClaude([
      ['Read', { file_path }],
      ['Edit', { file_path, old_string: '1', new_string: '2' }],
    ]);
    const { PATH, HOME } = (await offlineOpencode({})).env;
    const off = ['NONESSENTIAL_TRAFFIC', 'OFFICIAL_MARKETPLACE_AUTOINSTALL', 'TERMINAL_TITLE'];
    await run(process.env.TEND_TEST_CLAUDE, ['-p', '--permission-mode', 'acceptEdits', '--max-turns', '5'], repo, {
      ...{ PATH, HOME, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'x', CLAUDE_CODE_MAX_RETRIES: '0' },
      ...Object.fromEntries(off.map((name) => [`CLAUDE_CODE_DISABLE_${name}`, '1'])),
    });
    expectRiskBeforeEdit(repo, requests);
  },
  LONG,
);
