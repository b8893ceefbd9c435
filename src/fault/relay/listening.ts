import { type EventEmitter, once } from 'node:events';
import { isIPv6 } from 'node:net';
import { errorCode, TendError } from '../../base/errors.ts';

export const isLoopbackAddress = (address: string): boolean => /^(127\.|::1$)/.test(address);

export const withPort = (address: string, port: number): string =>
  `${isIPv6(address) ? `[${address}]` : address}:${port}`;

/** Resolves once a server listens. `flag` is the one that chooses its port. */
export async function listening(server: EventEmitter, port: number, flag: string): Promise<void> {
  await once(server, 'listening').catch((error: unknown) => {
    if (errorCode(error) === 'EADDRINUSE') throw new TendError(`port ${port} is in use. Choose another with ${flag}.`);
    if (errorCode(error) === 'EACCES')
      throw new TendError(`port ${port} needs root or CAP_NET_BIND_SERVICE. Choose one above 1023 with ${flag}.`);
    throw error;
  });
}
