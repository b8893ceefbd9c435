import { Detector, type Fault, type LogEntry } from './detector.ts';
import { type LineMatcher, matchLines } from './line-filter.ts';
import { HeaderReader, messageOf } from './log-line.ts';
import type { EventRule, Rule, Variables } from './rules.ts';

export const UNKNOWN_DEVICE = 'unknown';

export interface ScanOptions {
  now: Date;
  /** This device is assumed for lines that name none. */
  device?: string;
  onRaise?(fault: Fault): void;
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
  let latest: LogEntry | undefined;

  const read = (text: string, line: number): LogEntry => {
    if (latest?.line === line) return latest;
    const { time = latest?.time ?? 0, device = options.device ?? UNKNOWN_DEVICE, stamp } = headers.read(text);
    latest = { time, device, text, line, stamp };
    return latest;
  };
  const onRaise = (fault: Fault): void => {
    faults.push(fault);
    options.onRaise?.(fault);
  };

  const matchersOf = (rule: Rule): LineMatcher[] => {
    const detectors = new Map<string, Detector>();
    // A timeout stops the whole signature, because its logic would be wrong without one of its events.
    let stoppedAt = Infinity;
    const stopping =
      (pattern: string) =>
      (line: number): void => {
        const wasStopped = stoppedAt < Infinity;
        stoppedAt = Math.min(stoppedAt, line);
        if (wasStopped) return;
        const problem = `${name}:${line}: ${pattern} in ${rule.file} timed out on this line, so that signature is skipped from here on. Remove the nested repetition from the pattern.`;
        problems.push(problem);
        options.onProblem?.(problem);
      };
    const clears = rule.events.flatMap(({ event, clearing }): LineMatcher[] => {
      if (!clearing) return [];
      const stop = stopping(`the clear pattern of ${event.id}`);
      const clear = (text: string, line: number): void => {
        const entry = read(text, line);
        if (line < stoppedAt && detectors.get(entry.device)?.clear(clearing, entry) === 'runaway') stop(line);
      };
      // The pattern is filled with each open fault's values, so it must wait until the earlier lines are processed.
      const tryLine: LineMatcher['try'] = (text, line) => () => clear(text, line);
      return [{ stop, literals: clearing.literals, ignoresCase: clearing.pattern.regex.ignoreCase, try: tryLine }];
    });
    const hits = rule.events.map((event): LineMatcher => {
      const hit = (text: string, line: number, variables: Variables): void => {
        if (line >= stoppedAt) return;
        const entry = read(text, line);
        if (entry.stamp === undefined) untimed++;
        const detector = detectors.get(entry.device) ?? new Detector(rule, onRaise);
        detectors.set(entry.device, detector);
        options.onHit?.(rule, event, variables, entry);
        detector.hit(event, variables, entry);
      };
      return {
        stop: stopping(`the pattern of ${event.event.id}`),
        literals: event.literals,
        ignoresCase: event.pattern?.regex.ignoreCase ?? false,
        try(text, line) {
          const variables = line < stoppedAt && event.test(text, () => messageOf(text));
          return variables ? () => hit(text, line, variables) : undefined;
        },
      };
    });
    // Clears come first: only a later line can clear a fault.
    return [...clears, ...hits];
  };

  const lines = await matchLines(chunks, name, rules.flatMap(matchersOf));
  return { faults, lines, untimed, runsBackwards: headers.backwardSteps > 0, problems };
}
