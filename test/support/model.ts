import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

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
