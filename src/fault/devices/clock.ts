import { attemptAsync } from '../../base/errors.ts';
import type { DeviceSettings } from '../settings.ts';
import type { Device } from './device.ts';
import { IOS_FAMILY } from './platforms/dialect.ts';
import { dialectOf } from './platforms/index.ts';

const TIME = String.raw`(?<time>\d\d:\d\d:\d\d)(?:\.\d+)?`;
const FORMS = [
  // Cisco writes `10:00:01.120 UTC Mon Jan 5 2026`, EOS `Mon Jan  5 10:00:01 2026`, and Junos `2026-01-05 10:00:01 UTC`.
  new RegExp(String.raw`${TIME} (?<zone>\S+) \w{3} (?<day>\w{3} +\d+) (?<year>\d{4})`),
  new RegExp(String.raw`\w{3} (?<day>\w{3} +\d+) ${TIME} (?<year>\d{4})(?:\s+Timezone: (?<zone>\S+))?`),
  new RegExp(String.raw`Current time: (?<year>\d{4})-(?<day>\d\d-\d\d) ${TIME} (?<zone>\S+)`),
];

export interface DeviceClock {
  /** This is what the clock shows, read as if it were UTC. */
  time: number;
  zone: string | undefined;
}

/** Returns the device's own date and time, or undefined if it does not tell them. */
export async function readClock(device: Device, settings: DeviceSettings): Promise<DeviceClock | undefined> {
  const command = settings.platform ? dialectOf(settings).showClock : IOS_FAMILY.showClock;
  const output = command && (await attemptAsync(device.read(command)));
  const found = typeof output === 'string' ? FORMS.map((form) => form.exec(output)?.groups).find(Boolean) : undefined;
  const time = Date.parse(
    `${found?.day?.replace('-', '/')}/${found?.year} ${found?.time} UTC`.replace(/^([a-z]+ +\d+)\//i, '$1 '),
  );
  return found && !Number.isNaN(time) ? { time, zone: found.zone } : undefined;
}
