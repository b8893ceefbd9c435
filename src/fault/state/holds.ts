import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { orUndefined, refusal, TendError } from '../../base/errors.ts';
import { namesIn } from '../../base/files.ts';
import { sameWord } from '../../base/text.ts';
import { DAY_MS, parseDuration, shortTime } from '../../base/times.ts';
import { addressesOf, findDevice, type NamedDevice } from '../devices/names.ts';
import { readFaultSettings } from '../settings.ts';
import type { Opening } from './journal.ts';
import type { SessionStore } from './store.ts';

const MAX_DAYS = 366;
const MAX_REASON_LENGTH = 1000;

/** A held device takes no approval and gets no change. Each hold is a file of its own, so none shortens another. */
export interface Hold {
  device: string;
  addresses: string[];
  by: string;
  reason: string;
  at: number;
  until: number;
}

function storedHolds(store: SessionStore): { path: string; hold: Hold }[] {
  return namesIn(store.path('holds'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      const path = store.path('holds', name);
      const hold = store.read<Hold>(path);
      return hold ? { path, hold } : [];
    });
}

/** Returns the holds that are in force, starting with the one that lasts longest. */
export const activeHolds = (store: SessionStore, now: number): Hold[] =>
  storedHolds(store)
    .flatMap(({ hold }) => (hold.until > now ? hold : []))
    .sort((a, b) => b.until - a.until);

export const covers = ({ device, addresses }: Hold, named: NamedDevice): boolean =>
  sameWord(device, named.name) || addressesOf(named).some((address) => addresses.includes(address));

export const deviceOf = ({ alert, device = { via: 'radkit' } }: Opening): NamedDevice => ({
  name: alert.device_hostname,
  device,
});

export const holdOn = (store: SessionStore, named: NamedDevice, now: number): Hold | undefined =>
  activeHolds(store, now).find((hold) => covers(hold, named));

export const describeHold = ({ device, by, until, reason }: Hold, now: number): string =>
  `${device} is on hold by ${by} until ${shortTime(until, now)} UTC: ${reason}`;

/** A misspelt name is refused, since its hold would protect nothing. A mistake in the settings must not prevent a hold, though. */
function deviceNamed({ root }: SessionStore, typed: string, mayBeUnlisted = false): NamedDevice {
  const name = typed.trim();
  const settings = orUndefined(() => readFaultSettings(root));
  const named = settings && findDevice(settings, name);
  if (named || !settings || mayBeUnlisted) return named ?? { name, device: { via: 'radkit' } };
  throw new TendError(`there is no device "${typed}". Run \`tend fault device list\` to see the devices.`);
}

/** Builds a hold from what a person typed. */
export function newHold(
  store: SessionStore,
  typed: { device: string; duration: string; reason: string },
  by: string,
  at: number,
): Hold {
  const named = deviceNamed(store, typed.device);
  const length = parseDuration(typed.duration);
  const reason = typed.reason.trim().slice(0, MAX_REASON_LENGTH);
  if (!length || length > MAX_DAYS * DAY_MS)
    throw new TendError(`"${typed.duration}" is not a length of time up to ${MAX_DAYS} days, such as 30m, 2h or 1d.`);
  if (!reason) throw new TendError('a hold needs a reason, which others will see.');
  return { device: named.name, addresses: addressesOf(named), by, reason, at, until: at + Math.round(length) };
}

export function placeHold(store: SessionStore, hold: Hold): void {
  store.createOnce(store.path('holds', `${randomUUID()}.json`), hold);
  for (const { path, hold: old } of storedHolds(store)) if (old.until < hold.at) rmSync(path, { force: true });
}

/** Ends every hold on the device, and returns them. The device need not be listed any more. */
export function releaseHolds(store: SessionStore, typed: string, now: number, isDryRun = false): Hold[] {
  const isHeld = activeHolds(store, now).some(({ device }) => sameWord(device, typed.trim()));
  const named = deviceNamed(store, typed, isHeld);
  const own = storedHolds(store).filter(({ hold }) => hold.until > now && covers(hold, named));
  if (own.length === 0) throw refusal(`${named.name} is not on hold.`);
  if (!isDryRun) for (const { path } of own) rmSync(path, { force: true });
  return own.map(({ hold }) => hold);
}

export const holdFacts = ({ device, by, reason, at, until }: Hold): object => ({
  device,
  by,
  reason,
  since: new Date(at).toISOString(),
  until: new Date(until).toISOString(),
});
