import { closeSync, fstatSync, openSync, writeSync } from 'node:fs';
import { TendError } from '../../base/errors.ts';
import { stampOf, statOf } from '../../base/files.ts';
import { countNewlines, NEWLINE, openScratchFile, type Part, readParts } from './parts.ts';
import { isGzip, whyNotText } from './text-check.ts';
import { Unpacking } from './unpacking.ts';

/** A longer line is split at multiples of this many bytes, so that no call's cost depends on the length of a line. */
export const PIECE = 4096;
const SAMPLE = 512;
const SAME_START = 64;
const KEPT_BYTES = 2 * 1024 * 1024;
const MAX_PARTS = 20;

const scratch = Buffer.allocUnsafe(256 * 1024);
const readPart = (part: Part, from: number, count: number): Buffer =>
  readParts([part], part.start + Math.max(0, from), Buffer.allocUnsafe(count));

/** Returns the first and last bytes of a part. They change in a rewrite, but not in an append. */
const sampleOf = (part: Part): Buffer =>
  Buffer.concat([readPart(part, 0, SAMPLE), readPart(part, part.end - part.start - SAMPLE, SAMPLE)]);

/**
 * Reads a log of any size by the byte offsets of its lines. It reads only what is asked for, so the end of a large file
 * is as quick to reach as its start. After a rotation, the new file's offsets follow those of the old one.
 */
export class LogFile {
  parts: Part[] = [];
  /** The stamp changes whenever the file does. */
  stamp = '';
  /** The generation increases when text has been lost, as in a truncation. Only what was kept still has its offsets. */
  generation = 0;
  /** The file no longer exists. Its last content can still be read. */
  isGone = false;
  hasRotated = false;
  unpacking: Unpacking | undefined;
  private readonly path: string;
  private readonly name: string;
  private isChecked = false;
  private sample: Buffer = Buffer.alloc(0);
  private cache: { start: number; bytes: Buffer } | undefined;
  private kept: { start: number; bytes: Buffer; around: number } | undefined;

  constructor(path: string, name = path) {
    this.path = path;
    this.name = name;
    if (statOf(path)?.isFile() === false) throw new TendError('not a regular file.', { place: { file: name } });
  }

  get start(): number {
    return this.parts[0]?.start ?? 0;
  }

  get end(): number {
    return this.parts.at(-1)?.end ?? 0;
  }

  /** Checks the file for changes. While it is missing, as during log rotation, the previous file stays open. */
  refresh(): void {
    const { unpacking } = this;
    if (unpacking) this.stamp = `${unpacking.size} ${unpacking.isDone}`;
    else this.followPath();
    const last = this.parts.at(-1);
    if (!last) return;
    const end = last.start + fstatSync(last.descriptor).size;
    if (end > last.end) {
      last.end = end;
      this.cache = undefined;
      this.sample = sampleOf(last);
      const { kept } = this;
      if (kept && kept.bytes.length < KEPT_BYTES) kept.bytes = this.read(kept.start, kept.start + KEPT_BYTES);
    }
    if (!this.isChecked && last.end > last.start) this.checkStart(last);
  }

  /** Copies the text around an offset, so that it can still be read if the file is truncated. Without one, none is kept. */
  keepAround(offset: number | undefined): void {
    if (offset === undefined) this.kept = undefined;
    else if (!this.kept || Math.abs(offset - this.kept.around) > KEPT_BYTES / 4) {
      const start = this.startOf(Math.max(this.start, offset - KEPT_BYTES / 2));
      this.kept = { start, bytes: this.read(start, start + KEPT_BYTES), around: offset };
    }
  }

  close(): void {
    this.unpacking?.stop();
    this.setParts([]);
  }

  read(start: number, end: number): Buffer {
    return readParts(this.parts, start, Buffer.allocUnsafe(Math.max(0, Math.min(end, this.end) - start)));
  }

  /** Returns the line at `start` and the offset of the next one. A partly written character is left out. */
  lineAt(start: number): { text: string; next: number; isWhole: boolean } {
    const limit = Math.ceil(start / PIECE + 1) * PIECE;
    const newline = this.readCached(start, limit).indexOf(NEWLINE);
    let next = this.end;
    if (newline >= 0) next = start + newline + 1;
    else if (limit < this.end) next = this.characterAt(limit);
    const bytes = this.readCached(start, next);
    const text = newline >= 0 ? bytes.toString() : new TextDecoder().decode(bytes, { stream: true });
    return { text: text.replace(/^\uFEFF|\r?\n?$/g, ''), next, isWhole: newline >= 0 };
  }

  /** A later piece of a long line starts in the middle of it. */
  isLineStart(offset: number): boolean {
    return offset <= this.start || this.readCached(offset - 1, offset)[0] === NEWLINE;
  }

  /** Returns the offset of the line that contains this byte. */
  startOf(offset: number): number {
    const aligned = Math.max(0, Math.floor(offset / PIECE) - 1) * PIECE;
    const from = Math.max(this.start, aligned - PIECE);
    const newline = this.readCached(from, offset).lastIndexOf(NEWLINE);
    let start = newline >= 0 || from === this.start ? from + newline + 1 : this.characterAt(aligned);
    if (offset - start < PIECE - 3) return start;
    for (let { next } = this.lineAt(start); next <= offset && next > start; { next } = this.lineAt(start)) start = next;
    return start;
  }

  countLines(start: number, end: number): number {
    let count = 0;
    for (let from = start; from < end; from += scratch.length)
      count += countNewlines(readParts(this.parts, from, scratch.subarray(0, end - from)));
    return count;
  }

  private followPath(): void {
    const stamp = stampOf([this.path]);
    const stats = statOf(this.path);
    this.isGone = !stats?.isFile();
    if (stamp === this.stamp || !stats?.isFile()) return;
    this.stamp = stamp;
    const last = this.parts.at(-1);
    const old = last && fstatSync(last.descriptor);
    const isSameFile = old?.ino === stats.ino;
    if (last && isSameFile && stats.size >= last.end - last.start && sampleOf(last).equals(this.sample)) return;
    if (!old || isSameFile || (old.nlink === 0 && this.startsAsBefore(last))) this.startAgain(this.keptParts());
    // Until a program is told of a rotation, it goes on writing to the old file, and the new one stays empty.
    else if (stats.size > 0) {
      last.end = last.start + old.size;
      if (this.parts.length >= MAX_PARTS) this.generation++;
      this.addPart(this.parts.slice(1 - MAX_PARTS));
    }
  }

  /** An editor or a copy replaces a file with one that has the same start. A rotation does not. */
  private startsAsBefore(last: Part): boolean {
    const descriptor = openSync(this.path, 'r');
    const start = readPart(last, 0, SAME_START);
    const isSame = readPart({ descriptor, start: 0, end: start.length }, 0, SAME_START).equals(start);
    closeSync(descriptor);
    return isSame;
  }

  private keptParts(): Part[] {
    if (!this.kept) return [];
    const { start, bytes } = this.kept;
    const descriptor = openScratchFile();
    return [{ descriptor, start, end: start + writeSync(descriptor, bytes) }];
  }

  private startAgain(kept: Part[]): void {
    if (this.parts.length > 0) this.generation++;
    this.addPart(kept);
  }

  private addPart(earlier: Part[]): void {
    const last = earlier.at(-1);
    if (last && last.end > last.start && readPart(last, last.end - last.start - 1, 1)[0] !== NEWLINE) last.end++;
    const start = last?.end ?? 0;
    this.hasRotated = start > 0;
    this.setParts([...earlier, { descriptor: openSync(this.path, 'r'), start, end: start }]);
  }

  private setParts(parts: Part[]): void {
    for (const part of this.parts) if (!parts.includes(part)) closeSync(part.descriptor);
    Object.assign(this, { parts, cache: undefined, sample: Buffer.alloc(0) });
  }

  private checkStart(part: Part): void {
    const start = readPart(part, 0, PIECE);
    if (isGzip(start) && !this.unpacking) {
      this.unpacking = new Unpacking(this.path);
      this.setParts([{ descriptor: this.unpacking.descriptor, start: 0, end: 0 }]);
      return;
    }
    const problem = whyNotText(start);
    if (problem) throw new TendError(problem, { place: { file: this.name } });
    this.isChecked = true;
  }

  /** Returns the offset of the character that contains this byte. */
  private characterAt(offset: number): number {
    const bytes = this.readCached(offset - 3, offset + 1);
    const first = bytes.findLastIndex((byte) => byte >> 6 !== 2);
    return first < 0 ? offset : offset - 3 + first;
  }

  private readCached(start: number, end: number): Buffer {
    let { cache } = this;
    if (!cache || start < cache.start || Math.min(end, this.end) > cache.start + cache.bytes.length) {
      const from = Math.max(this.start, start - 4 * PIECE);
      cache = { start: from, bytes: this.read(from, end + 4 * PIECE) };
      this.cache = cache;
    }
    return cache.bytes.subarray(start - cache.start, end - cache.start);
  }
}
