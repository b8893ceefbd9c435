import { type IndexEntry, indexEntriesOf } from '../../base/git/index-file.ts';
import type { Repo } from '../../base/git/repo.ts';
import type { GitState } from '../../base/git/state.ts';
import { compareText } from '../../base/text.ts';
import { SIDES, type Side } from '../annotations/store/markers.ts';
import { type Conflict, isAskedAlone, linesOf } from './conflict.ts';
import { describeConflicts } from './describe.ts';
import type { Choice } from './file-changes.ts';
import { countNewlines, type Hunk, type Range } from './hunks.ts';
import { readOriginals } from './originals.ts';
import { bothSides } from './results.ts';
import { readMerged } from './work-tree.ts';

/** If the text between two hunks was edited, its first and its last lines still show where it lies. */
const ANCHOR_LINES = [3, 2, 1];
/** A shorter anchor, such as a closing brace, could match anywhere. */
const MIN_ANCHOR_LENGTH = 8;
/** An anchor is looked for this many bytes beyond where it is expected. Further on, it would more likely be a copy. */
const SLACK = 4000;

/** This is a hunk that is no longer open, and the range of the file that stands in its place. */
export interface AnsweredHunk extends Range {
  hunk: Hunk;
  /** This is the line at which the range starts, counted from 1. */
  line: number;
}

/** This is a conflict with at least one answer. */
export interface AnsweredFile {
  /** The conflict is as it was before the first answer, apart from its stamp. */
  original: Conflict;
  /** This is the file as it is now. */
  text: string | undefined;
  isStaged: boolean;
  /** The list is empty if the file was answered as a whole. */
  hunks: AnsweredHunk[];
  /** This is the outcome that the index holds, for a file that was answered as a whole. */
  choice?: Choice;
}

/** Returns where these whole lines next start, or -1. */
function indexOfLines(text: string, lines: string, from: number): number {
  let at = text.indexOf(lines, from);
  while (at > 0 && at < text.length && text[at - 1] !== '\n') at = text.indexOf(lines, at + 1);
  return at;
}

function anchorsOf(common: string, end: 'head' | 'tail'): string[] {
  const lines = linesOf(common);
  const anchors = ANCHOR_LINES.map((count) => (end === 'head' ? lines.slice(0, count) : lines.slice(-count)).join(''));
  return anchors.filter((anchor) => anchor.trim().length >= MIN_ANCHOR_LENGTH);
}

/** Returns the range of the first of these anchors that starts between `from` and `limit`. */
function findAnchor(text: string, anchors: string[], from: number, limit: number): Range | undefined {
  const ranges = anchors.map((anchor) => {
    const start = indexOfLines(text, anchor, from);
    return { start, end: start + anchor.length };
  });
  return ranges.find(({ start }) => start >= 0 && start <= limit);
}

/** Returns where the text after `common` starts. `from` is where `common` is expected, or where the search starts if `isLost`. */
function skipCommon(text: string, common: string, from: number, isLost: boolean): number | undefined {
  if (!isLost && text.startsWith(common, from)) return from + common.length;
  return findAnchor(text, anchorsOf(common, 'tail'), from, isLost ? Infinity : from + common.length + SLACK)?.end;
}

function endOfAnswer(
  text: string,
  start: number,
  likely: string[],
  following: string,
  isLast: boolean,
): number | undefined {
  const lastStart = text.length - following.length;
  if (isLast && text.endsWith(following) && lastStart >= start) return lastStart;
  // The longest goes first, since the lines that follow a hunk can also be the start of a side.
  const ends = likely
    .flatMap((answer) => (text.startsWith(answer, start) ? start + answer.length : []))
    .sort((a, b) => b - a);
  const exact = ends.find((end) => text.startsWith(following, end));
  if (exact !== undefined) return exact;
  const anchors = [following, ...anchorsOf(following, 'head')];
  const limit = start + Math.max(...likely.map(({ length }) => length)) + SLACK;
  return (
    ends.find((end) => anchors.some((anchor) => text.startsWith(anchor, end))) ??
    findAnchor(text, anchors, start, limit)?.start
  );
}

/** Finds what stands in the place of each original hunk. One is left out if it is still open, or if edits have hidden its place. */
export function locateAnswers({ text: original = '', hunks }: Conflict, text: string, open: Hunk[]): AnsweredHunk[] {
  const answers: AnsweredHunk[] = [];
  let from = 0;
  let isLost = false;
  for (const [index, hunk] of hunks.entries()) {
    const next = hunks[index + 1];
    const start = skipCommon(text, original.slice(hunks[index - 1]?.end ?? 0, hunk.start), from, isLost);
    const block = original.slice(hunk.start, hunk.end);
    const likely = [block, hunk.ours, hunk.theirs, bothSides(hunk, 'ours'), bothSides(hunk, 'theirs')];
    const following = original.slice(hunk.end, next?.start);
    const end: number | undefined =
      start === undefined ? undefined : endOfAnswer(text, start, likely, following, !next);
    isLost = end === undefined;
    if (start === undefined || end === undefined) continue;
    from = end;
    if (open.some((other) => other.start < end && other.end > start)) continue;
    const previous = answers.at(-1) ?? { line: 1, start: 0 };
    answers.push({
      hunk,
      start,
      end,
      line: previous.line + countNewlines(text, { start: previous.start, end: start }),
    });
  }
  return answers;
}

function choiceIn(index: Map<string, IndexEntry[]>, { path, stages, rename }: Conflict): Choice {
  const isStaged = (side: Side): boolean => {
    if (rename) return Boolean(index.get(rename[side].path)?.length);
    const [entry] = index.get(path) ?? [];
    return entry?.id === stages[side]?.id && entry?.mode === stages[side]?.mode;
  };
  const [side = 'work-tree', other] = SIDES.filter(isStaged);
  return rename && other ? 'both' : side;
}

/** Returns what has been answered at this stop of git's, in the order of the paths. `open` are the work tree's conflicts. */
export async function readAnswers(
  repo: Repo,
  { position, operation }: GitState,
  open: Conflict[],
  previous: AnsweredFile[] = [],
): Promise<AnsweredFile[]> {
  const unmerged = new Map(open.map((conflict) => [conflict.path, conflict]));
  const stored = readOriginals(repo, position).filter(({ path }) => operation || unmerged.has(path));
  const texts = new Map(stored.map(({ path, text }) => [path, text]));
  const current = new Map(stored.map(({ path }) => [path, readMerged(repo, path)]));
  const originals = await describeConflicts(
    repo,
    stored.toSorted((a, b) => compareText(a.path, b.path)).flatMap(({ entries }) => entries),
    {
      revisions: operation?.revisions,
      mergedAt: (path) => ({ text: texts.get(path), stamp: current.get(path)?.stamp ?? '' }),
      previous: [...open, ...previous.map(({ original }) => original)],
    },
  );
  const index = stored.length > 0 ? await indexEntriesOf(repo, [...texts.keys()]) : new Map();
  return originals.filter(isAskedAlone).flatMap((original): AnsweredFile[] => {
    const now = unmerged.get(original.path);
    const text = current.get(original.path)?.text;
    if (now?.state === 'broken' || now?.state === 'whole') return [];
    const file = { original, text, isStaged: !now };
    if (original.state === 'whole') return now ? [] : [{ ...file, hunks: [], choice: choiceIn(index, original) }];
    const hunks = text === undefined ? [] : locateAnswers(original, text, now?.hunks ?? []);
    return hunks.length > 0 ? [{ ...file, hunks }] : [];
  });
}
