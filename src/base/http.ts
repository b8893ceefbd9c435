import { isIP } from 'node:net';
import { unescape as unescapeUrl } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher, RequestInit as UndiciRequestInit } from 'undici';
import { host } from './host.ts';
import { type ProxySettings, portOf, proxyFor, proxySettings, usesTls, withoutBrackets } from './proxies.ts';
import { timeoutSignal } from './timers.ts';

// Every outgoing request is made here. Node's own `fetch` ignores the proxy variables, so undici is loaded if one is set.

export interface RequestOptions extends Omit<RequestInit, 'signal' | 'dispatcher'> {
  /** The limit covers the whole exchange, including the reading of the body. */
  timeoutMs: number;
  /** The request uses no proxy, whatever the environment says. */
  isDirect?: boolean;
}

// A bundled CommonJS package has only a default export.
const loadUndici = async () => (await import('undici')).default;

/** There is one dispatcher for each set of proxy variables, so that connections are reused. */
const dispatchers = new Map<string, Dispatcher>();

function proxyHeaders({ username, password }: URL): Record<string, string> {
  if (!username) return {};
  const login = Buffer.from(`${unescapeUrl(username)}:${unescapeUrl(password)}`).toString('base64');
  return { 'proxy-authorization': `Basic ${login}` };
}

/** The route is chosen for each origin, because a redirect can lead to a host that NO_PROXY treats differently. */
async function dispatcherFor(settings: ProxySettings): Promise<Dispatcher> {
  const { Agent, Pool, ProxyAgent } = await loadUndici();
  const factory = (origin: string | URL): Dispatcher => {
    const proxy = proxyFor(new URL(origin), settings);
    if (!proxy) return new Pool(origin);
    // Many proxies allow CONNECT only to port 443, so plain HTTP is not tunnelled.
    return new ProxyAgent({ uri: proxy.origin, headers: proxyHeaders(proxy), proxyTunnel: false });
  };
  const key = JSON.stringify(settings);
  const dispatcher = dispatchers.get(key) ?? new Agent({ factory });
  dispatchers.set(key, dispatcher);
  return dispatcher;
}

/** Works like `fetch`, and honours the proxy variables. It is for libraries that set their own time limits. */
export async function proxiedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const settings = proxySettings(host().env);
  if (!settings.HTTP_PROXY && !settings.HTTPS_PROXY) return fetch(url, init);
  const undici = await loadUndici();
  const response = await undici.fetch(url, {
    ...(init as UndiciRequestInit),
    dispatcher: await dispatcherFor(settings),
  });
  return response as Response;
}

/** Sends one request. It rejects only if no response arrives, so the caller checks the status. */
export function request(url: string | URL, { timeoutMs, isDirect, ...init }: RequestOptions): Promise<Response> {
  return (isDirect ? fetch : proxiedFetch)(url, { ...init, signal: timeoutSignal(timeoutMs) });
}

/** Connects to a websocket's host through the proxy. Returns `undefined` if that host is reached directly. */
export async function openTunnel(target: URL, timeoutMs: number): Promise<Duplex | undefined> {
  const proxy = proxyFor(target, proxySettings(host().env));
  if (!proxy) return undefined;
  const [undici, tls] = await Promise.all([loadUndici(), import('node:tls')]);
  const authority = `${target.hostname}:${portOf(target)}`;
  const client = new undici.Client(proxy.origin);
  const { statusCode, socket } = await client
    .connect({ path: authority, headers: proxyHeaders(proxy), signal: timeoutSignal(timeoutMs) })
    .finally(() => client.destroy());
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`the proxy answered ${statusCode}`);
  }
  if (!usesTls(target)) return socket;
  const hostname = withoutBrackets(target.hostname);
  return tls.connect({ socket, host: hostname, servername: isIP(hostname) ? undefined : hostname });
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || (isIP(hostname) === 4 && hostname.startsWith('127.'));
}

/** Returns the seconds that `Retry-After` asks for, as a count or as a date. The result is at least 1. */
export function retryAfterSeconds(headers: Headers): number | undefined {
  const value = headers.get('Retry-After') ?? '';
  const seconds = /^\d+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(1, seconds);
}

/** The wait that a server has asked for. All requests that share one instance observe it. */
export class Backoff {
  private readonly maxSeconds: number;
  private endsAt = 0;

  constructor(maxSeconds: number) {
    this.maxSeconds = maxSeconds;
  }

  get secondsLeft(): number {
    return Math.max(0, this.endsAt - host().now()) / 1000;
  }

  /** Starts the wait that a response asks for, or one of `defaultSeconds` if it has no valid `Retry-After`. */
  start(headers: Headers, defaultSeconds: number): void {
    this.endsAt = host().now() + 1000 * (retryAfterSeconds(headers) ?? defaultSeconds);
  }

  /** Waits until a request may be sent. Returns false at once if that would take longer than the maximum. */
  async wait(): Promise<boolean> {
    const seconds = this.secondsLeft;
    if (seconds > this.maxSeconds) return false;
    if (seconds > 0) await sleep(1000 * seconds);
    return true;
  }
}
