import { readFileSync } from 'node:fs';
import { errorCode } from './errors.ts';

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

export interface Process {
  pid: number;
  /** Tells it from a later process with the same id, where the system says when it began. */
  began?: string;
}

function beginningOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? 'ended' : fields[19];
  } catch {
    return undefined;
  }
}

export const THIS_PROCESS: Process = { pid: process.pid, began: beginningOf(process.pid) };

export function isRunning(other: Process | undefined): boolean {
  return other !== undefined && isAlive(other.pid) && (beginningOf(other.pid) ?? other.began) === other.began;
}
