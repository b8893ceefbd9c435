import { EventEmitter, once } from 'node:events';
import { TendError } from '../../base/errors.ts';
import type { Conditions } from './conditions.ts';
import { LogIndex, UNKNOWN, type Unknown } from './log-index.ts';
import type { OpenLog } from './open-log.ts';

/** A place is one line of logs that are merged by time. */
export interface Place {
  /** This is the index of the log that has the line. */
  log: number;
  /** For that log this is the line's offset. For each other one, it divides the lines before from the lines after. */
  offsets: number[];
}

export type Found = Place | undefined | Unknown;

export interface SelectionOptions {
  isLazy?: boolean;
  /** Returns whether a line is left out although it meets the conditions. */
  hides?(log: number, offset: number): boolean;
  /** This is called as results come in, at a pace that suits a screen. */
  onProgress?(): void;
}

const PROGRESS_MS = 200;

export const offsetOf = ({ log, offsets }: Place): number => offsets[log] ?? 0;
export const isPlace = (found: Found): found is Place => typeof found === 'object';
export const isSamePlace = (a: Place, b: Place | undefined): boolean => a.log === b?.log && offsetOf(a) === offsetOf(b);
/** A later place has a greater depth. */
export const depthOf = ({ offsets }: Pick<Place, 'offsets'>): number => offsets.reduce((sum, each) => sum + each, 0);

/** Walks the lines of some logs that meet the conditions, in the order of their times. Nothing is sorted beforehand. */
export class Selection {
  readonly logs: OpenLog[];
  readonly indexes: LogIndex[];
  private readonly options: SelectionOptions;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private isClosed = false;
  private reportedAt = 0;

  constructor(logs: OpenLog[], conditions: Conditions, options: SelectionOptions = {}) {
    this.logs = logs;
    this.options = options;
    const onProgress = (wasAskedFor: boolean): void => this.report(wasAskedFor);
    this.indexes = logs.map((log) => new LogIndex(log, conditions, { isLazy: options.isLazy, onProgress }));
  }

  get starts(): number[] {
    return this.logs.map(({ file }) => file.start);
  }

  get ends(): number[] {
    return this.indexes.map(({ end }) => end);
  }

  get count(): number {
    return this.indexes.reduce((sum, { count }) => sum + count, 0);
  }

  /** This is the share of the logs that has been scanned, from 0 to 1. */
  get progress(): number {
    const left = this.indexes.reduce((sum, { bytesLeft }) => sum + bytesLeft, 0);
    return left === 0 ? 1 : Math.max(0, 1 - left / depthOf({ offsets: this.ends }));
  }

  get problem(): string | undefined {
    return this.indexes.find(({ problem }) => problem)?.problem;
  }

  refresh(): void {
    for (const index of this.indexes) index.refresh();
  }

  /** Resolves once what has been appended to the logs can be asked for. */
  async caughtUp(): Promise<void> {
    this.refresh();
    await this.known(() => this.logs.every(({ file }, at) => file.end === this.ends[at]) || UNKNOWN);
  }

  close(): void {
    this.isClosed = true;
    for (const index of this.indexes) index.close();
    this.events.emit('progress');
  }

  /** A log whose next line `mustWait` is passed over. */
  firstFrom(offsets: number[], mustWait?: (log: OpenLog, offset: number) => boolean): Found {
    return this.nearest(offsets, 1, mustWait);
  }

  lastBefore(offsets: number[]): Found {
    return this.nearest(offsets, -1);
  }

  /** Returns the offsets just after the line. */
  past(place: Place): number[] {
    return place.offsets.with(place.log, this.logs[place.log]?.file.lineAt(offsetOf(place)).next ?? 0);
  }

  neighbour(place: Place, step: 1 | -1): Found {
    return this.nearest(step > 0 ? this.past(place) : place.offsets, step);
  }

  /** Returns the place itself if its line is chosen, and otherwise the nearest one. */
  around(place: Place): Found {
    if (this.lineNear(place.log, offsetOf(place), 1) === offsetOf(place)) return place;
    return this.firstFrom(place.offsets) ?? this.lastBefore(place.offsets);
  }

  /** Returns the place of a line, with the other logs divided at that line's time. */
  placeOf(log: number, offset: number): Place {
    const time = this.logs.length > 1 ? (this.logs[log]?.timeAt(offset) ?? 0) : 0;
    // Of two lines with the same time, that of the earlier log comes first.
    const offsets = this.logs.map((each, at) => (at === log ? offset : each.offsetAt(at < log ? time + 0.5 : time)));
    return { log, offsets };
  }

  /** Counts the chosen lines before the offsets, or returns undefined while that is not known. */
  countBefore(offsets: number[]): number | undefined {
    const sum = this.indexes.reduce(
      (total, index, at) => total + (index.countBefore(offsets[at] ?? 0) ?? Number.NaN),
      0,
    );
    return Number.isNaN(sum) ? undefined : sum;
  }

  /** Asks again as results come in, until the answer is known. It is undefined if the selection is closed meanwhile. */
  async known<Answer>(ask: () => Answer | Unknown): Promise<Answer | undefined> {
    while (!this.isClosed) {
      if (this.problem) throw new TendError(`stopped: ${this.problem}.`);
      const answer = ask();
      if (answer !== UNKNOWN) return answer;
      await once(this.events, 'progress');
    }
    return undefined;
  }

  private report(wasAskedFor: boolean): void {
    this.events.emit('progress');
    const isDue = wasAskedFor || this.problem || this.progress === 1 || Date.now() - this.reportedAt > PROGRESS_MS;
    if (!isDue) return;
    this.reportedAt = Date.now();
    this.options.onProgress?.();
  }

  private lineNear(log: number, from: number, step: 1 | -1): number | undefined | Unknown {
    const [index, file] = [this.indexes[log], this.logs[log]?.file];
    for (let offset = from; index && file; ) {
      const found = step > 0 ? index.firstFrom(Math.max(file.start, offset)) : index.lastBefore(offset);
      if (typeof found !== 'number' || !this.options.hides?.(log, found)) return found;
      offset = step > 0 ? file.lineAt(found).next : found;
    }
    return undefined;
  }

  private nearest(offsets: number[], step: 1 | -1, mustWait?: (log: OpenLog, offset: number) => boolean): Found {
    const heads = offsets.map((offset, log) => this.lineNear(log, offset, step));
    if (heads.includes(UNKNOWN)) return UNKNOWN;
    let best: { log: number; offset: number; time: number } | undefined;
    for (const [log, offset] of heads.entries()) {
      const own = this.logs[log];
      if (typeof offset !== 'number' || !own || mustWait?.(own, offset)) continue;
      const time = heads.length > 1 ? own.timeAt(offset) : 0;
      if (!best || (step > 0 ? time < best.time : time >= best.time)) best = { log, offset, time };
    }
    return best && { log: best.log, offsets: offsets.with(best.log, best.offset) };
  }
}
