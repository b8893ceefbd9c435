import type { DeviceSettings, Platform } from '../../settings.ts';
import { DeviceError } from '../device.ts';
import type { Dialect } from './dialect.ts';
import { eos } from './eos.ts';
import { frr } from './frr.ts';
import { iosxe } from './iosxe.ts';
import { iosxr } from './iosxr.ts';
import { junos } from './junos.ts';
import { nxos } from './nxos.ts';

export const DIALECTS: Record<Platform, Dialect> = { iosxr, iosxe, nxos, eos, junos, frr };

/** Returns the dialect to log in with. A device whose platform is not set gets only what is harmless on the most platforms. */
export const dialectOf = ({ platform = 'frr' }: DeviceSettings): Dialect => DIALECTS[platform];

/** Returns the platforms that a signature's `os_versions` name. */
export function platformsIn(osVersions: string[]): Platform[] {
  const platforms = Object.keys(DIALECTS) as Platform[];
  return [...new Set(osVersions.flatMap((name) => platforms.find((each) => DIALECTS[each].version.test(name)) ?? []))];
}

export const wrapInConfigMode = (commands: string[], platform: Platform): string[] => [
  DIALECTS[platform].enter,
  ...commands,
  ...DIALECTS[platform].closing,
];

/** Returns the accepted lines that have taken effect on the device. */
export function linesInEffect(accepted: string[], platform: Platform | undefined): string[] {
  if (!platform) return accepted;
  const { commit, enter, closing } = DIALECTS[platform];
  // A workflow may commit part-way through, and the lines after its last commit have not taken effect.
  const inEffect = commit ? accepted.slice(0, accepted.lastIndexOf(commit.line) + 1) : accepted;
  return inEffect.filter((line) => line !== enter && !closing.includes(line));
}

/**
 * Throws if a line contains `?` or a control character. A router shows help for `?` and completes on a tab, and then
 * still runs the rest of the line.
 */
export function requireTypable(lines: string[]): void {
  const line = lines.find((each) => /[?\p{Cc}]/u.test(each));
  if (line !== undefined)
    throw new DeviceError(`${JSON.stringify(line)} holds a ? or a control character, which a router would act on`);
}
