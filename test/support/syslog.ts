import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

export const stamped = (message, host = 'edge-1', at = Date.now()) =>
  `${new Date(at).toISOString()} ${host} ${message}`;
export const down = (neighbor = '203.0.113.2') =>
  `bgpd[1]: %ADJCHANGE: neighbor ${neighbor}(core-2) in vrf default Down Admin. shutdown`;
export const up = (neighbor = '203.0.113.2') => `bgpd[1]: %ADJCHANGE: neighbor ${neighbor}(core-2) in vrf default Up`;

export async function sendUdp({ syslogPort }, line) {
  const socket = createSocket('udp4');
  await new Promise((sent) => socket.send(`<29>1 ${line}`, syslogPort, '127.0.0.1', sent));
  socket.close();
}

export async function connectTo(port) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  return socket.resume();
}
