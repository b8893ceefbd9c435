import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { TEND } from './repo.ts';

/** The SDK's client, talking to the built server in a repository. */
export async function connect({ root }, ...args) {
  const client = new Client({ name: 'test', version: '1' });
  const faults = [];
  // Anything but protocol on the server's stdout arrives here.
  client.onerror = (error) => faults.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [TEND, 'mcp', ...args], cwd: root, env: process.env }),
  );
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
