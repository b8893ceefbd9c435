import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import type { Duplex } from 'node:stream';
import pLimit, { type LimitFunction } from 'p-limit';
import ssh2, { type Algorithms, type AuthenticationType, type AuthHandlerMiddleware, type ConnectConfig } from 'ssh2';
import { reasonOf } from '../../base/errors.ts';
import { readBytes, withHome } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { afterRunningFor } from '../../base/timers.ts';
import type { DeviceSettings } from '../settings.ts';
import { DEFAULT_TIMEOUT_SECONDS, DeviceError } from './device.ts';
import { dialectOf } from './platforms/index.ts';
import { Shell } from './shell.ts';

const DEFAULT_PASSWORD_VARIABLE = 'TEND_DEVICE_PASSWORD';
const DEFAULT_JUMP_VARIABLE = 'TEND_DEVICE_JUMP_PASSWORD';
/** A router may allow only five logins at once, and its engineers need some of them. */
const LOGINS_AT_ONCE = 2;
const logins = new Map<string, LimitFunction>();

/** ssh2 leaves these out by default, because they are weak. */
const LEGACY_ALGORITHMS: Algorithms = {
  kex: {
    append: ['diffie-hellman-group-exchange-sha1', 'diffie-hellman-group14-sha1', 'diffie-hellman-group1-sha1'],
    prepend: [],
    remove: [],
  },
  cipher: { append: ['aes256-cbc', 'aes192-cbc', 'aes128-cbc', '3des-cbc'], prepend: [], remove: [] },
};
const NO_COMMON_ALGORITHM = /no matching/i;

/** Returns the jump host as a device of its own. It never gets the router's password unless that is asked for. */
export const jumpHostOf = ({ jump, timeout_seconds }: DeviceSettings): DeviceSettings | undefined =>
  jump && { via: 'ssh', timeout_seconds, ...jump, password_env: jump.password_env ?? DEFAULT_JUMP_VARIABLE };

export const addressOf = ({ host, port = 22 }: DeviceSettings): string => `${host}:${port}`;
const timeoutOf = (device: DeviceSettings): number => (device.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000;

/** Returns the key's fingerprint in the format of `ssh-keygen -l`. */
const fingerprintOf = (key: Buffer): string =>
  `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=$/, '')}`;

function configOf(device: DeviceSettings): ConnectConfig {
  const { host, port, user: username, legacy_algorithms: isLegacy } = device;
  return {
    host,
    port,
    username,
    readyTimeout: timeoutOf(device),
    algorithms: isLegacy ? LEGACY_ALGORITHMS : undefined,
  };
}

function unreachable(device: DeviceSettings, cause: string): DeviceError {
  const isMismatch = NO_COMMON_ALGORITHM.test(cause);
  const advice =
    isMismatch && !device.legacy_algorithms
      ? '. If it has only older algorithms, set legacy_algorithms: true for it, or add it with --legacy-algorithms'
      : '';
  return new DeviceError(`cannot reach ${addressOf(device)}: ${cause}${advice}`, { isTransient: !isMismatch });
}

/** Sends the password by only one of the two methods that take it, since each refusal counts towards a lock-out. */
function passwordOnce(): AuthHandlerMiddleware {
  let isSent = false;
  return (offered: AuthenticationType[] | null, _isPartial, next) => {
    const method = offered
      ? (['password', 'keyboard-interactive'] as const).find((each) => offered.includes(each))
      : 'none';
    // ssh2 takes `false` to mean that nothing is left to try, although its types do not say so.
    next((isSent || !method ? false : method) as AuthenticationType);
    isSent = method !== 'none';
  };
}

function enablePasswordOf({ enable_password_env: variable }: DeviceSettings): string | undefined {
  const password = variable && host().env[variable];
  if (variable && password === undefined) throw new DeviceError(`set ${variable} to the enable password`);
  return password;
}

function credentialsOf(device: DeviceSettings, root: string): ConnectConfig {
  const { key_file: keyFile, password_env: variable = DEFAULT_PASSWORD_VARIABLE } = device;
  const password = host().env[variable] || undefined;
  const agent = host().env.SSH_AUTH_SOCK || undefined;
  if (keyFile) {
    const privateKey = readBytes(resolve(root, withHome(keyFile)), keyFile);
    if (!privateKey) throw new DeviceError(`there is no key file ${keyFile}`);
    return { privateKey, passphrase: password };
  }
  if (!password && !agent) throw new DeviceError(`there is no way to log in: set ${variable}, or key_file`);
  return password ? { password, tryKeyboard: true, authHandler: passwordOnce() } : { agent };
}

/** Runs `work` with a client that is not connected yet, and the settings that reach the device through its jump host. */
async function withClient<Result>(
  device: DeviceSettings,
  root: string,
  work: (client: ssh2.Client, config: ConnectConfig) => Promise<Result>,
): Promise<Result> {
  const client = new ssh2.Client();
  const jump = jumpHostOf(device);
  try {
    if (!jump) return await work(client, configOf(device));
    return await withClient(jump, root, async (jumpClient, config) => {
      await logIn(jumpClient, config, jump, root);
      const { host: target = '', port = 22 } = device;
      const sock = await opened<Duplex>(device, `the jump host ${addressOf(jump)} opened no connection to it`, (done) =>
        jumpClient.forwardOut('127.0.0.1', 0, target, port, done),
      );
      return work(client, { ...configOf(device), sock });
    });
  } finally {
    client.end().destroy();
  }
}

/** Resolves with the channel that `open` asks for. `failure` says what went wrong if there is none. */
function opened<Channel>(
  device: DeviceSettings,
  failure: string,
  open: (done: (error: Error | undefined, channel: Channel) => void) => void,
): Promise<Channel> {
  return new Promise((resolve, fail) => {
    const cancel = afterRunningFor(timeoutOf(device), () => fail(unreachable(device, failure)), false);
    open((error, channel) => {
      cancel();
      return error ? fail(unreachable(device, `${failure}: ${error.message}`)) : resolve(channel);
    });
  });
}

/** Returns the fingerprint of the key that the host offers. It is sent only the start of a handshake. */
export function offeredHostKey(device: DeviceSettings, root: string): Promise<string> {
  const handshake = (client: ssh2.Client, config: ConnectConfig): Promise<string> =>
    new Promise((found, fail) => {
      const hostVerifier = (key: Buffer): boolean => {
        found(fingerprintOf(key));
        return false;
      };
      client
        .on('error', (error) => fail(unreachable(device, error.message)))
        .on('close', () => fail(unreachable(device, 'it closed the connection')))
        .connect({ ...config, hostVerifier });
    });
  return withClient(device, root, handshake);
}

function logIn(client: ssh2.Client, config: ConnectConfig, device: DeviceSettings, root: string): Promise<void> {
  const address = addressOf(device);
  const expected = device.host_key?.replace(/=$/, '');
  if (!expected)
    throw new DeviceError(`no host key is recorded for ${address}. \`tend fault device add\` confirms one`);
  const credentials = credentialsOf(device, root);
  return new Promise((ready, fail) => {
    const hostVerifier = (key: Buffer): boolean => {
      const offered = fingerprintOf(key);
      if (offered !== expected)
        fail(new DeviceError(`the host key of ${address} is ${offered}, and not the recorded one`));
      return offered === expected;
    };
    client
      .on('error', (error) =>
        error.level === 'client-authentication'
          ? fail(new DeviceError(`${address} refused the login of ${device.user}`))
          : fail(unreachable(device, error.message)),
      )
      .on('close', () => fail(unreachable(device, 'it closed the connection')))
      .on('keyboard-interactive', (_name, _instructions, _language, prompts, finish) =>
        finish(prompts.map(({ prompt }) => (/password/i.test(prompt) && credentials.password) || '')),
      )
      // Otherwise each small packet of the login waits for the last one's acknowledgement, which a device delays.
      .on('connect', () => client.setNoDelay(true))
      .on('ready', () => ready());
    try {
      client.connect({ ...config, hostVerifier, ...credentials });
    } catch (error) {
      fail(new DeviceError(`cannot use ${device.key_file}: ${reasonOf(error)}`));
    }
  });
}

export function withShell<Result>(
  device: DeviceSettings,
  root: string,
  work: (shell: Shell) => Promise<Result>,
): Promise<Result> {
  const limit = logins.get(addressOf(device)) ?? pLimit(LOGINS_AT_ONCE);
  logins.set(addressOf(device), limit);
  return limit(() =>
    withClient(device, root, async (client, config) => {
      await logIn(client, config, device, root);
      // At 80 columns a router redraws a long line as it echoes it.
      const channel = await opened<Duplex>(device, 'it opened no shell', (done) =>
        client.shell({ term: 'dumb', cols: 512, rows: 1000 }, done),
      );
      const shell = new Shell(channel, timeoutOf(device));
      await shell.begin(dialectOf(device), enablePasswordOf(device));
      return work(shell);
    }),
  );
}
