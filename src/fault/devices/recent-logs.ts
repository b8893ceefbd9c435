import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { reasonOf } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { HOUR_MS, isoTime } from '../../base/times.ts';
import { HeaderReader } from '../../ia/matching/log-line.ts';
import type { DeviceSettings } from '../settings.ts';
import { type DeviceClock, readClock } from './clock.ts';
import { type Device, DeviceError } from './device.ts';

const MAX_BYTES = 32 * 1024 * 1024;
const HALF_HOUR_MS = HOUR_MS / 2;
/** A line reaches a log file within this time of its stamp. */
const DELIVERY_MS = 5000;
/** A device's clock may be this far ahead. A larger difference means that it uses another time zone. */
const SKEW_MS = 600_000;

/** Matches the name of a time zone other than UTC, as Cisco writes it after a time. */
const LOCAL_ZONE = /\d:\d\d:\d\d(?:\.\d+)? (?!GMT|WET)([A-Z]{2,4}T)(?: ?:|$)/;

/** Matches a message whose stamp is the time since the device started, such as `00:00:41` or `10w2d`. */
const UPTIME_STAMP = /^(\d+: )?(\d\d:\d\d:\d\d|(\d+[ywdh]){2}): %/m;

interface LogLine {
  text: string;
  time: number | undefined;
  device: string | undefined;
  /** The line's stamp gives its offset from UTC. */
  hasOffset?: boolean;
}

function* linesOf(log: string, offsetHours: number, now: number): Generator<LogLine, undefined> {
  let time: number | undefined;
  let device: string | undefined;
  for (const text of log.split(/\r?\n/)) {
    const read = (at: number): ReturnType<HeaderReader['read']> => new HeaderReader(new Date(at)).read(text);
    const header = read(now);
    // A line without a timestamp continues the previous one. A December line read in January is from last year.
    if (header.time === undefined) {
      yield { text, time, device };
      continue;
    }
    const written = header.time > now + 48 * HOUR_MS ? read(now - 365 * 24 * HOUR_MS).time : header.time;
    const hasZone = /(Z|[-+]\d\d:?\d\d)$/i.test(header.stamp ?? '');
    time = (written ?? header.time) - (hasZone ? 0 : offsetHours * HOUR_MS);
    device = header.device;
    yield { text, time, device, hasOffset: hasZone };
  }
}

function firstTime(lines: Iterable<LogLine>): number | undefined {
  for (const { time } of lines) if (time !== undefined) return time;
  return undefined;
}

/** Returns whether two times differ by what could be the offset of a time zone, give or take `slackMs`. */
function isZoneApart(a: number, b: number, slackMs: number): boolean {
  const offset = Math.round((a - b) / HALF_HOUR_MS) * HALF_HOUR_MS;
  return offset !== 0 && Math.abs(offset) <= 14 * HOUR_MS && Math.abs(a - b - offset) <= slackMs;
}

/**
 * Returns the time to count back from, by the clock that stamped the log. A router may log in UTC while it shows local
 * time, so its clock counts only if the two are known to be in one zone.
 */
function presentOf(
  name: string,
  { time, zone }: DeviceClock,
  logZone: string | undefined,
  offset: number | undefined,
): number {
  const now = host().now();
  if (/^(UTC|GMT)$/.test(zone ?? '') || Math.abs(time - now) < SKEW_MS) return time;
  if (zone !== undefined && zone === logZone) return time - (offset ?? 0) * HOUR_MS;
  if (offset !== undefined && isZoneApart(time, now, SKEW_MS)) return now;
  throw new DeviceError(
    `the clock of ${name} shows ${isoTime(time).slice(0, -1)}, and its log names no time zone. Set its clock, or its log_utc_offset`,
  );
}

/** Returns the log lines of the last `seconds`. If several devices share a file, only this device's lines are kept. */
export async function recentLogs(
  { name, settings, device }: { name: string; settings: DeviceSettings; device: Device },
  root: string,
  seconds: number,
): Promise<string> {
  const { log_command: command, log_file: file, log_utc_offset: offset = 0, host: hostName } = settings;
  if (!command && !file)
    throw new DeviceError(`${name} has neither log_command nor log_file, so its log cannot be read`);
  const path = resolve(root, file ?? '');
  const start = command ? 0 : Math.max(0, (statOf(path)?.size ?? 0) - MAX_BYTES);
  const log = command
    ? await device.read(command)
    : await readAll(createReadStream(path, { start })).catch((error: unknown) => {
        throw new DeviceError(`cannot read the log of ${name}: ${reasonOf(error)}`);
      });
  if (command && /^ *Buffer logging: +disabled/im.test(log))
    throw new DeviceError(`${name} keeps no log: its buffer logging is disabled`);
  if (UPTIME_STAMP.test(log))
    throw new DeviceError(
      `the log of ${name} is stamped with its uptime, so the age of a line is unknown. Have it log the date and time`,
    );
  const lastLine = log.slice(log.trimEnd().lastIndexOf('\n') + 1);
  const zone = LOCAL_ZONE.exec(lastLine.trimEnd().slice(0, 160))?.[1];
  const clock = command ? await readClock(device, settings) : undefined;
  const now = clock ? presentOf(name, clock, zone, settings.log_utc_offset) : host().now();
  const since = now - seconds * 1000;
  if (start > 0 && (firstTime(linesOf(log, offset, now)) ?? since) >= since)
    throw new DeviceError(`the last ${seconds} s of ${file} are over the limit of 32 MB`);
  const all = [...linesOf(log, offset, now)];
  const names = [name, hostName].map((each) => each?.toLowerCase());
  const isOwn = ({ device: writer }: LogLine): boolean =>
    writer === undefined || [writer, writer.split('.')[0]].some((each) => names.includes(each?.toLowerCase()));
  const lines = command ? all : all.filter(isOwn);
  if (all.some(({ device: writer }) => writer) && !lines.some(({ time }) => time !== undefined))
    throw new DeviceError(`${file} has no line from ${name}, only from other hosts`);
  if (lines.some(({ time = now }) => time > now + SKEW_MS))
    throw new DeviceError(`the log of ${name} has times in the future. Set its log_utc_offset`);
  // In a zone west of UTC every line would seem too old, so the search would silently find nothing.
  const last = all.findLast(({ hasOffset }) => hasOffset !== undefined);
  const writtenAt = command ? undefined : statOf(path)?.mtimeMs;
  const isLocal = writtenAt && last?.time && !last.hasOffset && isZoneApart(last.time, writtenAt, DELIVERY_MS);
  const ownZone = LOCAL_ZONE.exec(lines.findLast(({ text }) => text.trim())?.text.slice(0, 160) ?? '')?.[1];
  if ((isLocal || (ownZone && ownZone !== clock?.zone)) && settings.log_utc_offset === undefined)
    throw new DeviceError(`the log of ${name} is in ${ownZone ?? 'local time'}. Set its log_utc_offset`);
  return lines.flatMap(({ text, time = now }) => (time >= since ? text : [])).join('\n');
}
