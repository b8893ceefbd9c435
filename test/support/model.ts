import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { TEND, temporaryFolder } from './repo.ts';

/**
 * A model on loopback. `script` maps words of a prompt to its steps: each a text, or a tool's name and arguments.
 * After the last step it says "Done."
 */
export async function scriptedModel(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const asked = body.messages.findLastIndex(({ role }) => role === 'user');
    const prompt = JSON.stringify(body.messages[asked].content);
    const steps = Object.entries(script).find(([words]) => prompt.includes(words))?.[1] ?? [];
    const step = steps[body.messages.slice(asked).filter(({ role }) => role === 'assistant').length] ?? 'Done.';
    const isText = typeof step === 'string';
    const call = {
      index: 0,
      id: `call${requests.length}`,
      type: 'function',
      function: { name: step[0], arguments: JSON.stringify(step[1]) },
    };
    const record = (choice, rest = {}) =>
      `data: ${JSON.stringify({ id: '1', object: 'chat.completion.chunk', model: 'm', choices: [{ index: 0, ...choice }], ...rest })}\n\n`;
    const usage = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
    response.setHeader('Content-Type', 'text/event-stream');
    response.write(record({ delta: isText ? { role: 'assistant', content: step } : { tool_calls: [call] } }));
    response.end(`${record({ delta: {}, finish_reason: isText ? 'stop' : 'tool_calls' }, { usage })}data: [DONE]\n\n`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const model = { tool_call: true, limit: { context: 100_000, output: 4000 }, cost: { input: 3, output: 15 } };
  const options = { baseURL: `http://127.0.0.1:${server.address().port}/v1`, apiKey: 'x' };
  const settings = {
    $schema: 'https://opencode.ai/config.json',
    ...{ autoupdate: false, share: 'disabled', lsp: false, formatter: false },
    ...{ enabled_providers: ['mock'], model: 'mock/m', small_model: 'mock/m' },
    provider: { mock: { npm: '@ai-sdk/openai-compatible', options, models: { m: model } } },
  };
  return { requests, settings };
}

const OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'].map((name) => [
  `OPENCODE_DISABLE_${name}`,
  '1',
]);

/** Or else opencode would download its plugin package into this folder. */
export function markInstalled(folder) {
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  writeFileSync(join(folder, 'package-lock.json'), '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}');
}

/** The variables under which the real opencode has no way out but to a scripted model. */
export async function offlineOpencode(script) {
  const { requests, settings } = await scriptedModel(script);
  const home = temporaryFolder();
  const bin = join(home, 'bin');
  markInstalled(join(home, '.config/opencode'));
  writeFileSync(join(home, '.config/opencode/opencode.json'), JSON.stringify(settings));
  mkdirSync(bin);
  symlinkSync(process.env.TEND_TEST_OPENCODE, join(bin, 'opencode'));
  writeFileSync(join(bin, 'tend'), `#!/bin/sh\nexec '${process.execPath}' '${TEND}' "$@"\n`, { mode: 0o755 });
  const env = {
    PATH: `${bin}:${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: home,
    // opencode looks here before its home, and without its settings it would turn to a real provider.
    XDG_CONFIG_HOME: join(home, '.config'),
    OPENCODE_PURE: '1',
    ...Object.fromEntries(OFF),
  };
  return { requests, env };
}
