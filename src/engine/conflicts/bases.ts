import { type LineEdit, lineEditsSync } from '../../base/git/line-edits.ts';
import type { Repo } from '../../base/git/repo.ts';
import { SIDES, type Side } from '../annotations/store/markers.ts';
import { linesOf } from './bytes.ts';
import type { Conflict, Stage } from './conflict.ts';
import type { Hunk, Range } from './hunks.ts';

// Git's default markers have no base. It is found by locating each side in its own version, and following that side's edits back.

/** This many lines on each side of a hunk are compared, to tell equal stretches apart. */
const CONTEXT_LINES = 30;
const CONTEXT_BYTES = 4000;

const bareLines = (text: string): string[] => linesOf(text).map((line) => line.replace(/\r?\n$/, ''));

const stageLines = new WeakMap<Stage, string[]>();
const stageEdits = new WeakMap<Stage, LineEdit[] | undefined>();

function linesOfStage(stage: Stage): string[] {
  const lines = stageLines.get(stage) ?? bareLines(stage.text ?? '');
  stageLines.set(stage, lines);
  return lines;
}

/** Returns the lines, counted from 0, that one side of a hunk has in that side's version. There are none if it was edited by hand. */
export function linesInVersion({ stages, text = '' }: Conflict, hunk: Hunk, side: Side): Range | undefined {
  const stage = stages[side];
  if (!stage) return undefined;
  const lines = linesOfStage(stage);
  const section = bareLines(hunk[side]);
  const before = bareLines(text.slice(Math.max(0, hunk.start - CONTEXT_BYTES), hunk.start))
    .slice(-CONTEXT_LINES)
    .reverse();
  const after = bareLines(text.slice(hunk.end, hunk.end + CONTEXT_BYTES)).slice(0, CONTEXT_LINES);
  const matching = (context: string[], from: number, step: number): number => {
    let count = 0;
    while (count < context.length && context[count] === lines[from + count * step]) count++;
    // The start and the end of the file are context too.
    return context.length === 0 ? Number(lines[from] === undefined) : count;
  };
  let best: { start: number; score: number } | undefined;
  for (let start = 0; start + section.length <= lines.length; start++) {
    if (!section.every((line, at) => line === lines[start + at])) continue;
    const above = matching(before, start - 1, -1);
    const below = matching(after, start + section.length, 1);
    const nearness = 1 / (2 + Math.abs(start - hunk.line));
    const score = (above > 0 && below > 0 ? 2 * CONTEXT_LINES : 0) + above + below + nearness;
    if (!best || score > best.score) best = { start, score };
  }
  return best && { start: best.start, end: best.start + section.length };
}

/** Returns the lines of the base that became these lines. An edit that reaches into them counts whole. */
function linesBefore({ start, end }: Range, edits: LineEdit[]): Range {
  const touches = ({ after }: LineEdit): boolean =>
    after.start === after.end ? after.start >= start && after.start <= end : after.start < end && after.end > start;
  const inBase = (line: number): number => {
    const last = edits.findLast(({ after }) => after.end <= line);
    return last ? line - last.after.end + last.before.end : line;
  };
  const first = edits.find(touches);
  const last = edits.findLast(touches);
  return {
    start: first && first.after.start <= start ? first.before.start : inBase(start),
    end: last && last.after.end >= end ? last.before.end : inBase(end),
  };
}

/** Returns what the hunk's lines were before either side changed them, or nothing if that cannot be told. */
export function baseOf(repo: Repo, conflict: Conflict, hunk: Hunk): string | undefined {
  const { base, ours } = conflict.stages;
  if (hunk.base !== undefined || base?.text === undefined) return hunk.base;
  const ranges = SIDES.flatMap((side) => {
    const stage = conflict.stages[side];
    const lines = linesInVersion(conflict, hunk, side);
    if (!stage || !lines) return [];
    if (!stageEdits.has(stage)) stageEdits.set(stage, lineEditsSync(repo, base.id, stage.id));
    const edits = stageEdits.get(stage);
    return edits ? linesBefore(lines, edits) : [];
  });
  if (ranges.length < SIDES.length) return undefined;
  const start = Math.min(...ranges.map((range) => range.start));
  const end = Math.max(...ranges.map((range) => range.end));
  const text = base.text.split('\n', end).slice(start);
  const endsFile = end >= linesOfStage(base).length && !base.text.endsWith('\n');
  const lines = text.map((line, at) => (endsFile && at === text.length - 1 ? line : `${line}\n`)).join('');
  const isConverted = hunk.newline === '\r\n' && !ours?.text?.includes('\r\n');
  return isConverted ? lines.replace(/\r?\n/g, '\r\n') : lines;
}
