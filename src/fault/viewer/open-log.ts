import { statOf } from '../../base/files.ts';
import { DAY_MS } from '../../base/times.ts';
import { isContinuation, type Layout, layoutOf } from '../../ia/matching/messages.ts';
import { MAX_MESSAGE_BYTES } from './blocks.ts';
import { type Stamp, stampOfLine, timeOfStamp } from './line-times.ts';
import { LogFile, PIECE } from './log-file.ts';

const SAMPLE = 2 * PIECE;
/** The search for a line's time gives up after this many messages that have none, or this many bytes of one message. */
const MAX_UNSTAMPED = 500;
const MAX_UNSTAMPED_BYTES = 4 * 1024 * 1024;
const MAX_REMEMBERED = 200_000;

export interface NamedLog {
  path: string;
  /** Messages and merged views call the log by this name. */
  name: string;
}

/** Reads a log file as messages that have times. */
export class OpenLog {
  readonly path: string;
  readonly name: string;
  readonly file: LogFile;
  layout: Layout = 'plain';
  private sampled = '';
  private latestTime: number | undefined;
  private readonly stamps = new Map<number, Stamp | undefined>();

  constructor({ path, name }: NamedLog) {
    this.path = path;
    this.name = name;
    this.file = new LogFile(path, name);
  }

  /** What has been worked out about the log's lines holds for as long as this stays the same. */
  get epoch(): string {
    return `${this.file.generation} ${this.layout}`;
  }

  /** No line is later than this. It gives a year to the stamps that have none. */
  get horizon(): number {
    if (this.latestTime === undefined) {
      const written = statOf(this.path)?.mtimeMs ?? Date.now();
      const last = this.lastStamp();
      this.latestTime = last ? timeOfStamp(last, written + 2 * DAY_MS) : written;
    }
    return this.latestTime + 31 * DAY_MS;
  }

  refresh(): void {
    const { file } = this;
    const { end, generation } = file;
    file.refresh();
    if (file.end !== end || file.generation !== generation) {
      this.stamps.clear();
      this.latestTime = undefined;
    }
    const sampled = `${file.generation} ${Math.min(SAMPLE, file.end - file.start)}`;
    if (sampled !== this.sampled)
      this.layout = layoutOf(this.path, file.read(file.start, file.start + SAMPLE).toString());
    this.sampled = sampled;
  }

  /** Returns the offset of the first line of the message that this line belongs to. */
  messageStart(offset: number): number {
    const { file, layout } = this;
    let at = offset;
    while (offset - at < MAX_MESSAGE_BYTES) {
      if (at <= file.start || !isContinuation(file.lineAt(at).text, layout)) return at;
      at = file.startOf(at - 1);
    }
    return offset;
  }

  /** Returns the stamp of the line or, if it has none, of the nearest line above. */
  stampAt(offset: number): Stamp | undefined {
    const { file, stamps, layout } = this;
    if (stamps.size > MAX_REMEMBERED) stamps.clear();
    const passed: number[] = [];
    let stamp: Stamp | undefined;
    for (
      let at = offset, messages = 0;
      messages < MAX_UNSTAMPED && offset - at < MAX_UNSTAMPED_BYTES;
      at = file.startOf(at - 1)
    ) {
      const isKnown = stamps.has(at);
      const { text } = file.lineAt(at);
      const isFirst = !isKnown && !isContinuation(text, layout);
      stamp = isFirst ? stampOfLine(text) : stamps.get(at);
      messages += Number(isFirst);
      passed.push(at);
      if (stamp || isKnown || at <= file.start) break;
    }
    for (const at of passed) stamps.set(at, stamp);
    return stamp;
  }

  lastStamp(): Stamp | undefined {
    const { file } = this;
    return file.end > file.start ? this.stampAt(file.startOf(file.end - 1)) : undefined;
  }

  /** Lines above the first stamp come before any time. */
  timeAt(offset: number): number {
    const stamp = this.stampAt(offset);
    return stamp ? timeOfStamp(stamp, this.horizon) : -Infinity;
  }

  /** Returns the offset of the first line at or after the time, by bisection. The log's times must mostly run forward. */
  offsetAt(time: number): number {
    const { file } = this;
    let [low, high] = [file.start, file.end];
    while (low < high) {
      const middle = Math.max(low, file.startOf(Math.floor((low + high) / 2)));
      if (this.timeAt(middle) >= time) high = middle;
      else low = Math.max(middle + 1, file.lineAt(middle).next);
    }
    return low;
  }
}
