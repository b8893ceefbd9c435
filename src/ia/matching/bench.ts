import { orNothing, TendError } from '../../base/errors.ts';
import { type Group, type Library, memberOf, publishedAs } from '../files/library.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import { search } from '../patterns/search.ts';
import type { Fault } from './detector.ts';
import { type Rule, rulesOf, type Variables } from './rules.ts';
import { scanLog } from './scan.ts';

const KEPT_LINES = 50;
const MAX_MISS_PATTERN = 1000;

/** How far a pattern gets in a line that it does not match. */
export interface Miss {
  event: string;
  pattern: string;
  /** The start of the pattern that still matches. */
  patternEnd: number;
  /** What that start matches in the line. */
  start: number;
  end: number;
}

export interface BenchLine {
  line: number;
  text: string;
  /** Under the id of each event that it hits. */
  captures: [event: string, Variables][];
  /** The other signatures that it hits. */
  others: string[];
}

/** The first few, and the count of all. */
export interface Excerpt {
  count: number;
  lines: BenchLine[];
}

export interface BenchResult {
  lines: number;
  faults: Fault[];
  matched: Excerpt;
  /** Against the published version, for a draft that revises one. */
  comparison?: { gained: Excerpt; lost: Excerpt };
  /** Of all that this signature matches, or of a single line. */
  claims: Map<string, number>;
  problems: string[];
}

/** The longest start of the pattern that matches, with its open groups closed. */
export function missOf(event: string, pattern: string, line: string): Miss {
  for (let patternEnd = Math.min(pattern.length - 1, MAX_MISS_PATTERN); patternEnd > 0; patternEnd--) {
    const head = pattern.slice(0, patternEnd);
    // Cut just after a bar or a bracket, a pattern would seem to get further than it does.
    if (/(?<!\\)[|(]$|\(\?:$/.test(head)) continue;
    const compiled = ['', ')', '))', ')))']
      .map((closing) => orNothing(() => compilePattern(head + closing)))
      .find(Boolean);
    const found = compiled && search(compiled, line);
    if (found?.[0]) return { event, pattern, patternEnd, start: found.index, end: found.index + found[0].length };
  }
  return { event, pattern, patternEnd: 0, start: 0, end: 0 };
}

export function missesOf(group: Group, line: string): Miss[] {
  const events = memberOf(group, 'FS')?.signature?.conditions.events ?? [];
  return events.flatMap(({ event: { id, evaluation } }) =>
    evaluation.type === 'regex' ? missOf(id, evaluation.value ?? '', line) : [],
  );
}

/** Runs one group's signature on a log, beside its published version and every other signature. */
export async function runBench(
  library: Library,
  group: Group,
  chunks: AsyncIterable<Buffer>,
  name: string,
  now: Date,
): Promise<BenchResult> {
  const published = group.isDraft ? publishedAs(library, group) : undefined;
  const isRevision = (other: Group): boolean => other.isDraft && publishedAs(library, other) !== undefined;
  const {
    rules: [own],
    problems,
  } = rulesOf([group]);
  if (!own) throw new TendError(problems[0] ?? 'This group has no signature.');
  const earlier = rulesOf(published ? [published] : []).rules;
  const others = rulesOf(
    library.groups.filter((other) => other !== group && other !== published && !isRevision(other)),
  ).rules;

  const [matched, gained, lost] = [emptyExcerpt(), emptyExcerpt(), emptyExcerpt()];
  const claims = new Map<string, number>();
  let current: (BenchLine & { wasMatched: boolean }) | undefined;
  const settle = (countsClaims = false): void => {
    if (!current) return;
    const isMatched = current.captures.length > 0;
    if (isMatched) keep(matched, current);
    if (isMatched !== current.wasMatched) keep(isMatched ? gained : lost, current);
    for (const other of isMatched || countsClaims ? current.others : [])
      claims.set(other, (claims.get(other) ?? 0) + 1);
  };
  const labelOf = ({ signature: { metadata } }: Rule): string => `${metadata.alert_def_id} ${metadata.name}`;
  const faults: Fault[] = [];
  let isOwnHit = false;
  const { lines, problems: stopped } = await scanLog(chunks, name, [own, ...earlier, ...others], {
    now,
    onRaise: (fault) => isOwnHit && faults.push(fault),
    onHit(rule, { event }, variables, { line, text }) {
      if (current?.line !== line) {
        settle();
        current = { line, text, captures: [], others: [], wasMatched: false };
      }
      isOwnHit = rule === own;
      if (isOwnHit) current.captures.push([event.id, variables]);
      else if (earlier.includes(rule)) current.wasMatched = true;
      else if (!current.others.includes(labelOf(rule))) current.others.push(labelOf(rule));
    },
  });
  settle(lines === 1);
  return {
    lines,
    faults,
    matched,
    claims,
    problems: stopped,
    comparison: earlier.length > 0 ? { gained, lost } : undefined,
  };
}

const emptyExcerpt = (): Excerpt => ({ count: 0, lines: [] });

function keep(excerpt: Excerpt, line: BenchLine): void {
  if (excerpt.count++ < KEPT_LINES) excerpt.lines.push(line);
}
