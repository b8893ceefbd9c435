import { lookup } from 'node:dns/promises';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { errorCode, reasonOf, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { DAY_MS } from '../../base/times.ts';
import { forgetOldAlerts } from '../state/seen-alerts.ts';
import type { ClickHandler } from '../webex/clicks.ts';
import { LineIntake } from './line-intake.ts';
import { isLoopbackAddress, listening, withPort } from './listening.ts';
import type { Relay } from './relay.ts';
import { routes } from './routes.ts';
import { alertmanagerSource } from './sources/alertmanager.ts';
import { sentLineSource } from './sources/sent-line.ts';
import type { Source } from './sources/source.ts';
import { splunkSource } from './sources/splunk.ts';

/** The system lowers this to its own limit. */
const BACKLOG = 65_535;
const OUTBOX_MS = 5000;

function httpServer({ senderTimeoutMs: timeout, monitor, turns }: Relay): Server {
  const server = createServer({
    headersTimeout: timeout,
    requestTimeout: timeout,
    connectionsCheckingInterval: Math.min(1000, timeout),
  });
  // A sender that reuses a connection just as it is closed for being idle would lose its alert.
  server.keepAliveTimeout = 120_000;
  return server
    .on('connection', () => turns.noteConnection())
    .on('clientError', (error, connection) => {
      const socket = connection as Socket;
      const isLate = errorCode(error) === 'ERR_HTTP_REQUEST_TIMEOUT';
      if (isLate) {
        monitor.metrics.senders.inc({ reason: socket.bytesRead > 0 ? 'slow' : 'silent' });
        monitor.refused(`Dropped a connection from ${socket.remoteAddress}: it sent no whole request in time`);
      }
      if (socket.writable)
        socket.write(`HTTP/1.1 ${isLate ? '408 Request Timeout' : '400 Bad Request'}\r\nConnection: close\r\n\r\n`);
      socket.destroy();
    });
}

function addGauges(relay: Relay): void {
  const { metrics } = relay.monitor;
  const { waitingSince } = relay.scheduler;
  const oldest = (now: number): number => [...waitingSince.values()].reduce((least, at) => Math.min(least, at), now);
  metrics.gauge('requests_waiting', 'Requests that wait for a person.', () => waitingSince.size);
  metrics.gauge(
    'oldest_request_age_seconds',
    'How long the oldest request has waited.',
    () => (host().now() - oldest(host().now())) / 1000,
  );
  metrics.gauge('spooled_alerts', 'Alerts that are on disk, and whose work has not begun.', () => relay.backlog);
}

function startChores({ runner: { outbox }, monitor, store }: Relay): void {
  const forget = (): void =>
    void forgetOldAlerts(store, host().now()).catch((error: unknown) => monitor.report(reasonOf(error)));
  forget();
  setInterval(forget, DAY_MS);
  if (!outbox) return;
  outbox.listener = (result, reason) => {
    monitor.metrics.notifications.inc({ result });
    if (reason) monitor.refused(`A notification is ${result}: ${reason}`);
  };
  // Another runner may have left messages behind.
  void outbox.deliver();
  setInterval(() => outbox.deliver(), OUTBOX_MS);
}

export interface RelayOptions {
  host: string;
  port: number;
  /** These sources give log lines. */
  lineSources: Source[];
  clicks: ClickHandler | undefined;
}

/** Starts listening, and resumes every session whose runner is gone. Returns the relay's address, and what it listens to. */
export async function startRelay(
  relay: Relay,
  { host: hostName, port, lineSources, clicks }: RelayOptions,
): Promise<{ url: string; listens: string[] }> {
  const { address } = await lookup(hostName);
  const isPublic = !isLoopbackAddress(address);
  if (!host().env.WEBHOOK_SECRET && isPublic)
    throw new TendError(`${hostName} can be reached from other machines, so it needs WEBHOOK_SECRET to be set.`);
  if (!host().env.WEBHOOK_SECRET && relay.settings.faults?.protect_status)
    throw new TendError('faults.protect_status needs WEBHOOK_SECRET to be set.');
  const server = httpServer(relay);
  const app = routes(relay, clicks);
  const lines = new LineIntake(relay);
  const closers = [(): void => void server.close()];
  const context = { relay, app, lines, onFailure: (close: () => void) => void closers.push(close) };
  const listens: string[] = [];
  // A request that comes before every route is there waits for that.
  const early: Parameters<RequestListener>[] = [];
  server.on('request', (...request) => early.push(request));
  try {
    await listening(server.listen(port, address, BACKLOG), port, '--port');
    for (const source of lineSources) listens.push((await source(context)) ?? '');
  } catch (error) {
    for (const close of closers) close();
    throw error;
  }
  for (const source of [splunkSource, alertmanagerSource, sentLineSource]) await source(context);
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  server.removeAllListeners('request').on('request', listener);
  for (const request of early.splice(0)) void listener(...request);
  const urlOf = (name: string): string => `http://${withPort(name, (server.address() as AddressInfo).port)}`;
  listens.unshift(`alerts on ${urlOf(address)}`);
  relay.monitor.announce({
    url: urlOf({ '0.0.0.0': '127.0.0.1', '::': '::1' }[address] ?? address),
    listens,
    isPublic,
  });
  if (lineSources.length > 0) relay.scheduler.onWaiting = (history) => lines.watchForClear(history);
  addGauges(relay);
  startChores(relay);
  relay.scheduler.begin();
  return { url: urlOf(address), listens };
}
