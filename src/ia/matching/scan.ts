import { host } from '../../base/host.ts';
import type { Fault, LogEntry } from './detector.ts';
import { batchesOf } from './line-filter.ts';
import { HeaderReader } from './log-line.ts';
import type { EventRule, Rule, Variables } from './rules.ts';
import { Scanner } from './scanner.ts';

export const UNKNOWN_DEVICE = 'unknown';

export interface ScanOptions {
  now: Date;
  /** This device is assumed for lines that name none. */
  device?: string;
  /** The log is being followed, so its faults are only passed to the callbacks. */
  isEndless?: boolean;
  onRaise?(fault: Fault): void;
  onClear?(fault: Fault): void;
  onProblem?(problem: string): void;
  onHit?(rule: Rule, event: EventRule, variables: Variables, entry: LogEntry): void;
}

export interface Scan {
  faults: Fault[];
  lines: number;
  /** Counts the hits that had no time stamp and took the time of the previous hit. */
  untimed: number;
  /** Most time stamps are earlier than the one before, as in an export with the newest line first. */
  runsBackwards: boolean;
  guessedDate: string | undefined;
  /** There is one message for each signature that was stopped during the scan. */
  problems: string[];
}

/** Matches a log against the signatures as a stream. Memory grows with the faults found, and not with the log. */
export async function scanLog(
  chunks: AsyncIterable<Buffer>,
  name: string,
  rules: Rule[],
  options: ScanOptions,
): Promise<Scan> {
  const headers = new HeaderReader(options.now);
  const faults: Fault[] = [];
  const problems: string[] = [];
  let untimed = 0;
  let latestTime = 0;
  const { isEndless } = options;
  const scanner = new Scanner(rules, {
    name,
    isEndless,
    entryOf(text, line) {
      const {
        time = isEndless ? host().now() : latestTime,
        device = options.device ?? UNKNOWN_DEVICE,
        stamp,
      } = headers.read(text);
      latestTime = time;
      return { time, device, text, line, stamp };
    },
    onRaise(fault) {
      if (!isEndless) faults.push(fault);
      options.onRaise?.(fault);
    },
    onClear: options.onClear,
    onProblem(problem) {
      problems.push(problem);
      options.onProblem?.(problem);
    },
    onHit(rule, event, variables, entry) {
      if (entry.stamp === undefined) untimed++;
      options.onHit?.(rule, event, variables, entry);
    },
  });
  for await (const batches of batchesOf(chunks, name)) scanner.feed(batches);
  return {
    faults,
    lines: scanner.lines,
    untimed,
    runsBackwards: headers.backwardSteps > 0,
    guessedDate: headers.guessedDate,
    problems,
  };
}
