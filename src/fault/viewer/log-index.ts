import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { BLOCK, type Block, MAX_MESSAGE_BYTES, scanBlock } from './blocks.ts';
import { type Conditions, choosesAll } from './conditions.ts';
import type { OpenLog } from './open-log.ts';
import { countNewlines } from './parts.ts';
import { scanInBackground } from './scanning.ts';

const BLOCKS_AT_ONCE = 16;
/** The thread stands idle between two jobs while a frame is drawn, so the jobs that nobody waits for are larger. */
const BACKGROUND_BLOCKS = 128;
/** Counting the lines of a large log waits this long, so that it does not hold up the first frame. */
const FIRST_FRAME_MS = 300;

/** The answer depends on a block that has not been scanned yet. Asking has moved that block to the front. */
export const UNKNOWN = 'unknown';
export type Unknown = typeof UNKNOWN;

export interface IndexOptions {
  /** Only the blocks that are asked for are scanned, so there is no count. */
  isLazy?: boolean;
  onProgress(wasAskedFor: boolean): void;
}

const blockOf = (offset: number): number => Math.floor(offset / BLOCK);

/** Knows which lines of one log meet some conditions. It finds that out in the background, starting where it is asked. */
export class LogIndex {
  /** This says why the scan has stopped. */
  problem: string | undefined;
  /** Text that has been appended lies beyond this offset until it has been scanned. */
  end: number;
  private readonly log: OpenLog;
  private readonly conditions: Conditions;
  private readonly options: IndexOptions;
  private readonly choosesAll: boolean;
  private readonly blocks: (Block | undefined)[] = [];
  private wanted: { number: number; step: 1 | -1 } | undefined;
  private counted: { offset: number; count: number } | undefined;
  private isScanning = false;
  private isClosed = false;

  constructor(log: OpenLog, conditions: Conditions, options: IndexOptions) {
    this.log = log;
    this.conditions = conditions;
    this.options = options;
    this.choosesAll = choosesAll(conditions);
    this.end = log.file.end;
    this.refresh();
  }

  /** This counts the chosen lines that have been found so far. */
  get count(): number {
    return this.blocks.reduce((sum, block) => sum + (block?.count ?? 0), 0);
  }

  /** This many bytes have not been scanned yet. Text that has just been appended does not count. */
  get bytesLeft(): number {
    const { start } = this.log.file;
    let left = 0;
    for (let number = blockOf(start); number * BLOCK < this.end; number++)
      if (!this.blocks[number]) left += Math.min(BLOCK, this.end - number * BLOCK);
    return left;
  }

  /** Takes in that the log has grown. */
  refresh(): void {
    if (this.choosesAll) this.end = this.log.file.end;
    if (!this.isScanning && !this.problem) void this.scan();
  }

  close(): void {
    this.isClosed = true;
  }

  /** Returns the first chosen line at or after the offset. */
  firstFrom(offset: number): number | undefined | Unknown {
    const { file } = this.log;
    if (this.choosesAll) return offset < this.end ? offset : undefined;
    for (let number = blockOf(offset); number * BLOCK < this.end; number++) {
      const ranges = this.blocks[number]?.ranges;
      if (!ranges) return this.want(number, 1);
      const base = number * BLOCK;
      const at = ranges.findIndex((edge, index) => index % 2 === 1 && base + edge > offset);
      if (at < 0) continue;
      const first = base + (ranges[at - 1] ?? 0);
      return first <= offset ? offset : Math.max(offset, file.startOf(first));
    }
    return undefined;
  }

  /** Returns the last chosen line that starts before the offset. */
  lastBefore(wantedOffset: number): number | undefined | Unknown {
    const { file } = this.log;
    const offset = Math.min(wantedOffset, this.end);
    if (offset <= file.start) return undefined;
    if (this.choosesAll) return file.startOf(offset - 1);
    for (let number = blockOf(offset - 1); number >= blockOf(file.start); number--) {
      const ranges = this.blocks[number]?.ranges;
      if (!ranges) return this.want(number, -1);
      const base = number * BLOCK;
      const at = ranges.findLastIndex((edge, index) => index % 2 === 0 && base + edge < offset);
      if (at >= 0) return file.startOf(Math.min(offset, base + (ranges[at + 1] ?? 0)) - 1);
    }
    return undefined;
  }

  /** Counts the chosen lines before the offset, or returns undefined while that is not known. */
  countBefore(offset: number): number | undefined {
    const { file } = this.log;
    const { counted } = this;
    // The rows of a screen ask one after the other, so each needs to count only from the one before.
    if (this.choosesAll && counted && Math.abs(counted.offset - offset) < BLOCK) {
      const count = counted.count + file.countLines(counted.offset, offset) - file.countLines(offset, counted.offset);
      this.counted = { offset, count };
      return count;
    }
    let count = 0;
    for (let number = blockOf(file.start); number < blockOf(offset); number++) {
      if (this.blocks[number]?.end !== (number + 1) * BLOCK) return undefined;
      count += this.blocks[number]?.count ?? 0;
    }
    this.counted = { offset, count: count + this.countInBlock(offset) };
    return this.counted.count;
  }

  private countInBlock(offset: number): number {
    const { file } = this.log;
    const base = offset - (offset % BLOCK);
    const start = Math.max(file.start, base);
    if (this.choosesAll) return file.countLines(start, offset);
    const bytes = file.read(start, offset);
    const ranges = this.blocks[blockOf(offset)]?.ranges ?? [];
    // A line that began in the block before has been counted there.
    let count = ranges[0] === 0 && base < offset && file.startOf(base) < base ? -1 : 0;
    for (let at = 0; at < ranges.length && base + (ranges[at] ?? 0) < offset; at += 2) {
      const chosen = bytes.subarray(base - start + (ranges[at] ?? 0), base - start + (ranges[at + 1] ?? 0));
      count += Math.max(1, countNewlines(chosen));
    }
    return count;
  }

  private want(number: number, step: 1 | -1): Unknown {
    this.wanted = { number, step };
    this.refresh();
    return UNKNOWN;
  }

  private missingFrom(first: number, step: 1 | -1, most = BLOCKS_AT_ONCE): number[] {
    const { start, end } = this.log.file;
    const missing: number[] = [];
    for (let at = first; at >= blockOf(start) && at * BLOCK < end && missing.length < most; at += step)
      if ((this.blocks[at]?.logEnd ?? 0) < Math.min(end, (at + 1) * BLOCK + (this.choosesAll ? 0 : MAX_MESSAGE_BYTES)))
        missing.push(at);
    return missing;
  }

  private nextBlocks(): number[] {
    const { wanted, end, log } = this;
    this.wanted = undefined;
    const asked = wanted ? this.missingFrom(wanted.number, wanted.step) : [];
    if (asked.length > 0) return asked;
    const appended =
      end < log.file.end ? this.missingFrom(blockOf(Math.max(log.file.start, end - MAX_MESSAGE_BYTES)), 1) : [];
    if (appended.length > 0 || this.options.isLazy) return appended;
    return this.missingFrom(blockOf(log.file.start), 1, this.choosesAll ? BLOCKS_AT_ONCE : BACKGROUND_BLOCKS);
  }

  private async scan(): Promise<void> {
    const { log, conditions } = this;
    this.isScanning = true;
    // Whoever made the index is about to ask for the lines in view, and those should come first.
    if (!this.choosesAll) await nextTurn();
    else if (this.blocks.length === 0 && this.end > BLOCKS_AT_ONCE * BLOCK) await sleep(FIRST_FRAME_MS);
    while (!this.isClosed && !this.problem) {
      const wasAskedFor = this.wanted !== undefined;
      const job = { parts: log.file.parts, layout: log.layout, conditions, blocks: this.nextBlocks() };
      if (job.blocks.length === 0) break;
      // Counting lines is quick, and needs no thread.
      const reply = this.choosesAll
        ? { blocks: job.blocks.map((number) => scanBlock(job, number)) }
        : await scanInBackground(job);
      if ('problem' in reply) this.problem = reply.problem;
      else for (const block of reply.blocks) this.blocks[block.number] = block;
      for (
        let last = this.blocks[blockOf(this.end)];
        last && last.end > this.end;
        last = this.blocks[blockOf(this.end)]
      )
        this.end = last.end;
      if (this.choosesAll) await nextTurn();
      if (!this.isClosed) this.options.onProgress(wasAskedFor || this.wanted !== undefined);
    }
    this.isScanning = false;
  }
}
