import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, TendError } from './errors.ts';
import { makeFolder } from './files.ts';
import { isAlive } from './processes.ts';

// repovine's protocol and timings, so that both programs can write one store.
const RETRY_MS = 50;
const GIVE_UP_MS = 15_000;
const ABANDONED_MS = 10_000;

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

function holderOf(path: string): { pid: number; ageMs: number } | undefined {
  try {
    return { pid: Number.parseInt(readFileSync(path, 'utf8'), 10), ageMs: Date.now() - statSync(path).mtimeMs };
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function isAbandoned(path: string): boolean {
  const holder = holderOf(path);
  return holder !== undefined && holder.ageMs > ABANDONED_MS && !isAlive(holder.pid);
}

function takeOver(path: string): boolean {
  if (!isAbandoned(path)) return false;
  const claim = `${path}.takeover`;
  if (isAbandoned(claim)) rmSync(claim, { force: true });
  if (!createExclusively(claim, `${process.pid}:${randomUUID()}`)) return false;
  try {
    // Another taker may have finished between our first look and our claim.
    if (!isAbandoned(path)) return false;
    const replacement = `${path}.${randomUUID()}`;
    writeFileSync(replacement, String(process.pid), { flag: 'wx' });
    renameSync(replacement, path);
    return true;
  } finally {
    rmSync(claim, { force: true });
  }
}

/** Runs `work` while holding `<file>.lock`. */
export async function withLock<T>(file: string, work: () => T | Promise<T>, giveUpMs = GIVE_UP_MS): Promise<T> {
  const path = `${file}.lock`;
  const deadline = Date.now() + giveUpMs;
  makeFolder(dirname(path));
  while (!createExclusively(path, String(process.pid)) && !takeOver(path)) {
    if (Date.now() > deadline) {
      const holder = holderOf(path)?.pid || 'unknown';
      const reason = `the lock is held by process ${holder}, so nothing was written. Try again when that process is done.`;
      throw new TendError(reason, { rule: 'locked', place: { file: path } });
    }
    await sleep(RETRY_MS);
  }
  const release = (): void => {
    if (holderOf(path)?.pid === process.pid) rmSync(path, { force: true });
  };
  process.once('exit', release);
  try {
    return await work();
  } finally {
    process.off('exit', release);
    release();
  }
}
