import { host } from '../../base/host.ts';
import type { DeviceSettings, FaultSettings } from '../settings.ts';

// A device has one name in the inventory, and alerts may also call it by its host or by an alias.

export interface NamedDevice {
  name: string;
  device: DeviceSettings;
}

type Devices = NonNullable<FaultSettings['devices']>;

const indexes = new WeakMap<Devices, Map<string, string | undefined>>();

/** Maps each spelling to a device's name. An alias or a host that several devices share stands for none of them. */
function indexOf(devices: Devices): Map<string, string | undefined> {
  const known = indexes.get(devices);
  if (known) return known;
  const index = new Map<string, string | undefined>();
  const entries = Object.entries(devices);
  const kinds = [
    entries.flatMap(([name, { host: address }]) => (address ? [[address, name] as const] : [])),
    entries.flatMap(([name, { aliases = [] }]) => aliases.map((alias) => [alias, name] as const)),
  ];
  for (const pairs of kinds) {
    const seen = new Map<string, string | undefined>();
    for (const [written, name] of pairs) {
      const key = written.toLowerCase();
      seen.set(key, seen.has(key) && seen.get(key) !== name ? undefined : name);
    }
    for (const [key, name] of seen) index.set(key, name);
  }
  for (const [name] of entries.toReversed()) index.set(name.toLowerCase(), name);
  indexes.set(devices, index);
  return index;
}

/** Finds a listed device by its name, an alias or its host, in any letter case. */
export function listedDevice({ devices }: FaultSettings, typed: string): NamedDevice | undefined {
  const name = devices && (Object.hasOwn(devices, typed) ? typed : indexOf(devices).get(typed.toLowerCase()));
  const device = name === undefined ? undefined : devices?.[name];
  return name !== undefined && device ? { name, device } : undefined;
}

/**
 * Finds the device that a log line or a monitoring system means, which may add a domain or a Junos routing engine to its
 * name. If the inventory has that name with any domain, another domain means another site's router.
 */
export function deviceOfHost(settings: FaultSettings, written: string): NamedDevice | undefined {
  const name = written.replace(/^re[01][.-]/i, '');
  const exact = listedDevice(settings, written) ?? listedDevice(settings, name);
  const short = /^([a-z][^.]*)\./i.exec(name)?.[1]?.toLowerCase();
  const device = exact || !short ? undefined : listedDevice(settings, short);
  const spellings = device && settings.devices ? [...indexOf(settings.devices).keys()] : [];
  return exact ?? (spellings.some((each) => each.startsWith(`${short}.`)) ? undefined : device);
}

/** Finds a device. If RADKit is set up, an unlisted device is assumed to be in RADKit's inventory. */
export function findDevice(settings: FaultSettings, typed: string): NamedDevice | undefined {
  const unlisted: NamedDevice = { name: typed, device: { via: 'radkit' } };
  return listedDevice(settings, typed) ?? (host().env.RADKIT_MCP_URL ? unlisted : undefined);
}

/** Returns what identifies the router itself. Entries that have one of these in common share their lock and their holds. */
export function addressesOf({ name, device }: NamedDevice): string[] {
  const { host: address, port = 22, aliases = [] } = device;
  const addresses = [address ?? [], aliases].flat().map((each) => `${each}:${port}`);
  return [...new Set([...addresses, ...(address ? [] : [name])].map((each) => each.toLowerCase()))].sort();
}
