import { Detector, type Fault, type Observation } from './detector.ts';
import { type Header, HeaderReader } from './log-line.ts';
import type { EventRule, Rule, Variables } from './rules.ts';
import { type Probe, sift } from './sieve.ts';

export const UNKNOWN_DEVICE = 'unknown';

export interface ScanOptions {
  now: Date;
  /** For lines that name none. */
  device?: string;
  onRaise?(fault: Fault): void;
  onProblem?(problem: string): void;
  onHit?(rule: Rule, event: EventRule, variables: Variables, seen: Observation): void;
}

export interface Scan {
  faults: Fault[];
  lines: number;
  /** Hits without a time stamp, which took the time of the hit before them. */
  untimed: number;
  /** Most time stamps are earlier than the one before, as in an export with the newest line first. */
  runsBackwards: boolean;
  /** The signatures that were given up on the way. */
  problems: string[];
}

/** Streams a log past the signatures. Memory grows with the faults found, and not with the log. */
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
  let latest: { seen: Observation; header: Header } | undefined;

  const read = (text: string, line: number): NonNullable<typeof latest> => {
    if (latest?.seen.line === line) return latest;
    const header = headers.read(text);
    const { time = latest?.seen.time ?? 0, device = options.device ?? UNKNOWN_DEVICE, stamp } = header;
    latest = { seen: { time, device, text, line, stamp }, header };
    return latest;
  };
  const onRaise = (fault: Fault): void => {
    faults.push(fault);
    options.onRaise?.(fault);
  };

  const probesOf = (rule: Rule): Probe[] => {
    const detectors = new Map<string, Detector>();
    // The whole signature goes, since its logic would be wrong without one event.
    let isStopped = false;
    const stopping =
      (pattern: string) =>
      (line: number): void => {
        if (isStopped) return;
        isStopped = true;
        const problem = `${name}:${line}: ${pattern} in ${rule.file} runs away on this line, so that signature is left out from here on. Remove the repetition inside a repetition.`;
        problems.push(problem);
        options.onProblem?.(problem);
      };
    const clears = rule.events.flatMap(({ event, clearing }): Probe[] => {
      if (!clearing) return [];
      const tryLine = (text: string, line: number): void => {
        const { seen } = read(text, line);
        if (!isStopped) detectors.get(seen.device)?.clear(clearing, seen);
      };
      return [
        {
          stop: stopping(`the clear pattern of ${event.id}`),
          clues: clearing.clues,
          ignoresCase: clearing.pattern.regex.ignoreCase,
          try: tryLine,
        },
      ];
    });
    const hits = rule.events.map((event): Probe => {
      const tryLine = (text: string, line: number): void => {
        const variables = !isStopped && event.test(text, () => text.slice(read(text, line).header.end).trim());
        if (!variables) return;
        const { seen } = read(text, line);
        if (seen.stamp === undefined) untimed++;
        const detector = detectors.get(seen.device) ?? new Detector(rule, onRaise);
        detectors.set(seen.device, detector);
        options.onHit?.(rule, event, variables, seen);
        detector.hit(event, variables, seen);
      };
      return {
        stop: stopping(`the pattern of ${event.event.id}`),
        clues: event.clues,
        ignoresCase: event.pattern?.regex.ignoreCase ?? false,
        try: tryLine,
      };
    });
    // Clears come first: only a later line can clear a fault.
    return [...clears, ...hits];
  };

  const lines = await sift(chunks, name, rules.flatMap(probesOf));
  return { faults, lines, untimed, runsBackwards: headers.backwardSteps > 0, problems };
}
