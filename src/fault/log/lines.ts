import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { TendError } from '../../base/errors.ts';
import { stampOf, statOf } from '../../base/files.ts';
import { MAX_SEARCH_LENGTH } from '../../base/text.ts';

/** A longer line is split at multiples of this many bytes, so that no call's cost depends on the length of a line. */
const PIECE = 4096;
const CHUNK = 1024 * 1024;
const SAMPLE = 512;
const NEWLINE = 10;
const MAX_CHARACTER_BYTES = 4;

/** Returns a pattern for the text's UTF-8 bytes decoded as Latin-1, so that the index of a match is a byte offset. */
function bytePattern(text: string): RegExp {
  const bytesOf = (form: string): string => Buffer.from(form).toString('hex').replace(/../g, '\\x$&');
  const eitherCase = (character: string): string =>
    [...new Set([character, character.toLowerCase(), character.toUpperCase()])].map(bytesOf).join('|');
  return new RegExp(
    [...text.slice(0, MAX_SEARCH_LENGTH)].map((character) => `(?:${eitherCase(character)})`).join(''),
    'g',
  );
}

/**
 * Reads a log of any size by the byte offsets of its lines. It keeps no index or copy, and reads only what is shown, so
 * the end of a large file is as quick to reach as its start.
 */
export class LogFile {
  size = 0;
  /** The stamp changes whenever the file does. */
  stamp = '';
  /** The generation increases when the file is replaced, truncated or rewritten. Earlier offsets are then invalid. */
  generation = 0;
  /** The file no longer exists. Its last content can still be read. */
  isGone = false;
  private readonly path: string;
  private descriptor: number | undefined;
  private sample: Buffer = Buffer.alloc(0);
  private cache: { start: number; bytes: Buffer } | undefined;

  constructor(path: string, name = path) {
    this.path = path;
    if (statOf(path)?.isFile() === false) throw new TendError('not a regular file.', { place: { file: name } });
  }

  /** Checks the file for changes. While it is missing, as during log rotation, the previous file stays open. */
  refresh(): void {
    const stamp = stampOf([this.path]);
    const stats = statOf(this.path);
    this.isGone = !stats?.isFile();
    if (stamp === this.stamp || !stats?.isFile()) return;
    const isOther = this.descriptor === undefined || fstatSync(this.descriptor).ino !== stats.ino;
    if (isOther) {
      const descriptor = openSync(this.path, 'r');
      this.close();
      this.descriptor = descriptor;
    }
    const isRewritten = stats.size < this.size || !this.readSample().equals(this.sample);
    if (this.stamp && (isOther || isRewritten)) this.generation++;
    Object.assign(this, { stamp, size: stats.size, cache: undefined });
    this.sample = this.readSample();
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  read(start: number, end: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, this.size) - start));
    return bytes.subarray(
      0,
      this.descriptor === undefined ? 0 : readSync(this.descriptor, bytes, 0, bytes.length, start),
    );
  }

  /** Returns the line at `start` and the offset of the next one. A partly written character is left out. */
  lineAt(start: number): { text: string; next: number } {
    const limit = Math.ceil(start / PIECE + 1) * PIECE;
    const newline = this.readCached(start, limit).indexOf(NEWLINE);
    let next = this.size;
    if (newline >= 0) next = start + newline + 1;
    else if (limit < this.size) next = this.characterAt(limit);
    const text = new TextDecoder('utf-8', { ignoreBOM: start > 0 }).decode(this.readCached(start, next), {
      stream: true,
    });
    return { text: text.replace(/\r?\n?$/, ''), next };
  }

  /** Returns the offset of the line that contains this byte. */
  startOf(offset: number): number {
    const aligned = Math.max(0, Math.floor(offset / PIECE) - 1) * PIECE;
    const from = Math.max(0, aligned - PIECE);
    const newline = this.readCached(from, offset).lastIndexOf(NEWLINE);
    let start = newline >= 0 || aligned === 0 ? from + newline + 1 : this.characterAt(aligned);
    for (let { next } = this.lineAt(start); next <= offset && next > start; { next } = this.lineAt(start)) start = next;
    return start;
  }

  countLines(start: number, end: number): number {
    let count = 0;
    for (let from = start; from < end; from += CHUNK) {
      const bytes = this.read(from, Math.min(end, from + CHUNK));
      for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) count++;
    }
    return count;
  }

  /**
   * Returns the offset of the nearest line that contains the text, ignoring case. It searches forwards from `offset` if
   * `step` is 1, and backwards if it is -1.
   */
  async find(text: string, offset: number, step: 1 | -1): Promise<number | undefined> {
    const wanted = bytePattern(text);
    const { generation } = this;
    for (
      let edge = offset;
      (step > 0 ? edge < this.size : edge > 0) && generation === this.generation;
      edge += step * CHUNK
    ) {
      const from = step > 0 ? edge : Math.max(0, edge - CHUNK);
      const to = step > 0 ? edge + CHUNK : edge;
      const chunk = this.read(from, to + MAX_CHARACTER_BYTES * text.length).toString('latin1');
      let at = -1;
      for (const { index } of chunk.matchAll(wanted)) {
        if (from + index >= to) break;
        at = index;
        if (step > 0) break;
      }
      if (at >= 0) return this.startOf(from + at);
      await yieldToEventLoop();
    }
    return undefined;
  }

  /** Returns the first and last bytes of the known content. They change in a rewrite, but not in an append. */
  private readSample(): Buffer {
    return Buffer.concat([this.read(0, SAMPLE), this.read(Math.max(0, this.size - SAMPLE), this.size)]);
  }

  /** Returns the offset of the character that contains this byte. */
  private characterAt(offset: number): number {
    const bytes = this.readCached(offset - 3, offset + 1);
    const first = bytes.findLastIndex((byte) => byte >> 6 !== 2);
    return first < 0 ? offset : offset - 3 + first;
  }

  private readCached(start: number, end: number): Buffer {
    let { cache } = this;
    if (!cache || start < cache.start || Math.min(end, this.size) > cache.start + cache.bytes.length) {
      const from = Math.max(0, start - 4 * PIECE);
      cache = { start: from, bytes: this.read(from, end + 4 * PIECE) };
      this.cache = cache;
    }
    return cache.bytes.subarray(start - cache.start, end - cache.start);
  }
}
