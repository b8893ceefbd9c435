// Finds the chosen lines in one block of a log. Blocks are independent, so those in view can be done first.
import { isAscii } from 'node:buffer';
import { isContinuation, type Layout, LEVELS, levelOf } from '../../ia/matching/messages.ts';
import { type Conditions, choosesAll, patternOf, whyNotRegex } from './conditions.ts';
import { PIECE } from './log-file.ts';
import { countNewlines, NEWLINE, type Part, readParts } from './parts.ts';

/** A block's text is small enough for V8's young generation, where strings are cheapest. */
export const BLOCK = 112 * 1024;
/** A message that crosses the edge of a block is read this far on either side. The short margin is usually enough. */
export const MAX_MESSAGE_BYTES = 64 * 1024;
const SHORT_MARGIN = 1024;
/** A single line that crosses the edge is read this far. */
const MAX_LINE_BYTES = 8 * 1024 * 1024;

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
  /** The log was this long, so a message at the block's end may have grown since. */
  logEnd: number;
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

const scratch = Buffer.allocUnsafe(BLOCK + 2 * MAX_MESSAGE_BYTES);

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

function marginAt(job: Job, edge: number, step: 1 | -1): number {
  const first = job.parts[0]?.start ?? 0;
  const startOf = (margin: number, length: number): number =>
    Math.max(first, step > 0 ? edge + margin - length : edge - margin);
  if (hasMessageStart(job, startOf(SHORT_MARGIN, SHORT_MARGIN))) return SHORT_MARGIN;
  for (let margin = MAX_MESSAGE_BYTES; ; margin += MAX_MESSAGE_BYTES) {
    const start = startOf(margin, MAX_MESSAGE_BYTES);
    const bytes = readParts(job.parts, start, scratch.subarray(0, MAX_MESSAGE_BYTES));
    if (
      margin >= MAX_LINE_BYTES ||
      bytes.length < MAX_MESSAGE_BYTES ||
      (step < 0 && start === first) ||
      bytes.includes(NEWLINE)
    )
      return margin;
  }
}

export function scanBlock(job: Job, number: number): Block {
  const { parts, layout, conditions } = job;
  const first = parts[0]?.start ?? 0;
  const logEnd = parts.at(-1)?.end ?? 0;
  const end = Math.min((number + 1) * BLOCK, logEnd);
  const start = Math.max(first, number * BLOCK);
  if (choosesAll(conditions)) {
    const count = countNewlines(readParts(parts, start, scratch.subarray(0, Math.max(0, end - start))));
    return { number, end, logEnd, count, ranges: new Uint32Array() };
  }
  const origin = Math.max(first, start - marginAt(job, start, -1));
  const length = Math.max(0, end + marginAt(job, end, 1) - origin);
  const bytes = length > scratch.length ? Buffer.allocUnsafe(length) : scratch.subarray(0, length);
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
  forEachMessage(readParts(parts, origin, bytes), from, to, job, (lines) => {
    if (!passes(lines)) return;
    for (const line of conditions.onlyFirstLines ? lines.slice(0, 1) : lines)
      choose(search ? matchIn(line, search, from) : line);
  });
  return { number, end, logEnd, count, ranges: Uint32Array.from(ranges, (offset) => offset + origin - number * BLOCK) };
}
