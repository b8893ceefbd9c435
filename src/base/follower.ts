import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { TendError } from './errors.ts';
import { namesIn, statOf } from './files.ts';
import { sha256 } from './hash.ts';

const CHUNK_BYTES = 256 * 1024;
const SAMPLE_BYTES = 256;
const NEWLINE = 10;

/** A position is the end of the last line that was read. `sample` tells a file from another with the same inode. */
export interface Position {
  inode: number;
  offset: number;
  sample: string;
}

/** Reads the lines that are added to a file, through rotation and truncation. */
export class FileFollower {
  private readonly path: string;
  private descriptor: number | undefined;
  private offset = 0;
  private sample = sha256('');

  /** A position's file is looked for beside the path too, since it may have been rotated meanwhile. */
  constructor(path: string, name: string, from: Position | 'start' | 'end') {
    this.path = path;
    const stats = statOf(path);
    if (stats && !stats.isFile())
      throw new TendError('it is not a regular file. Name a log file.', { place: { file: name } });
    if (from === 'end' && stats) this.open(path, stats.size);
    if (typeof from === 'string') return;
    const siblings = namesIn(dirname(path)).filter((each) => each.startsWith(basename(path)));
    const earlier = siblings.map((each) => join(dirname(path), each)).find((each) => statOf(each)?.ino === from.inode);
    if (earlier) this.open(earlier, from.offset);
    if (earlier && this.sample !== from.sample) this.open(path, 0);
  }

  get position(): Position {
    const { descriptor, offset, sample } = this;
    return { inode: descriptor === undefined ? 0 : fstatSync(descriptor).ino, offset, sample };
  }

  /** Returns some of the new lines, or nothing if there are none yet. A line that is longer than a chunk is split. */
  read(): Buffer | undefined {
    const stats = statOf(this.path);
    // A writer keeps the old file until it is told to reopen, which shows when the new one gets content.
    const isReplaced = Boolean(stats?.isFile() && stats.size > 0 && stats.ino !== this.position.inode);
    if (this.sampleAt(this.offset) !== this.sample) this.moveTo(0);
    const bytes = this.bytesAt(this.offset, CHUNK_BYTES);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    const length = end > 0 || (bytes.length < CHUNK_BYTES && !isReplaced) ? end : bytes.length;
    if (length > 0) {
      this.moveTo(this.offset + length);
      return end > 0 ? bytes.subarray(0, end) : Buffer.concat([bytes, Buffer.from('\n')]);
    }
    if (!isReplaced) return undefined;
    this.open(this.path, 0);
    return this.read();
  }

  private open(path: string, offset: number): void {
    const descriptor = openSync(path, 'r');
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = descriptor;
    this.moveTo(offset);
  }

  private moveTo(offset: number): void {
    this.offset = offset;
    this.sample = this.sampleAt(offset);
  }

  private sampleAt(offset: number): string {
    const start = Math.max(0, offset - SAMPLE_BYTES);
    return sha256(this.bytesAt(start, offset - start).toString('latin1'));
  }

  private bytesAt(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, this.descriptor === undefined ? 0 : readSync(this.descriptor, bytes, 0, length, start));
  }
}
