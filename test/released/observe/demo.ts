import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { FaultRepo } from '../../support/faults.ts';
import { copyDemo, IDENTITY } from '../../support/workload.ts';

/** Starts a server that answers everything with `{}`, so that no default address is ever tried. Returns its URL. */
export async function startEmptyService() {
  const server = createServer((_request, response) => response.end('{}')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Returns a copy of the demo, which has stopped in a merge. */
export async function mergingDemo() {
  const root = copyDemo();
  const env = { ...IDENTITY, OPENCODE_URL: await startEmptyService() };
  return Object.assign(Object.create(FaultRepo.prototype), { root, env, prefix: [] });
}

export async function cleanDemo() {
  const repo = await mergingDemo();
  repo.git('reset', '--hard');
  return repo;
}
