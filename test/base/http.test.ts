import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import { decodePage } from '../../src/base/charsets.ts';
import { withHost } from '../../src/base/host.ts';
import { Backoff, openTunnel, request, retryAfterSeconds } from '../../src/base/http.ts';
import { proxyFor, proxySettings } from '../../src/base/proxies.ts';
import { postAlert } from '../../src/fault/relay/client.ts';
import { testHost } from '../support/host.js';
import { TEND } from '../support/repo.ts';
import { vaultRepo } from '../support/vault.ts';

const LIMIT = { timeoutMs: 5000 };
const withEnv = (env, work) => withHost(testHost({ cwd: '.', env }).host, work);
const bodyOf = (env, url, options = {}) =>
  withEnv(env, async () => (await request(url, { ...LIMIT, ...options })).text());

async function serve(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const authority = `127.0.0.1:${server.address().port}`;
  return { server, authority, url: `http://${authority}` };
}

const startSite = () => serve((_request, response) => response.end('direct'));

/** Starts a proxy that answers plain requests itself, and tunnels only to the one server that it is given. */
async function startProxy(allowed?) {
  const seen = [];
  const note = ({ method, url, headers }) =>
    seen.push([method, url, headers['proxy-authorization'] ?? []].flat().join(' '));
  const proxy = await serve(async (incoming, response) => {
    note(incoming);
    response.end(`proxied${await text(incoming)}`);
  });
  proxy.server.on('connect', (incoming, socket) => {
    note(incoming);
    socket.on('error', () => {});
    if (incoming.url !== allowed?.authority) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const upstream = connect(allowed.server.address().port, '127.0.0.1').on('error', () => {});
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(upstream).pipe(socket);
  });
  return { ...proxy, seen };
}

test.each(['HTTP_PROXY', 'http_proxy'])('%s gets a plain request with its absolute URL and the login', async (name) => {
  const [site, proxy] = await Promise.all([startSite(), startProxy()]);
  expect(await bodyOf({ [name]: `http://me:p%40ss@${proxy.authority}` }, `${site.url}/a?b`)).toBe('proxied');
  expect(proxy.seen).toEqual([`GET ${site.url}/a?b Basic ${btoa('me:p@ss')}`]);
});

test('HTTPS_PROXY is asked for a tunnel, and is not used for plain HTTP', async () => {
  const [site, proxy] = await Promise.all([startSite(), startProxy()]);
  const env = { HTTPS_PROXY: proxy.authority };
  await expect(bodyOf(env, `https://${site.authority}/`)).rejects.toThrow();
  expect([await bodyOf(env, site.url), proxy.seen]).toEqual(['direct', [`CONNECT ${site.authority}`]]);
});

test('an upload passes through the proxy whole', async () => {
  const [site, proxy] = await Promise.all([startSite(), startProxy()]);
  const body = new FormData();
  body.set('files', new Blob(['the bytes']), 'bundle.zip');
  expect(await bodyOf({ HTTP_PROXY: proxy.url }, site.url, { method: 'POST', body })).toMatch(
    /bundle\.zip.*the bytes/s,
  );
});

test('NO_PROXY is applied to each step of a redirect', async () => {
  const [site, proxy] = await Promise.all([startSite(), startProxy()]);
  const mover = await serve((_request, response) => response.writeHead(302, { Location: site.url }).end());
  expect(await bodyOf({ HTTP_PROXY: proxy.url, no_proxy: site.authority }, site.url)).toBe('direct');
  expect(await bodyOf({ HTTP_PROXY: proxy.url, NO_PROXY: mover.authority }, mover.url)).toBe('proxied');
  expect(proxy.seen).toEqual([`GET ${site.url}/`]);
});

test.each([
  ['*', 'http://a.example', true],
  ['other, A.example', 'http://www.a.example', true],
  ['.a.example', 'http://a.example', true],
  ['*.a.example', 'http://www.a.example', true],
  ['a.example', 'http://extra.example', false],
  ['a.example:80', 'http://a.example', true],
  ['a.example:81', 'http://a.example', false],
  ['192.0.2.0/24', 'http://192.0.2.7', true],
  ['192.0.2.0/30,192.0.2.0/99,2.7', 'http://192.0.2.7', false],
  ['::1', 'http://[::1]:8080', true],
  ['[::1]:8080', 'http://[::1]:8080', true],
  ['', 'http://localhost', false],
])('with NO_PROXY=%s, whether %s is direct is %s', (NO_PROXY, target, isDirect) => {
  expect(!proxyFor(new URL(target), proxySettings({ HTTP_PROXY: 'proxy.example', NO_PROXY }))).toBe(isDirect);
});

test('a proxy that cannot be used is named without its password, and nothing is sent directly', async () => {
  const site = await startSite();
  const { cause } = await bodyOf({ HTTP_PROXY: `socks5://me:hush@${site.authority}` }, site.url).catch(
    (error) => error,
  );
  expect(cause.message).toBe('HTTP_PROXY must be an address such as http://proxy.example.com:3128');
});

test('a relay on loopback is never proxied', async () => {
  const [relay, proxy] = await Promise.all([serve((_request, response) => response.end('{"ok":1}')), startProxy()]);
  const answer = await withEnv({ HTTP_PROXY: proxy.url }, () =>
    postAlert(relay.url, { route: '/fault-alert', body: {} }),
  );
  expect([answer, proxy.seen]).toEqual([{ ok: 1 }, []]);
});

test('a websocket works through a tunnel, and a refusal gives its status', async () => {
  const site = await startSite();
  new WebSocketServer({ server: site.server }).on('connection', (socket) => socket.send('hello'));
  const proxy = await startProxy(site);
  const open = (url) => withEnv({ HTTP_PROXY: proxy.url }, () => openTunnel(new URL(url), 5000));
  const tunnel = await open(`ws://${site.authority}`);
  const socket = new WebSocket(`ws://${site.authority}`, { createConnection: () => tunnel });
  expect([String(await once(socket, 'message').then(([data]) => data)), proxy.seen]).toEqual([
    'hello',
    [`CONNECT ${site.authority}`],
  ]);
  socket.terminate();
  await expect(open(`ws://${proxy.authority}`)).rejects.toThrow('the proxy answered 403');
});

test('the time limit covers a body that never ends, with a proxy or without', async () => {
  const { url } = await serve((_request, response) => response.write('a start'));
  for (const env of [{}, { HTTP_PROXY: url }])
    await expect(bodyOf(env, url, { timeoutMs: 50 })).rejects.toMatchObject({ name: 'TimeoutError' });
});

test('Retry-After is read as seconds or as a date, and too long a wait is refused', async () => {
  const { url } = await serve((incoming, response) =>
    response.writeHead(429, { 'Retry-After': decodeURIComponent(incoming.url.slice(1)) }).end(),
  );
  const headersFor = async (value) => (await request(`${url}/${value}`, LIMIT)).headers;
  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
  expect(retryAfterSeconds(await headersFor('30'))).toBe(30);
  expect(retryAfterSeconds(await headersFor(inAnHour))).toBeCloseTo(3600, -2);
  expect(retryAfterSeconds(await headersFor(new Date(0).toUTCString()))).toBe(1);

  const backoff = new Backoff(20);
  backoff.start(await headersFor('30'), 0);
  expect(await backoff.wait()).toBe(false);
  const withoutTime = await headersFor('soon');
  const start = performance.now();
  backoff.start(withoutTime, 0.05);
  expect(await backoff.wait()).toBe(true);
  expect(performance.now() - start).toBeGreaterThan(40);
});

test.each([
  ['text/html; charset=ISO-8859-1', '<meta charset="utf-8">'],
  ['text/html', '<!-- <meta charset="koi8-r"> --><meta charset=latin1>'],
  ['text/html; charset=unknown', '<META http-equiv="Content-Type" content="text/html; charset=windows-1252">'],
])('a Latin-1 page is decoded when it is served as %s with %s', (type, head) => {
  expect(decodePage(Buffer.from(`${head}Caf\xe9 \x80`, 'latin1'), type, 'page')).toBe(`${head}Café €`);
});

test('a byte order mark decides, and a page that declares nothing has to be UTF-8', () => {
  expect(decodePage(Buffer.from('\uFEFFCafé', 'utf16le'), 'text/plain; charset=latin1', 'page')).toBe('Café');
  expect(() => decodePage(Buffer.from('Café!', 'latin1'), 'text/plain', 'page')).toThrow('not UTF-8 text');
});

test('the built program ingests a Latin-1 page through a proxy [soak]', async () => {
  const site = await startSite();
  const proxy = await serve((_request, response) =>
    response
      .writeHead(200, { 'Content-Type': 'text/html; charset=ISO-8859-1' })
      .end(Buffer.from('<h1>Menu</h1><p>Café crème</p>', 'latin1')),
  );
  const repo = vaultRepo();
  const options = { cwd: repo.root, env: { ...process.env, HTTP_PROXY: proxy.url } };
  await promisify(execFile)(process.execPath, [TEND, 'kb', 'ingest', `${site.url}/menu.html`], options);
  expect(repo.git('grep', '--untracked', '-l', 'Café crème')).toContain('kb/.raw/articles/menu-');
});
