import { spawnSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { errorCode } from './errors.ts';

/** Linux reports a process's start in hundredths of a second since the boot, on every architecture that Node runs on. */
const TICK_MS = 10;
const ENDED = 'ended';

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

export interface Process {
  pid: number;
  /** The start time distinguishes the process from a later one with the same id. Not every system reports it. */
  began?: string;
}

function startTimeOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? ENDED : fields[19];
  } catch {
    return undefined;
  }
}

export const THIS_PROCESS: Process = { pid: process.pid, began: startTimeOf(process.pid) };

export function isRunning(other: Process | undefined): boolean {
  return other !== undefined && isAlive(other.pid) && (startTimeOf(other.pid) ?? other.began) === other.began;
}

/** Names the set of processes that this one can see. The same id means another process in a container or on another host. */
export function processNamespace(): string {
  return `${hostname()}/${THIS_PROCESS.began === undefined ? '' : readlinkSync('/proc/self/ns/pid')}`;
}

/** Returns how long the process has been running: 0 if it is gone, and `Infinity` if the system does not say. */
export function runningTimeMs(pid: number): number {
  const began = startTimeOf(pid);
  if (!isAlive(pid) || began === ENDED) return 0;
  if (began !== undefined) return 1000 * uptime() - TICK_MS * Number(began);
  const elapsed = spawnSync('ps', ['-o', 'etime=', '-p', String(pid)], { encoding: 'utf8' }).stdout?.trim();
  if (!elapsed) return Infinity;
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = elapsed.split(/[-:]/).map(Number).reverse();
  return 1000 * (seconds + 60 * (minutes + 60 * (hours + 24 * days)));
}
