import pLimit from 'p-limit';
import { attemptAsync, orUndefined, TendError } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import { fileFinding } from '../../base/findings.ts';
import { host } from '../../base/host.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { type DeviceSettings, readFaultSettings } from '../settings.ts';
import { DEFAULT_TIMEOUT_SECONDS, type Device } from './device.ts';
import type { Radkit } from './radkit.ts';
import { simulatedDevice } from './simulated.ts';

const LOGINS_AT_ONCE = 50;

export const radkitUrl = (): string => host().env.RADKIT_MCP_URL || 'http://localhost:8000/mcp';

const radkitFor = ({ timeout_seconds: seconds = DEFAULT_TIMEOUT_SECONDS }: DeviceSettings): Radkit => ({
  url: radkitUrl(),
  timeoutMs: seconds * 1000,
});

/** Returns the driver for a device. `applied` returns the lines that this session has applied so far. */
export async function connect(
  name: string,
  device: DeviceSettings,
  root: string,
  applied: () => string[],
): Promise<Device> {
  if (device.via === 'simulated') return simulatedDevice(applied);
  if (device.via === 'radkit') return (await import('./radkit.ts')).radkitDevice(radkitFor(device), name, device);
  return (await import('./ssh.ts')).sshDevice(device, root);
}

async function logIn(name: string, device: DeviceSettings, root: string): Promise<unknown> {
  if (device.via === 'ssh') return (await import('./ssh-login.ts')).withShell(device, root, async () => {});
  return device.via === 'radkit' && (await connect(name, device, root, () => [])).read('show version');
}

/** Tries to log in to each device, and returns a finding for each failure. It changes nothing. */
export async function checkLogins(root: string): Promise<Finding[]> {
  const { devices = {} } = orUndefined(() => readFaultSettings(root)) ?? {};
  const limit = pLimit(LOGINS_AT_ONCE);
  const tried = Object.entries(devices).map(async ([name, device]): Promise<Finding[]> => {
    const problem = await attemptAsync(limit(() => logIn(name, device, root)));
    return problem instanceof TendError
      ? [fileFinding('error', 'device-login', SETTINGS_FILE, `${name}: ${problem.message}.`)]
      : [];
  });
  return (await Promise.all(tried)).flat();
}
