import { extractedBy, type Signature } from '../schemas/signature.ts';
import { Detector, type Listener, type LogEntry } from './detector.ts';
import { LineFilter, type LineMatcher } from './line-filter.ts';
import { messageOf } from './log-line.ts';
import type { EventRule, Rule, Variables } from './rules.ts';

/** rsyslog folds equal lines into this form, and BSD syslog into the next. */
const FOLDED = /message repeated (\d+) times: \[ ?(.*?) ?\]$/;
const FOLDED_INTO_LAST = /last message repeated (\d+) times?/;
const MAX_FOLDED = 10_000;
const ENDLESS_REPEATS = 20;
const ENDLESS_VALUES = 5000;
const ENDLESS_BYTES = 48 * 1024 * 1024;

export interface ScannerOptions extends Listener {
  /** Messages call the log by this name. */
  name: string;
  /** Returns a line's time and device, or undefined if the line must not count. It is called once for a line that may match. */
  entryOf(text: string, line: number): LogEntry | undefined;
  /** The input has no end, so what was least recently seen is forgotten once memory runs short. */
  isEndless?: boolean;
  onProblem?(problem: string): void;
  onHit?(rule: Rule, event: EventRule, variables: Variables, entry: LogEntry): void;
}

/** A signature's state outlives a change to the other signatures. */
interface RuleState {
  rule: Rule;
  detectors: Map<string, Detector>;
  /** A timeout stops the whole signature, because its logic would be wrong without one of its events. */
  stoppedAt: number;
}

/** Finds the faults in lines that arrive in batches. A scan of a file and the relay both use it. */
export class Scanner {
  private readonly options: ScannerOptions;
  private states = new Map<Signature, RuleState>();
  private filter = new LineFilter([]);
  private latest: { line: number; entry: LogEntry | undefined } | undefined;
  /** These are the hits of the last line that had any, for a following line that says it was repeated. */
  private lastHits: { entry: LogEntry; again: ((entry: LogEntry, count: number) => void)[] } | undefined;
  /** The detector that was used longest ago comes first. */
  private readonly weights = new Map<Detector, { weight: number; drop(): void }>();
  private weight = 0;

  constructor(rules: Rule[], options: ScannerOptions) {
    this.options = options;
    this.setRules(rules);
  }

  get lines(): number {
    return this.filter.line;
  }

  setRules(rules: Rule[]): void {
    const earlier = this.states;
    this.states = new Map(
      rules.map((rule) => [
        rule.signature,
        earlier.get(rule.signature) ?? { rule, detectors: new Map(), stoppedAt: Infinity },
      ]),
    );
    const matchers = [...this.states.values()].flatMap((state) => [
      ...this.clearMatchers(state),
      ...this.hitMatchers(state),
    ]);
    this.filter = new LineFilter([...matchers, this.repeatMatcher()], this.lines);
  }

  /** Each batch must end with a line break. */
  feed(batches: Buffer[]): void {
    this.filter.match(batches);
  }

  /** Takes a fault that was raised elsewhere as open, so that its clear line is noticed. */
  assumeOpen(alertId: string, variables: Variables, entry: LogEntry): void {
    const state = [...this.states.values()].find(({ rule }) => rule.signature.metadata.alert_def_id === alertId);
    const names = state ? extractedBy(state.rule.signature) : [];
    const own = Object.fromEntries(Object.entries(variables).filter(([name]) => names.includes(name)));
    if (state) this.withDetector(state, entry.device, (detector) => detector.assumeOpen(own, entry));
  }

  private entryOf(text: string, line: number): LogEntry | undefined {
    if (this.latest?.line !== line) this.latest = { line, entry: this.options.entryOf(text, line) };
    return this.latest.entry;
  }

  private withDetector({ rule, detectors }: RuleState, device: string, work: (detector: Detector) => void): void {
    const { isEndless } = this.options;
    const detector = detectors.get(device) ?? new Detector(rule, this.options, isEndless ? ENDLESS_VALUES : Infinity);
    detectors.set(device, detector);
    work(detector);
    if (!isEndless) return;
    const { weights } = this;
    const { weight } = detector;
    this.weight += weight - (weights.get(detector)?.weight ?? 0);
    weights.delete(detector);
    weights.set(detector, { weight, drop: () => detectors.delete(device) });
    if (this.weight <= ENDLESS_BYTES) return;
    // Room is made for many at once, since finding the start of a map is slow after deletions.
    for (const [oldest, old] of weights) {
      if (this.weight <= 0.9 * ENDLESS_BYTES) break;
      old.drop();
      weights.delete(oldest);
      this.weight -= old.weight;
    }
  }

  private stop(state: RuleState, pattern: string, line: number): void {
    const wasStopped = state.stoppedAt < Infinity;
    state.stoppedAt = Math.min(state.stoppedAt, line);
    if (!wasStopped)
      this.options.onProblem?.(
        `${this.options.name}:${line}: ${pattern} in ${state.rule.file} timed out on this line, so that signature is skipped from here on. Remove the nested repetition from the pattern.`,
      );
  }

  /** These come before a signature's hits, because only a later line can clear a fault. */
  private clearMatchers(state: RuleState): LineMatcher[] {
    return state.rule.events.flatMap(({ event, clearing }): LineMatcher[] => {
      if (!clearing) return [];
      const stop = (line: number): void => this.stop(state, `the clear pattern of ${event.id}`, line);
      const clear = (text: string, line: number): void => {
        const entry = line < state.stoppedAt && this.entryOf(text, line);
        if (entry && state.detectors.get(entry.device)?.clear(clearing, entry) === 'runaway') stop(line);
      };
      // The pattern is filled with each open fault's values, so it must wait until the earlier lines are processed.
      const tryLine: LineMatcher['try'] = (text, line) => () => clear(text, line);
      return [{ stop, literals: clearing.literals, ignoresCase: clearing.pattern.regex.ignoreCase, try: tryLine }];
    });
  }

  private hitMatchers(state: RuleState): LineMatcher[] {
    return state.rule.events.map((event) => ({
      stop: (line) => this.stop(state, `the pattern of ${event.event.id}`, line),
      literals: event.literals,
      ignoresCase: event.pattern?.regex.ignoreCase ?? false,
      try: (whole, line) => {
        const folded = whole.endsWith(']') ? FOLDED.exec(whole) : null;
        const text = folded ? whole.slice(0, folded.index) + folded[2] : whole;
        const variables = line < state.stoppedAt && event.test(text, () => messageOf(text));
        return variables
          ? () => this.hit(state, event, variables, this.entryOf(whole, line), Number(folded?.[1] ?? 1))
          : undefined;
      },
    }));
  }

  private hit(
    state: RuleState,
    event: EventRule,
    variables: Variables,
    first: LogEntry | undefined,
    times: number,
  ): void {
    if (!first || first.line >= state.stoppedAt) return;
    // A relay must stay quick however large a count a line claims, and needs only enough hits to raise the fault.
    const most = Math.min(MAX_FOLDED, this.options.isEndless ? event.event.match_count + ENDLESS_REPEATS : Infinity);
    const count = (entry: LogEntry, hits: number): void =>
      this.withDetector(state, entry.device, (detector) => {
        for (let hit = 0; hit < Math.min(hits, most); hit++) detector.hit(event, variables, entry);
      });
    if (this.lastHits?.entry !== first) this.lastHits = { entry: first, again: [] };
    this.lastHits.again.push(count);
    this.options.onHit?.(state.rule, event, variables, first);
    count(first, times);
  }

  private repeatMatcher(): LineMatcher {
    const repeat = (text: string, line: number): void => {
      const { lastHits } = this;
      const count = Number(FOLDED_INTO_LAST.exec(text)?.[1] ?? 0);
      const entry = count > 0 && lastHits?.entry.line === line - 1 && this.entryOf(text, line);
      if (!entry || entry.device !== lastHits?.entry.device) return;
      lastHits.entry = { ...entry, text: lastHits.entry.text };
      for (const again of lastHits.again) again(lastHits.entry, count);
    };
    return {
      stop: () => {},
      literals: [],
      sequel: 'last message repeated',
      ignoresCase: false,
      try: (text, line) => () => repeat(text, line),
    };
  }
}
