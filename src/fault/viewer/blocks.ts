// Finds the chosen lines in one block of a log. Blocks are independent, so those in view can be done first.
import { isAscii } from 'node:buffer';
import { type Conditions, choosesAll, patternOf, whyNotRegex } from './conditions.ts';
import { PIECE } from './log-file.ts';
import { isContinuation, type Layout, LEVELS, levelOf } from './messages.ts';
import { countNewlines, type Part, readParts } from './parts.ts';

/** A block's text is small enough for V8's young generation, where strings are cheapest. */
export const BLOCK = 112 * 1024;
/** A message that crosses the edge of a block is read this far on either side. The short margin is usually enough. */
const MARGIN = 64 * 1024;
const SHORT_MARGIN = 1024;

export interface Job {
  parts: Part[];
  layout: Layout;
  conditions: Conditions;
  /** These are the numbers of the blocks to scan. */
  blocks: number[];
}

export interface Block {
  number: number;
  /** The log had been written up to here. */
  end: number;
  /** This counts the chosen lines. */
  count: number;
  /** Each pair is the start and the end of some chosen lines, relative to the start of the block. */
  ranges: Uint32Array;
}

interface Line {
  text: string;
  start: number;
  end: number;
}

const scratch = Buffer.allocUnsafe(BLOCK + 2 * MARGIN);

/** With these a pattern could match a line break, or look at one, so it has to be tried on each line alone. */
const MAY_CROSS_LINES = /\[\^|\(\?[=!<]|\\[sWDnrxuct\d]/;

/** Returns a pattern that every chosen message matches, if there is one that can be run over many lines at once. */
function sieveFor({ include, search }: Conditions): RegExp | undefined {
  const needed = search ? [search] : include;
  if (needed.length === 0 || needed.some((each) => MAY_CROSS_LINES.test(each))) return undefined;
  const source = needed.map((each) => patternOf(each).source).join('|');
  return whyNotRegex(source) ? undefined : new RegExp(source, 'gim');
}

/** Calls back with each message that has bytes between the offsets, except for some that cannot be chosen. */
function forEachMessage(
  bytes: Buffer,
  from: number,
  to: number,
  { layout, conditions }: Job,
  take: (lines: Line[]) => void,
): void {
  const narrow = bytes.toString('latin1');
  const isNarrow = isAscii(bytes);
  const sieve = isNarrow && sieveFor(conditions);
  const lineAt = (start: number): Line => {
    const end = narrow.indexOf('\n', start) + 1 || narrow.length;
    let last = narrow[end - 1] === '\n' ? end - 1 : end;
    if (narrow[last - 1] === '\r') last--;
    const text = isNarrow ? narrow.slice(start, last) : bytes.toString('utf8', start, last).replace(/^\uFEFF/, '');
    return { text, start, end };
  };
  const startOf = (offset: number): number => (offset > 0 ? narrow.lastIndexOf('\n', offset - 1) + 1 : 0);
  const firstLineAround = (offset: number): Line => {
    let first = lineAt(startOf(offset));
    while (first.start > 0 && isContinuation(first.text, layout)) first = lineAt(startOf(first.start - 1));
    return first;
  };
  for (let line = firstLineAround(from); line.start < to; ) {
    if (sieve) {
      sieve.lastIndex = line.start;
      const hit = sieve.exec(narrow)?.index ?? narrow.length;
      if (hit >= narrow.length) return;
      if (hit >= line.end) line = firstLineAround(hit);
    }
    const lines = [line];
    for (line = lineAt(line.end); line.start < line.end && isContinuation(line.text, layout); line = lineAt(line.end))
      lines.push(line);
    take(lines);
  }
}

function filterFor({ include, exclude, level }: Conditions, layout: Layout): (lines: Line[]) => boolean {
  const [wanted, unwanted] = [include.map((each) => patternOf(each)), exclude.map((each) => patternOf(each))];
  const has = (lines: Line[], patterns: RegExp[]): boolean =>
    patterns.some((pattern) => lines.some(({ text }) => pattern.test(text)));
  return (lines) =>
    (wanted.length === 0 || has(lines, wanted)) &&
    !has(lines, unwanted) &&
    (!level || LEVELS.indexOf(levelOf(lines[0]?.text ?? '', layout)) >= LEVELS.indexOf(level));
}

/** A long line is shown in pieces, so a match in it stands for itself and not for the whole line. */
function matchIn(line: Line, pattern: RegExp, from: number): Line | undefined {
  const isLong = line.end - line.start > PIECE;
  pattern.lastIndex = 0;
  if (!isLong) return pattern.test(line.text) ? line : undefined;
  let [start, counted] = [line.start, 0];
  for (const { index } of line.text.matchAll(pattern)) {
    start += Buffer.byteLength(line.text.slice(counted, index));
    counted = index;
    if (start >= from) return { ...line, start, end: start + 1 };
  }
  return undefined;
}

function hasMessageStart({ parts, layout }: Job, offset: number): boolean {
  const lines = readParts(parts, offset, scratch.subarray(0, SHORT_MARGIN)).toString().split('\n');
  return lines.slice(1, -1).some((line) => !isContinuation(line, layout));
}

export function scanBlock(job: Job, number: number): Block {
  const { parts, layout, conditions } = job;
  const first = parts[0]?.start ?? 0;
  const end = Math.min((number + 1) * BLOCK, parts.at(-1)?.end ?? 0);
  const start = Math.max(first, number * BLOCK);
  if (choosesAll(conditions)) {
    const count = countNewlines(readParts(parts, start, scratch.subarray(0, Math.max(0, end - start))));
    return { number, end, count, ranges: new Uint32Array() };
  }
  const marginAt = (offset: number): number => (hasMessageStart(job, offset) ? SHORT_MARGIN : MARGIN);
  const origin = Math.max(first, start - marginAt(Math.max(first, start - SHORT_MARGIN)));
  const length = Math.max(0, end + marginAt(end) - origin);
  const [from, to] = [start - origin, end - origin];
  const passes = filterFor(conditions, layout);
  const search = conditions.search && patternOf(conditions.search, 'g');
  const ranges: number[] = [];
  let count = 0;
  const choose = (line: Line | undefined): void => {
    if (!line || line.end <= from || line.start >= to) return;
    if (line.start >= from) count++;
    if (ranges.at(-1) === line.start) ranges.pop();
    else ranges.push(Math.max(from, line.start));
    ranges.push(Math.min(to, line.end));
  };
  forEachMessage(readParts(parts, origin, scratch.subarray(0, length)), from, to, job, (lines) => {
    if (!passes(lines)) return;
    for (const line of conditions.onlyFirstLines ? lines.slice(0, 1) : lines)
      choose(search ? matchIn(line, search, from) : line);
  });
  return { number, end, count, ranges: Uint32Array.from(ranges, (offset) => offset + origin - number * BLOCK) };
}
