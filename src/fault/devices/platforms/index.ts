import type { DeviceSettings, Platform } from '../../settings.ts';
import { type Batch, DeviceError } from '../device.ts';
import type { Dialect, Timer } from './dialect.ts';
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

/** Returns the dialect in which a batch is sent, or undefined if it is not configuration. */
export function dialectFor({ platform, timer }: Omit<Batch, 'lines'>): Dialect | undefined {
  const dialect = platform && DIALECTS[platform];
  return dialect && timer ? { ...dialect, ...dialect.timed?.[timer.stage](timer) } : dialect;
}

/** Wraps configuration lines in those that enter configuration mode, commit and leave. */
export function configBatch(commands: string[], platform: Platform, timer?: Timer): Batch {
  const how: Omit<Batch, 'lines'> = { platform, ...(timer && { timer: { ...timer, stage: 'start' } }) };
  const { enter, closing } = dialectFor(how) as Dialect;
  return { lines: [enter, ...commands, ...closing], ...how };
}

/** Returns the accepted lines that have taken effect on the device. */
export function linesInEffect(accepted: string[], dialect: Dialect | undefined): string[] {
  if (!dialect) return accepted;
  const { commit, enter, closing } = dialect;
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
