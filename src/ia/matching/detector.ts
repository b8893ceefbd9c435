import { withinTime } from '../../base/time-limit.ts';
import { evaluate, isTrue } from '../workflow/conditions.ts';
import { type ClearPattern, SubstringIndex } from './clear-pattern.ts';
import type { EventRule, Rule, Variables } from './rules.ts';

/** One log can mix time stamps with and without fractions of a second. */
const STAMP_PRECISION_MS = 1000;
const CLEAR_LIMIT_MS = 2000;
const DETECTOR_BYTES = 2000;
const ENTRY_BYTES = 800;

export interface LogEntry {
  time: number;
  device: string;
  text: string;
  /** Line numbers count from 1. */
  line: number;
  stamp: string | undefined;
}

/** A fault is one instance of a signature on one device. Its keys are those of `ia scan --json`. */
export interface Fault {
  alert_def_id: string;
  device: string;
  alert_vars: Variables;
  repeats: number;
  cleared: boolean;
  fault_name: string;
  severity: string;
  line: number;
  time: string | null;
  /** This is the number of the clearing line. It is set even if that line came too late to clear the fault. */
  clear_line: number | null;
}

export function describeFault({ line, time, device, alert_def_id, fault_name, alert_vars }: Fault): string {
  const values = Object.entries(alert_vars).map(([name, value]) => `${name}=${value}`);
  return [`line ${line}`, time, device, alert_def_id, fault_name, values.join(' ')].filter(Boolean).join('  ');
}

export interface Listener {
  onRaise?(fault: Fault, entry: LogEntry): void;
  /** The fault was raised again while it was open. */
  onRepeat?(fault: Fault, entry: LogEntry): void;
  onClear?(fault: Fault, entry: LogEntry): void;
}

interface Instance {
  fault: Fault;
  key: string;
  raisedAt: number;
  /** Its clear line counts whenever it comes, because the device will be read to make sure. */
  isWatched?: boolean;
}

interface Occurrence {
  time: number;
  variables: Variables;
}

const agree = (a: Variables, b: Variables): boolean => Object.keys(a).every((name) => (b[name] ?? a[name]) === a[name]);
const valueFor = ({ keyVariable }: ClearPattern, { fault }: Instance): string =>
  (keyVariable && fault.alert_vars[keyVariable]) ?? '';

/** Stores an entry as the newest one, and removes the expired entries from the old end. */
function setNewest<Value>(
  entries: Map<string, Value>,
  key: string,
  value: Value,
  isExpired: (old: Value) => boolean,
  limit: number,
): void {
  entries.delete(key);
  entries.set(key, value);
  for (const [oldest, old] of entries) {
    if (!isExpired(old) && entries.size <= limit) break;
    entries.delete(oldest);
  }
}

/** Tracks the events and faults of one signature on one device. Time windows include both of their ends. */
export class Detector {
  private readonly rule: Rule;
  private readonly listener: Listener;
  /** Beyond this many sets of values, the oldest are forgotten. */
  private readonly limit: number;
  /** These variables identify a fault. If there are none, all of its variables do. */
  private readonly correlated: string[];
  private longestLine = 0;
  /** Holds the times of each event's latest hits, keyed by their captured values. */
  private readonly hits = new Map<EventRule, Map<string, number[]>>();
  private readonly occurrences = new Map<EventRule, Map<string, Occurrence>>();
  private readonly open = new Map<string, Instance>();
  private readonly clearable = new Map<ClearPattern, SubstringIndex<Instance>>();

  constructor(rule: Rule, listener: Listener, limit = Infinity) {
    this.rule = rule;
    this.listener = listener;
    this.limit = limit;
    this.correlated = rule.events.flatMap(({ event }) => event.clear_event?.correlation_variables ?? []);
    for (const { clearing } of rule.events) if (clearing) this.clearable.set(clearing, new SubstringIndex());
  }

  /** Returns a generous estimate of the bytes that it holds. A captured value keeps its whole line alive. */
  get weight(): number {
    const entries = [...this.hits.values(), ...this.occurrences.values(), this.open].reduce(
      (sum, { size }) => sum + size,
      0,
    );
    return DETECTOR_BYTES + entries * (ENTRY_BYTES + 2 * this.longestLine);
  }

  /** Takes a fault that was raised elsewhere as open, so that its clear line is noticed. */
  assumeOpen(variables: Variables, entry: LogEntry): void {
    const key = this.keyOf(variables);
    if (!this.open.has(key)) this.add(variables, entry);
    Object.assign(this.open.get(key) ?? {}, { isWatched: true });
  }

  hit(event: EventRule, variables: Variables, entry: LogEntry): void {
    this.longestLine = Math.max(this.longestLine, entry.text.length);
    if (!this.completesCount(event, variables, entry.time)) return;
    const { logic, events, signature } = this.rule;
    const windowMs = (signature.conditions.logic_lookback_time ?? 0) * 1000;
    const isRecent = ({ time }: Occurrence): boolean => Math.abs(entry.time - time) <= windowMs;
    const truths = { [event.event.id]: true };
    let merged = variables;
    for (const other of events.filter((candidate) => candidate !== event)) {
      const partner = [...(this.occurrences.get(other)?.values() ?? [])].findLast(
        (earlier) => isRecent(earlier) && agree(variables, earlier.variables),
      );
      truths[other.event.id] = partner !== undefined;
      merged = { ...partner?.variables, ...merged };
    }
    if (events.length > 1) {
      const own = this.occurrences.get(event) ?? new Map<string, Occurrence>();
      this.occurrences.set(event, own);
      setNewest(own, JSON.stringify(variables), { time: entry.time, variables }, (old) => !isRecent(old), this.limit);
    }
    if (isTrue(evaluate(logic, truths))) this.raise(merged, entry);
  }

  clear(clearing: ClearPattern, entry: LogEntry): 'runaway' | undefined {
    const { text, time, line } = entry;
    const isInTime = ({ raisedAt, isWatched = false }: Instance): boolean =>
      isWatched || time - raisedAt <= clearing.windowMs;
    const candidates = (this.clearable.get(clearing)?.foundIn(text) ?? []).filter(
      (instance) =>
        (instance.isWatched || instance.raisedAt - time < STAMP_PRECISION_MS) &&
        (isInTime(instance) || instance.fault.clear_line === null),
    );
    if (candidates.length === 0) return undefined;
    const cleared = withinTime(CLEAR_LIMIT_MS, () =>
      candidates.filter(({ fault }) => clearing.clears(fault.alert_vars, text)),
    );
    if (!cleared) return 'runaway';
    for (const instance of cleared.value) {
      const { fault } = instance;
      fault.clear_line = line;
      if (!isInTime(instance)) continue;
      fault.cleared = true;
      this.forget(instance);
      this.listener.onClear?.(fault, entry);
    }
    return undefined;
  }

  private completesCount(rule: EventRule, variables: Variables, now: number): boolean {
    const { match_count: count, match_period: seconds } = rule.event;
    if (count === 1) return true;
    const isRecent = (time: number): boolean => Math.abs(now - time) <= seconds * 1000;
    const [key, byValues] = [JSON.stringify(variables), this.hits.get(rule) ?? new Map<string, number[]>()];
    const times = byValues.get(key) ?? [];
    times.push(now);
    while (times.length > count || !isRecent(times[0] ?? now)) times.shift();
    this.hits.set(rule, byValues);
    setNewest(byValues, key, times, (old) => !isRecent(old.at(-1) ?? now), this.limit);
    return times.length === count;
  }

  private keyOf(variables: Variables): string {
    const { correlated } = this;
    return JSON.stringify(
      (correlated.length > 0 ? correlated : Object.keys(variables).sort()).map((name) => [name, variables[name]]),
    );
  }

  private raise(variables: Variables, entry: LogEntry): void {
    const known = this.open.get(this.keyOf(variables));
    if (known) {
      known.raisedAt = entry.time;
      known.fault.repeats++;
      known.fault.clear_line = null;
      this.listener.onRepeat?.({ ...known.fault, alert_vars: variables }, entry);
    } else {
      const fault = this.add(variables, entry);
      this.listener.onRaise?.(fault, entry);
    }
  }

  private forget(instance: Instance): void {
    this.open.delete(instance.key);
    for (const [clearing, instances] of this.clearable) instances.delete(valueFor(clearing, instance), instance);
  }

  private add(variables: Variables, { time, device, line, stamp }: LogEntry): Fault {
    const { signature } = this.rule;
    const key = this.keyOf(variables);
    const { alert_def_id, name, severity } = signature.metadata;
    const fault = {
      alert_def_id,
      device,
      alert_vars: variables,
      repeats: 0,
      cleared: false,
      fault_name: name,
      severity,
      line,
      time: stamp ?? null,
      clear_line: null,
    };
    const instance = { fault, key, raisedAt: time };
    this.open.set(key, instance);
    for (const [clearing, instances] of this.clearable) instances.add(valueFor(clearing, instance), instance);
    const [oldest] = this.open.size > this.limit ? this.open.values() : [];
    if (oldest) this.forget(oldest);
    return fault;
  }
}
