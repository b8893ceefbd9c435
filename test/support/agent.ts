import { PassThrough } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { PROGRAM_URL, TEND } from './commands.ts';
import { testHost } from './host.js';

/** Returns the SDK's client, talking to the built server, which runs in this process. */
export async function connect({ root }, ...args) {
  const toServer = new PassThrough();
  const toClient = new PassThrough();
  const { host } = testHost({ cwd: root, env: { ...process.env } });
  const { runCommand } = await import(PROGRAM_URL);
  expect(await runCommand(['mcp', ...args], { ...host, stdin: toServer, stdout: toClient })).toBe(0);
  // Both ends of stdio send the same lines of JSON, so the server's transport does for the client too.
  return clientOn(new StdioServerTransport(toClient, toServer));
}

/** Does the same with a server that is a process of its own, as an agent's client starts it. */
export function connectToProcess({ root }, ...args) {
  return clientOn(
    new StdioClientTransport({ command: process.execPath, args: [TEND, 'mcp', ...args], cwd: root, env: process.env }),
  );
}

async function clientOn(transport) {
  const client = new Client({ name: 'test', version: '1' });
  const faults = [];
  // Anything but protocol on the server's stdout arrives here.
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });

  const answer = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { isError, ...JSON.parse(content[0].text) };
  };
  const call = async (name, input) => {
    const { isError, result } = await answer(name, input);
    if (isError) throw new Error(result.error);
    return result;
  };
  return {
    client,
    answer,
    call,
    write: (nodeId, annotation, more = {}) => call('write_annotation', { nodeId, annotation, ...more }),
    inspect: (nodeId, more = {}) => call('inspect_node', { nodeId, ...more }),
    queue: async (more = {}) => (await call('get_annotation_status', { view: 'queue', ...more })).queue,
    validate: async (input) => (await call('validate_annotations', input)).validation,
  };
}
