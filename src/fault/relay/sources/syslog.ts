import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { type AddressInfo, createServer, isIPv6, type Socket } from 'node:net';
import { reasonOf } from '../../../base/errors.ts';
import { SETTINGS_FILE } from '../../../base/places.ts';
import { listedDevice } from '../../devices/names.ts';
import { isLoopbackAddress, listening, withPort } from '../listening.ts';
import type { Source, SourceContext } from './source.ts';
import { asOneLine, MAX_MESSAGE_BYTES, SyslogFrames } from './syslog-frames.ts';

const MAX_CONNECTIONS = 1000;
const UDP_BUFFER_BYTES = 8 * 1024 * 1024;
const KEEPALIVE_MS = 60_000;

const plainAddress = (address = ''): string => address.replace(/^::ffff:(?=\d+\.)/, '');

/** Passes lines on if their sender is a listed device or a forwarder, and returns whether it is. */
function takeFrom({ relay, lines }: SourceContext, sender: string, bytes: Buffer): boolean {
  const { settings, monitor } = relay;
  const trustsHost = isLoopbackAddress(sender) || Boolean(settings.faults?.forwarders?.includes(sender));
  const device = listedDevice(settings, sender)?.name;
  if (trustsHost || device) void lines.take(bytes, { via: `syslog from ${sender}`, device, trustsHost });
  else {
    monitor.metrics.lines.inc({ result: 'refused' }, bytes.toString('latin1').split('\n').length - 1);
    monitor.refused(
      `Refused syslog from ${sender}: it is not the address of one device, or among faults.forwarders, in ${SETTINGS_FILE}`,
    );
  }
  return trustsHost || device !== undefined;
}

function serveConnection(context: SourceContext, socket: Socket): void {
  const { monitor, senderTimeoutMs } = context.relay;
  const sender = plainAddress(socket.remoteAddress);
  const frames = new SyslogFrames();
  const drop = (reason: string, why: string): void => {
    monitor.metrics.senders.inc({ reason });
    monitor.refused(`Dropped a syslog connection from ${sender}: ${why}`);
    socket.destroy();
  };
  // A sender that has sent whole messages may stay quiet for as long as it likes, since a healthy router does.
  let timer: NodeJS.Timeout | undefined = setTimeout(
    () => drop('silent', 'it sent no whole message in time'),
    senderTimeoutMs,
  );
  const take = (lines: Buffer): void => {
    if (lines.length > 0 && !takeFrom(context, sender, lines)) socket.destroy();
  };
  socket
    .setKeepAlive(true, KEEPALIVE_MS)
    .on('data', (chunk: Buffer) => {
      const lines = frames.push(chunk);
      take(lines);
      if (frames.isOversized) return drop('oversized', `a message is over ${MAX_MESSAGE_BYTES / 1024} kB`);
      if (lines.length === 0 && timer) return;
      clearTimeout(timer);
      timer = frames.isMidMessage
        ? setTimeout(() => drop('slow', 'it did not finish a message in time'), senderTimeoutMs)
        : undefined;
    })
    .on('end', () => take(frames.end()))
    .on('close', () => clearTimeout(timer))
    .on('error', () => {});
}

/** Takes syslog over TCP and UDP on one port. `onPort` is told which port that is. */
export const syslogSource =
  (hostName: string, wantedPort: number, onPort: (port: number) => void): Source =>
  async (context) => {
    const { monitor } = context.relay;
    const { address } = await lookup(hostName);
    const server = createServer((socket) => serveConnection(context, socket));
    server.maxConnections = MAX_CONNECTIONS;
    server.on('drop', () => {
      monitor.metrics.senders.inc({ reason: 'too_many' });
      monitor.refused(`Dropped a syslog connection: ${MAX_CONNECTIONS} are open`);
    });
    context.onFailure(() => server.close());
    await listening(server.listen(wantedPort, address), wantedPort, '--syslog');
    const { port } = server.address() as AddressInfo;
    const udp = createSocket({ type: isIPv6(address) ? 'udp6' : 'udp4', recvBufferSize: UDP_BUFFER_BYTES });
    context.onFailure(() => udp.close());
    udp.on('message', (message, from) => takeFrom(context, plainAddress(from.address), asOneLine(message)));
    await listening(udp.bind(port, address), port, '--syslog');
    for (const each of [server, udp]) each.on('error', (error) => monitor.refused(`Syslog: ${reasonOf(error)}`));
    context.lines.loadSignatures();
    onPort(port);
    return `syslog on ${withPort(address, port)}, UDP and TCP`;
  };
