import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { TendError } from '../../base/errors.ts';
import { stampOf, statOf } from '../../base/files.ts';
import { MAX_SOUGHT } from '../../base/text.ts';

/** A longer line comes in pieces, cut at multiples of this, so that no call depends on the length of a line. */
const PIECE = 4096;
const CHUNK = 1024 * 1024;
const SAMPLE = 512;
const NEWLINE = 10;
const MAX_CHARACTER_BYTES = 4;

/** Matches the text's UTF-8 in bytes that were read as Latin-1, so that the place of a match is its offset. */
function bytePattern(text: string): RegExp {
  const bytesOf = (form: string): string => Buffer.from(form).toString('hex').replace(/../g, '\\x$&');
  const eitherCase = (character: string): string =>
    [...new Set([character, character.toLowerCase(), character.toUpperCase()])].map(bytesOf).join('|');
  return new RegExp([...text.slice(0, MAX_SOUGHT)].map((character) => `(?:${eitherCase(character)})`).join(''), 'g');
}

/**
 * A log of any size, addressed by the offsets of its lines. There is no index and no copy: what is shown is read when
 * it is shown, so the end of a large file is as near as its start.
 */
export class LogFile {
  size = 0;
  /** Changes whenever the file does. */
  stamp = '';
  /** Goes up whenever the file was replaced, cut or rewritten, after which earlier offsets mean nothing. */
  generation = 0;
  /** There is no such file now. What it last held is still read. */
  isGone = false;
  private readonly path: string;
  private descriptor: number | undefined;
  private sample: Buffer = Buffer.alloc(0);
  private cache: { start: number; bytes: Buffer } | undefined;

  constructor(path: string, name = path) {
    this.path = path;
    if (statOf(path)?.isFile() === false) throw new TendError('not a regular file.', { place: { file: name } });
  }

  /** Looks at the file again. While it is missing, as in a rotation, the last one stays. */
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
    const isRewritten = stats.size < this.size || !this.sampled().equals(this.sample);
    if (this.stamp && (isOther || isRewritten)) this.generation++;
    Object.assign(this, { stamp, size: stats.size, cache: undefined });
    this.sample = this.sampled();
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

  /** The line that starts here, and where the next does. A character that is still being written is held back. */
  lineAt(start: number): { text: string; next: number } {
    const limit = Math.ceil(start / PIECE + 1) * PIECE;
    const newline = this.near(start, limit).indexOf(NEWLINE);
    const next = newline >= 0 ? start + newline + 1 : limit < this.size ? this.characterAt(limit) : this.size;
    const text = new TextDecoder('utf-8', { ignoreBOM: start > 0 }).decode(this.near(start, next), { stream: true });
    return { text: text.replace(/\r?\n?$/, ''), next };
  }

  /** The start of the line that holds this byte. */
  startOf(offset: number): number {
    const aligned = Math.max(0, Math.floor(offset / PIECE) - 1) * PIECE;
    const from = Math.max(0, aligned - PIECE);
    const newline = this.near(from, offset).lastIndexOf(NEWLINE);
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

  /** The nearest line that holds the text: from `offset` on, or before it, in either case. */
  async find(text: string, offset: number, step: 1 | -1): Promise<number | undefined> {
    const wanted = bytePattern(text);
    const { generation } = this;
    for (
      let edge = offset;
      (step > 0 ? edge < this.size : edge > 0) && generation === this.generation;
      edge += step * CHUNK
    ) {
      const [from, to] = step > 0 ? [edge, edge + CHUNK] : [Math.max(0, edge - CHUNK), edge];
      const chunk = this.read(from, to + MAX_CHARACTER_BYTES * text.length).toString('latin1');
      let at = -1;
      for (const { index } of chunk.matchAll(wanted)) {
        if (from + index >= to) break;
        at = index;
        if (step > 0) break;
      }
      if (at >= 0) return this.startOf(from + at);
      await breathe();
    }
    return undefined;
  }

  /** The first and the last bytes that were there, by which a rewrite is told from an append. */
  private sampled(): Buffer {
    return Buffer.concat([this.read(0, SAMPLE), this.read(Math.max(0, this.size - SAMPLE), this.size)]);
  }

  /** The start of the character that holds this byte. */
  private characterAt(offset: number): number {
    const bytes = this.near(offset - 3, offset + 1);
    const first = bytes.findLastIndex((byte) => byte >> 6 !== 2);
    return first < 0 ? offset : offset - 3 + first;
  }

  private near(start: number, end: number): Buffer {
    let { cache } = this;
    if (!cache || start < cache.start || Math.min(end, this.size) > cache.start + cache.bytes.length) {
      const from = Math.max(0, start - 4 * PIECE);
      cache = { start: from, bytes: this.read(from, end + 4 * PIECE) };
      this.cache = cache;
    }
    return cache.bytes.subarray(start - cache.start, end - cache.start);
  }
}
