import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import ssh2 from 'ssh2';
import { onTestFinished } from 'vitest';

export const PASSWORD = 'lab-pass';
const MORE = ' --More-- ';

function hostKeys() {
  const keys = ssh2.utils.generateKeyPairSync('ecdsa', { bits: 256 });
  const blob = Buffer.from(keys.public.split(' ')[1], 'base64');
  return {
    key: keys.private,
    fingerprint: `SHA256:${createHash('sha256').update(blob).digest('base64').replace(/=$/, '')}`,
  };
}

/**
 * A router's command line on a real SSH server. `answer(line, session)` gives the output, or `{ ask }` to leave a
 * question open, `{ pages }` to page, or `{ hangUp: true }`. `session.write` prints at once, and `beforeEcho(line, session)`
 * can print before the router takes a line up. An answer can set `session.prompt`, and `{ text, afterPrompt }` prints more after it.
 */
export async function startRouter(
  answer,
  {
    name = 'edge-1',
    beforeEcho = (_line, _session) => undefined,
    prompt: first = undefined,
    algorithms = undefined,
    methods = ['password'],
    forwardsTo = undefined,
  } = {},
) {
  const { key, fingerprint } = hostKeys();
  const router = { fingerprint, port: 0, lines: [], logins: 0, configuring: 0, mostConfiguring: 0 };
  const clients = new Set<ssh2.Connection>();

  const serve = (channel, client) => {
    let [typed, pages, queue] = ['', [], Promise.resolve()];
    const write = (text) => channel.writable && channel.write(text.replaceAll('\n', '\r\n'));
    const session = { isConfiguring: false, write, prompt: first };
    const prompt = () => write(session.prompt ?? `${name}${session.isConfiguring ? '(config)' : ''}#`);
    const setMode = (isConfiguring) => {
      router.configuring += Number(isConfiguring) - Number(session.isConfiguring);
      router.mostConfiguring = Math.max(router.mostConfiguring, router.configuring);
      session.isConfiguring = isConfiguring;
    };
    const page = () => {
      write(pages.shift());
      return pages.length > 0 ? write(MORE) : prompt();
    };
    const take = async (line) => {
      router.lines.push(line);
      await beforeEcho(line, session);
      write(`${line}\n`);
      if (line === 'configure terminal') setMode(true);
      if (line === 'end' || line === 'abort') setMode(false);
      const reply = (await answer(line, session)) ?? '';
      if (reply.hangUp) return client.end();
      if (reply.ask) return write(reply.ask);
      pages = reply.pages ?? [reply.text ?? reply];
      page();
      if (reply.afterPrompt) write(reply.afterPrompt);
    };
    channel
      .on('close', () => {
        setMode(false);
        session.onClose?.();
      })
      .on('error', () => {});
    channel.on('data', (data) => {
      if (pages.length > 0 && String(data) === ' ')
        return write(`${'\b'.repeat(10)}${' '.repeat(10)}${'\b'.repeat(10)}`) && page();
      const lines = (typed + data).split('\n');
      typed = lines.pop();
      for (const line of lines) queue = queue.then(() => take(line));
    });
    write('####\nAuthorised use only.\n\n');
    prompt();
  };

  const server = new ssh2.Server({ hostKeys: [key], algorithms }, (client) => {
    clients.add(client);
    client.setNoDelay(true);
    client.on('error', () => {}).on('close', () => clients.delete(client));
    client.on('authentication', (context) => {
      if (!methods.includes(context.method)) return context.reject(methods);
      const check = (password) => {
        router.logins++;
        return password === PASSWORD ? context.accept() : context.reject(methods);
      };
      return context.method === 'password'
        ? check(context.password)
        : context.prompt('Password: ', ([password]) => check(password));
    });
    client.on('tcpip', (accept, reject, { destIP, destPort }) => {
      if (destIP !== '127.0.0.1' || destPort !== forwardsTo) return reject();
      const [channel, socket] = [accept(), connect(destPort, destIP)];
      pipeline(channel, socket, channel, () => {});
    });
    client.on('session', (accept) =>
      accept()
        .on('pty', (allow) => allow())
        .on('shell', (open) => serve(open(), client)),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  router.port = server.address().port;
  onTestFinished(() => {
    for (const client of clients) client.end();
    server.close();
  });
  return router;
}

/** Answers as an FRR router whose neighbours are all shut down until a line says otherwise. */
export function frr(overrides = (_line) => undefined) {
  const up = new Set();
  const answer = async (line, session) => {
    const special = await overrides(line);
    if (special !== undefined) return special;
    const [, repaired] = /^no neighbor (\S+) shutdown$/.exec(line) ?? [];
    if (repaired && session.isConfiguring) up.add(repaired);
    const [, neighbor] = /^show bgp neighbors (\S+)$/.exec(line) ?? [];
    const state = up.has(neighbor)
      ? '  BGP state = Established\n'
      : ' Administratively shut down\n  BGP state = Idle\n';
    if (neighbor) return `BGP neighbor is ${neighbor}, remote AS 65002, local AS 65001, external link\n${state}`;
    const shut = ['203.0.113.2', '203.0.113.3']
      .filter((address) => !up.has(address))
      .map((address) => ` neighbor ${address} shutdown\n`);
    return line === 'show running-config'
      ? `router bgp 65001\n neighbor 203.0.113.2 password hunter2hunter2\n${shut.join('')}`
      : '';
  };
  return Object.assign(answer, { up });
}
