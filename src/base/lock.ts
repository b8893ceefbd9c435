import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, TendError } from './errors.ts';
import { makeFolder } from './files.ts';
import { host } from './host.ts';
import { isRunning, processNamespace, runningTimeMs, THIS_PROCESS } from './processes.ts';

// These are repovine's protocol and timings, so that both programs can write one store.
const RETRY_MS = 50;
const GIVE_UP_MS = 15_000;
const ABANDONED_MS = 10_000;
/** A file's time and a process's start come from different clocks, which agree to within this. */
const CLOCK_SLACK_MS = 5000;

export interface LockHolder {
  pid: number;
  ageMs: number;
  /** The process that took the lock has ended, even if another one now has its id. */
  isDead: boolean;
}

interface LockOptions {
  giveUpMs?: number;
  /** Other programs read this lock, so it holds the process id and nothing else. */
  isShared?: boolean;
}

function createExclusively(path: string, content: string): boolean {
  try {
    writeFileSync(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    // On a full disk the file is made, and stays empty.
    if (error instanceof Error && 'syscall' in error && error.syscall === 'write') rmSync(path, { force: true });
    throw error;
  }
}

function readLock(path: string): { content: string; ageMs: number } | undefined {
  try {
    return { content: readFileSync(path, 'utf8'), ageMs: Date.now() - statSync(path).mtimeMs };
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Returns the holder of the lock file at this path, or nothing if the lock is free. */
export function lockHolder(path: string): LockHolder | undefined {
  const lock = readLock(path);
  if (!lock) return undefined;
  const { content, ageMs } = lock;
  const pid = Number.parseInt(content, 10);
  const [, began, namespace] = content.split(' ');
  if (began && namespace === processNamespace()) return { pid, ageMs, isDead: !isRunning({ pid, began }) };
  // A process that is younger than the lock cannot have taken it.
  return { pid, ageMs, isDead: ageMs > ABANDONED_MS && runningTimeMs(pid) < ageMs - CLOCK_SLACK_MS };
}

const isAbandoned = (path: string): boolean => lockHolder(path)?.isDead === true;

function takeOver(path: string, content: string): boolean {
  if (!isAbandoned(path)) return false;
  const claim = `${path}.takeover`;
  if (isAbandoned(claim)) rmSync(claim, { force: true });
  if (!createExclusively(claim, `${process.pid}:${randomUUID()}`)) return false;
  try {
    // Another process may have taken the lock over between the first check and the claim.
    if (!isAbandoned(path)) return false;
    const replacement = `${path}.${randomUUID()}`;
    writeFileSync(replacement, content, { flag: 'wx' });
    renameSync(replacement, path);
    return true;
  } finally {
    rmSync(claim, { force: true });
  }
}

/**
 * Returns whether the condition came true in time. It counts its tries, so time in which the process is suspended does
 * not count.
 */
export async function waitFor(
  condition: () => boolean,
  giveUpMs = host().timeouts?.lock ?? GIVE_UP_MS,
): Promise<boolean> {
  for (let waited = 0; !condition(); waited += RETRY_MS) {
    if (waited >= giveUpMs) return false;
    await sleep(RETRY_MS);
  }
  return true;
}

/** Runs `work` while holding `<file>.lock`. */
export async function withLock<T>(
  file: string,
  work: () => T | Promise<T>,
  { giveUpMs, isShared }: LockOptions = {},
): Promise<T> {
  const path = `${file}.lock`;
  const { pid, began } = THIS_PROCESS;
  const content = isShared || !began ? String(pid) : `${pid} ${began} ${processNamespace()}`;
  makeFolder(dirname(path));
  if (!(await waitFor(() => createExclusively(path, content) || takeOver(path, content), giveUpMs))) {
    const holder = lockHolder(path)?.pid || 'unknown';
    const reason = `the lock is held by process ${holder}, so nothing was written. Try again when that process is done.`;
    throw new TendError(reason, { rule: 'locked', place: { file: path } });
  }
  const release = (): void => {
    if (readLock(path)?.content === content) rmSync(path, { force: true });
  };
  process.once('exit', release);
  try {
    return await work();
  } finally {
    process.off('exit', release);
    release();
  }
}
