import { mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const NEWLINE = 10;

/** A log that has been rotated is several files, one after the other. Each is a part, with its range of the log's offsets. */
export interface Part {
  descriptor: number;
  start: number;
  end: number;
}

/** Fills the buffer with the log's bytes from `start` on. Where a file is shorter than its part, line breaks stand in. */
export function readParts(parts: Part[], start: number, bytes: Buffer): Buffer {
  const end = Math.min(start + bytes.length, parts.at(-1)?.end ?? 0);
  for (const part of parts) {
    const [from, to] = [Math.max(start, part.start), Math.min(end, part.end)];
    if (from >= to) continue;
    const count = readSync(part.descriptor, bytes, from - start, to - from, from - part.start);
    bytes.fill(NEWLINE, from - start + count, to - start);
  }
  return bytes.subarray(0, Math.max(0, end - start));
}

export function countNewlines(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) count++;
  return count;
}

/** Opens a file that has no name, so that nothing is left behind however the program ends. */
export function openScratchFile(): number {
  const folder = mkdtempSync(join(tmpdir(), 'tend-log-'));
  const descriptor = openSync(join(folder, 'log'), 'w+');
  rmSync(folder, { recursive: true });
  return descriptor;
}
