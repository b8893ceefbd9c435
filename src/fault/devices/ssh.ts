import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import ssh2, { type Algorithms, type AuthenticationType, type AuthHandlerMiddleware, type ConnectConfig } from 'ssh2';
import { reasonOf } from '../../base/errors.ts';
import { readBytes, withHome } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { afterRunningFor } from '../../base/timers.ts';
import type { DeviceSettings } from '../settings.ts';
import { sendLines } from './change.ts';
import { DEFAULT_TIMEOUT_SECONDS, type Device, DeviceError } from './device.ts';
import { dialectOf, requireTypable } from './platforms/index.ts';
import { checkedOutput } from './replies.ts';
import { Shell } from './shell.ts';

const DEFAULT_PASSWORD_VARIABLE = 'TEND_DEVICE_PASSWORD';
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

/** Returns the fingerprint of the key that the host offers. Only the start of a handshake is sent. */
export function offeredHostKey(device: DeviceSettings): Promise<string> {
  return new Promise((found, fail) => {
    const hostVerifier = (key: Buffer): boolean => {
      found(fingerprintOf(key));
      return false;
    };
    const failToReach = (cause: string): void => fail(unreachable(device, cause));
    new ssh2.Client()
      .on('error', (error) => failToReach(error.message))
      .on('close', () => failToReach('it closed the connection'))
      .connect({ ...configOf(device), hostVerifier });
  });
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

function openShell(client: ssh2.Client, device: DeviceSettings, root: string): Promise<Shell> {
  const address = addressOf(device);
  const expected = device.host_key?.replace(/=$/, '');
  if (!expected)
    throw new DeviceError(`no host key is recorded for ${address}. \`tend fault device add\` confirms one`);
  const credentials = credentialsOf(device, root);
  return new Promise((opened, fail) => {
    const hostVerifier = (key: Buffer): boolean => {
      const offered = fingerprintOf(key);
      if (offered !== expected)
        fail(new DeviceError(`the host key of ${address} is ${offered}, and not the recorded one`));
      return offered === expected;
    };
    const failToReach = (cause: string): void => fail(unreachable(device, cause));
    client
      .on('error', (error) =>
        error.level === 'client-authentication'
          ? fail(new DeviceError(`${address} refused the login of ${device.user}`))
          : failToReach(error.message),
      )
      .on('close', () => failToReach('it closed the connection'))
      .on('keyboard-interactive', (_name, _instructions, _language, prompts, finish) =>
        finish(prompts.map(({ prompt }) => (/password/i.test(prompt) && credentials.password) || '')),
      )
      .on('ready', () => {
        const cancel = afterRunningFor(timeoutOf(device), () => failToReach('it opened no shell'), false);
        // At 80 columns a router redraws a long line as it echoes it.
        client.setNoDelay(true).shell({ term: 'dumb', cols: 512, rows: 1000 }, (error, channel) => {
          cancel();
          return error ? failToReach(error.message) : opened(new Shell(channel, timeoutOf(device)));
        });
      });
    try {
      client.connect({ ...configOf(device), hostVerifier, ...credentials });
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
  return limit(async () => {
    const client = new ssh2.Client();
    try {
      const shell = await openShell(client, device, root);
      await shell.begin(dialectOf(device), enablePasswordOf(device));
      return await work(shell);
    } finally {
      client.end().destroy();
    }
  });
}

export function sshDevice(device: DeviceSettings, root: string): Device {
  return {
    async read(command, beforeSend) {
      requireTypable([command]);
      const { output, question } = await withShell(device, root, (shell) => {
        beforeSend?.();
        return shell.send(command);
      });
      if (question)
        throw new DeviceError(`at "${command}" the device asked "${question}". tend never answers yes`, { output });
      return checkedOutput(command, output, device);
    },
    async send(batch, beforeSend) {
      requireTypable(batch.lines);
      return withShell({ ...device, platform: device.platform ?? batch.platform }, root, (shell) => {
        beforeSend();
        return sendLines(shell, batch, device);
      });
    },
  };
}
