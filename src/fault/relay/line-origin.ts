import { SETTINGS_FILE } from '../../base/places.ts';
import { HOUR_MS } from '../../base/times.ts';
import type { LogEntry } from '../../ia/matching/detector.ts';
import { type ParsedHeader, parseHeader } from '../../ia/matching/headers.ts';
import { timeNear } from '../../ia/matching/log-line.ts';
import { deviceOfHost } from '../devices/names.ts';
import type { FaultSettings } from '../settings.ts';

const DEFAULT_MAX_AGE_MINUTES = 10;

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

/** These are the zones' hours ahead of UTC. Some names stand for several zones. */
const ZONE_HOURS: Record<string, number[]> = {
  ...{ EST: [-5], EDT: [-4], CST: [-6, 8], CDT: [-5], MST: [-7], MDT: [-6], PST: [-8], PDT: [-7], BRT: [-3] },
  ...{ WEST: [1], BST: [1], CET: [1], CEST: [2], EET: [2], EEST: [3], MSK: [3], SAST: [2], IST: [5.5, 1, 2] },
  ...{ SGT: [8], HKT: [8], JST: [9], KST: [9], AWST: [8], AEST: [10], AEDT: [11], NZST: [12], NZDT: [13] },
};
/** No two zones are further apart than this. */
const ZONE_SPREAD_MS = 26 * HOUR_MS;
/** A forwarder's header and the tag after it are followed by the device's own stamp within this many characters. */
const INNER_STAMP_WITHIN = 60;

/**
 * Returns when a line was logged. A stamp with no offset is in the device's `log_utc_offset`, or else in the zone that it
 * names, in UTC or in this machine's zone, whichever is nearest to now.
 */
function timeOf(line: string, stamp: ParsedHeader['stamp'], offsetHours: number | undefined, now: number): number {
  const written = stamp && timeNear(stamp, now);
  if (!stamp || written === undefined) return now;
  if (stamp.offsetMinutes !== undefined) return written;
  if (offsetHours !== undefined) return written - offsetHours * HOUR_MS;
  const zone = /^ ([A-Z]{3,4})\b/.exec(line.slice(line.indexOf(stamp.text) + stamp.text.length))?.[1] ?? '';
  return [0, -new Date(now).getTimezoneOffset() / 60, ...(ZONE_HOURS[zone] ?? [])]
    .map((hours) => written - hours * HOUR_MS)
    .reduce((best, time) => (Math.abs(time - now) < Math.abs(best - now) ? time : best));
}

/** A forwarder puts its own header in front of the one that the device wrote. */
function innerHeaderOf(text: string, { end }: ParsedHeader): ParsedHeader | undefined {
  const rest = text.slice(end);
  const inner = parseHeader(rest);
  const at = inner.stamp ? rest.indexOf(inner.stamp.text) : -1;
  // A date after several words is a part of the message.
  return end > 0 && at >= 0 && at < INNER_STAMP_WITHIN && rest.slice(0, at).trim().split(' ').length <= 3
    ? inner
    : undefined;
}

/** Returns a line's device and time, or a text that says why the line must start nothing. */
export function placeLine(
  text: string,
  origin: Origin,
  settings: FaultSettings,
  now: number,
): Pick<LogEntry, 'device' | 'time' | 'stamp'> | string {
  const header = parseHeader(text);
  const inner = innerHeaderOf(text, header);
  const host = origin.trustsHost ? header.device : undefined;
  const names = host ? [host, inner?.device] : [origin.device];
  const listed = names.map((name) => (name ? deviceOfHost(settings, name) : undefined)).find(Boolean);
  const device = listed?.name ?? host ?? origin.device;
  if (!device) return `it names no device, and ${origin.via} stands for none in ${SETTINGS_FILE}`;
  if (origin.isSentByHand) return { device, time: now, stamp: header.stamp?.text };
  const time = timeOf(text, header.stamp, listed?.device.log_utc_offset, now);
  const minutes = settings.faults?.max_line_age_minutes ?? DEFAULT_MAX_AGE_MINUTES;
  if (now - time > minutes * 60_000)
    return `its time stamp is over ${minutes} minutes old. If ${device} logs in another time zone, set its log_utc_offset`;
  if (now - timeOf(text, inner?.stamp, 0, now) > minutes * 60_000 + ZONE_SPREAD_MS)
    return `a forwarder has just sent it, but ${device} stamped it over a day ago`;
  // A clock that is ahead must not put a fault after its own clear line.
  return { device, time: Math.min(time, now), stamp: header.stamp?.text };
}
