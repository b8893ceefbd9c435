import { orUndefined, TendError } from '../../base/errors.ts';
import { type Group, type Library, memberOf, publishedVersionOf } from '../files/library.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import { search } from '../patterns/search.ts';
import type { Fault } from './detector.ts';
import { rulesOf } from './loading.ts';
import type { Rule, Variables } from './rules.ts';
import { scanLog } from './scan.ts';

const KEPT_LINES = 50;
const MAX_MISS_PATTERN = 1000;

/** Describes how far a pattern gets in a line that it does not match. */
export interface Miss {
  event: string;
  pattern: string;
  /** This is the length of the longest prefix of the pattern that still matches. */
  patternEnd: number;
  /** That prefix matches the line from `start` to `end`. */
  start: number;
  end: number;
}

export interface BenchLine {
  line: number;
  text: string;
  /** Each event that the line hits is listed with the values that it captures. */
  captures: [event: string, Variables][];
  /** The line also hits these other signatures. */
  others: string[];
}

/** An excerpt keeps the first few lines and counts all of them. */
export interface Excerpt {
  count: number;
  lines: BenchLine[];
}

export interface BenchResult {
  lines: number;
  faults: Fault[];
  matched: Excerpt;
  /** Compares the matches with those of the published version, if the draft is a revision. */
  comparison?: { gained: Excerpt; lost: Excerpt };
  /**
   * Counts, for each other signature, the lines that both signatures match. A log of one line is counted even if this
   * signature misses it.
   */
  overlaps: Map<string, number>;
  problems: string[];
}

/** Finds the longest prefix of the pattern that matches the line once its open groups are closed. */
export function missOf(event: string, pattern: string, line: string): Miss {
  for (let patternEnd = Math.min(pattern.length - 1, MAX_MISS_PATTERN); patternEnd > 0; patternEnd--) {
    const head = pattern.slice(0, patternEnd);
    // A prefix that ends in `|` or `(` would seem to get further than the pattern does.
    if (/(?<!\\)[|(]$|\(\?:$/.test(head)) continue;
    const compiled = ['', ')', '))', ')))']
      .map((closing) => orUndefined(() => compilePattern(head + closing)))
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

/** Runs one group's signature on a log, together with its published version and every other signature. */
export async function runBench(
  library: Library,
  group: Group,
  chunks: AsyncIterable<Buffer>,
  name: string,
  now: Date,
): Promise<BenchResult> {
  const published = group.isDraft ? publishedVersionOf(library, group) : undefined;
  const isRevision = (other: Group): boolean => other.isDraft && publishedVersionOf(library, other) !== undefined;
  const {
    rules: [own],
    problems,
  } = rulesOf([group]);
  if (!own) throw new TendError(problems[0] ?? 'This group has no signature.');
  const earlier = rulesOf(published ? [published] : []).rules;
  const others = rulesOf(
    library.groups.filter((other) => other !== group && other !== published && !isRevision(other)),
  ).rules;

  const matched = emptyExcerpt();
  const gained = emptyExcerpt();
  const lost = emptyExcerpt();
  const claims = new Map<string, number>();
  let current: (BenchLine & { wasMatched: boolean }) | undefined;
  const finishLine = (alwaysCountsOverlaps = false): void => {
    if (!current) return;
    const isMatched = current.captures.length > 0;
    if (isMatched) keep(matched, current);
    if (isMatched !== current.wasMatched) keep(isMatched ? gained : lost, current);
    for (const other of isMatched || alwaysCountsOverlaps ? current.others : [])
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
        finishLine();
        current = { line, text, captures: [], others: [], wasMatched: false };
      }
      isOwnHit = rule === own;
      if (isOwnHit) current.captures.push([event.id, variables]);
      else if (earlier.includes(rule)) current.wasMatched = true;
      else if (!current.others.includes(labelOf(rule))) current.others.push(labelOf(rule));
    },
  });
  finishLine(lines === 1);
  return {
    lines,
    faults,
    matched,
    overlaps: claims,
    problems: stopped,
    comparison: earlier.length > 0 ? { gained, lost } : undefined,
  };
}

const emptyExcerpt = (): Excerpt => ({ count: 0, lines: [] });

function keep(excerpt: Excerpt, line: BenchLine): void {
  if (excerpt.count++ < KEPT_LINES) excerpt.lines.push(line);
}
