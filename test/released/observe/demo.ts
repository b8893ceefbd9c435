import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { FaultRepo } from '../../support/faults.ts';
import { runTend, temporaryFolder } from '../../support/repo.ts';
import { IDENTITY } from '../../support/workload.ts';

let original = '';

/** Makes the demo once, because copying it is much quicker. Returns the function that removes it. */
export function buildDemo() {
  original = mkdtempSync(join(tmpdir(), 'tend-demo-'));
  expect(runTend(original, ['demo', original, '--no-open']).status).toBe(0);
  return () => rmSync(original, { recursive: true, force: true });
}

/** Starts a server that answers everything with `{}`, so that no default address is ever tried. Returns its URL. */
export async function startEmptyService() {
  const server = createServer((_request, response) => response.end('{}')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Returns a copy of the demo, which has stopped in a merge. */
export async function mergingDemo() {
  const root = temporaryFolder();
  cpSync(original, root, { recursive: true });
  const env = { ...IDENTITY, OPENCODE_URL: await startEmptyService() };
  return Object.assign(Object.create(FaultRepo.prototype), { root, env, prefix: [] });
}

export async function cleanDemo() {
  const repo = await mergingDemo();
  repo.git('reset', '--hard');
  return repo;
}
