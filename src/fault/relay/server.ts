import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { errorCode, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { THIS_PROCESS } from '../../base/processes.ts';
import type { Runner } from '../run/runner.ts';
import { type Relay, routes } from './routes.ts';

const RESUME_INTERVAL_MS = 1000;
const BACKLOG = 1024;

/** Starts listening, and resumes every session whose runner is gone. Returns the relay's address. */
export async function startRelay(
  runner: Runner,
  hostName: string,
  port: number,
  report: Relay['report'],
  listenToWebex: () => Relay['clicks'],
): Promise<string> {
  const { address } = await lookup(hostName);
  if (!/^(127\.|::1$)/.test(address) && !host().env.WEBHOOK_SECRET)
    throw new TendError(`${hostName} can be reached from other machines, so it needs WEBHOOK_SECRET to be set.`);
  const server = createServer();
  await once(server.listen(port, address, BACKLOG), 'listening').catch((error: unknown) => {
    throw errorCode(error) === 'EADDRINUSE'
      ? new TendError(`port ${port} is in use. Choose another with --port.`)
      : error;
  });
  // The websocket is opened only after the port is bound, because it would keep alive a process that has failed to
  // start.
  const app = routes({ runner, report, clicks: listenToWebex() });
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const urlOf = (name: string): string =>
    `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;

  const { store } = runner.sessionIndex;
  const addressFile = store.path('relays', `${process.pid}.json`);
  rmSync(addressFile, { force: true });
  store.createOnce(addressFile, {
    ...THIS_PROCESS,
    url: urlOf({ '0.0.0.0': '127.0.0.1', '::': '::1' }[address] ?? address),
  });
  process.once('exit', () => rmSync(addressFile, { force: true }));

  const resumeAbandoned = (): void => {
    for (const id of runner.abandoned(report)) {
      report(`${id}: resumed`);
      runner.start(id, report);
    }
  };
  setImmediate(resumeAbandoned);
  setInterval(resumeAbandoned, RESUME_INTERVAL_MS);
  return urlOf(address);
}
