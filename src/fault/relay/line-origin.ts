import { SETTINGS_FILE } from '../../base/settings.ts';
import type { LogEntry } from '../../ia/matching/detector.ts';
import { type ParsedHeader, parseHeader } from '../../ia/matching/headers.ts';
import { timeNear } from '../../ia/matching/log-line.ts';
import { listedDevice } from '../devices/names.ts';
import type { FaultSettings } from '../settings.ts';

const DEFAULT_MAX_AGE_MINUTES = 10;
const HOUR_MS = 3_600_000;

/** An origin says where lines come from. */
export interface Origin {
  /** This describes the source, for a session's log. */
  via: string;
  /** Lines are from this device, unless they name a host that is trusted. */
  device?: string;
  /** The host that a line names is believed. */
  trustsHost: boolean;
  /** A person sent the line, so its age does not matter. */
  isSentByHand?: boolean;
}

/**
 * Returns when a line was logged. A stamp with no zone is in the device's `log_utc_offset`, or else in UTC or in this
 * machine's zone, whichever is nearer to now.
 */
function timeOf(stamp: ParsedHeader['stamp'], offsetHours: number | undefined, now: number): number {
  const written = stamp && timeNear(stamp, now);
  if (written === undefined) return now;
  if (stamp?.offsetMinutes !== undefined) return written;
  if (offsetHours !== undefined) return written - offsetHours * HOUR_MS;
  const local = written + new Date(now).getTimezoneOffset() * 60_000;
  return Math.abs(local - now) < Math.abs(written - now) ? local : written;
}

/** Returns a line's device and time, or a text that says why the line must start nothing. */
export function placeLine(
  text: string,
  origin: Origin,
  settings: FaultSettings,
  now: number,
): Pick<LogEntry, 'device' | 'time' | 'stamp'> | string {
  const { stamp, device: written } = parseHeader(text);
  const host = origin.trustsHost ? written : undefined;
  const names = [host, host?.replace(/^([a-z][^.]*)\..*/i, '$1'), host ? undefined : origin.device];
  const listed = names.map((name) => (name ? listedDevice(settings, name) : undefined)).find(Boolean);
  const device = listed?.name ?? host ?? origin.device;
  if (!device) return `it names no device, and ${origin.via} stands for none in ${SETTINGS_FILE}`;
  const time = origin.isSentByHand ? now : timeOf(stamp, listed?.device.log_utc_offset, now);
  const minutes = settings.faults?.max_line_age_minutes ?? DEFAULT_MAX_AGE_MINUTES;
  if (now - time > minutes * 60_000)
    return `its time stamp is over ${minutes} minutes old. If ${device} logs in another time zone, set its log_utc_offset`;
  // A clock that is ahead must not put a fault after its own clear line.
  return { device, time: Math.min(time, now), stamp: stamp?.text };
}
