import { orUndefined } from '../../base/errors.ts';
import { compilePattern, type Pattern } from '../patterns/python-regex.ts';
import { requiredLiteralsOf, requireSameAsPython } from '../patterns/structure.ts';
import type { Signature, SignatureEvent } from '../schemas/signature.ts';
import { compare, type Expression } from '../workflow/conditions.ts';
import { ClearPattern } from './clear-pattern.ts';

export type Variables = Record<string, string>;

/** One event of a signature, compiled so that it can be tested against lines. */
export interface EventRule {
  event: SignatureEvent;
  pattern?: Pattern;
  /** A matching line contains at least one of these texts. If this is undefined, every line must be tested. */
  literals: string[] | undefined;
  /**
   * Returns the captured variables if the line is a hit. `message` returns the line without its time stamp and device.
   */
  test(line: string, message: () => string): Variables | undefined;
  clearing?: ClearPattern;
}

/** This is what parsing an event's pattern found. It takes most of the time of compiling one, so a cache keeps it. */
export type Analysis = Partial<Pick<EventRule, 'literals'>>;

export interface Rule {
  file: string;
  signature: Signature;
  logic: Expression;
  events: EventRule[];
}

const OPERATORS = { gt: '>', gte: '>=', lt: '<', lte: '<=', eq: '==', ne: '!=' };
const MEASUREMENT = /^(?:(\S+?)\s*[\s=:]\s*)?(-?\d+(?:\.\d+)?)$/;

function testFor({ evaluation, path }: SignatureEvent, known: Analysis | undefined): Omit<EventRule, 'event'> {
  const { type, value = '', operator = 'eq', threshold_value: threshold, parameters = [] } = evaluation;
  const sources = parameters.map(({ name, source }) => [name, Number(/\d+/.exec(source)?.[0])] as const);
  const extract = (groups: (string | undefined)[]): Variables => {
    const variables: Variables = {};
    for (const [name, group] of sources) if (groups[group] !== undefined) variables[name] = groups[group];
    return variables;
  };
  if (type === 'regex') {
    const pattern = compilePattern(value);
    if (!known) for (const [, group] of sources) requireSameAsPython(pattern, group);
    const test = (line: string): Variables | undefined => {
      const groups = pattern.regex.exec(line);
      return groups ? extract(groups) : undefined;
    };
    return { pattern, literals: known ? known.literals : requiredLiteralsOf(pattern), test };
  }
  if (type === 'exact-match') {
    const wanted = value.trim();
    return {
      literals: /[ -~]+/.exec(wanted)?.slice(0, 1),
      test: (line, message) => (line.trim() === wanted || message() === wanted ? extract([wanted]) : undefined),
    };
  }
  const test: EventRule['test'] = (line, message) => {
    const [, source = path, measurement] = (/\d\s*$/.test(line.slice(-8)) && MEASUREMENT.exec(message())) || [];
    return source === path && measurement && compare(Number(measurement), OPERATORS[operator], Number(threshold))
      ? extract([measurement])
      : undefined;
  };
  return type === 'threshold' ? { literals: undefined, test } : { literals: [], test: () => undefined };
}

export function compileEvents({ conditions }: Signature, known: Analysis[] = []): EventRule[] {
  return conditions.events.map(({ event }, at) => ({
    event,
    ...testFor(event, known[at]),
    clearing: event.clear_event && new ClearPattern(event.clear_event),
  }));
}

/** Returns undefined if a pattern has an error, which the signature's own check reports. */
export const eventRulesOf = (signature: Signature): EventRule[] | undefined =>
  orUndefined(() => compileEvents(signature));
