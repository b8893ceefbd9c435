import { type IndexEntry, indexEntriesOf } from '../../base/git/index-file.ts';
import type { Repo } from '../../base/git/repo.ts';
import type { GitState } from '../../base/git/state.ts';
import { compareText } from '../../base/text.ts';
import { SIDES, type Side } from '../annotations/store/markers.ts';
import { linesOf } from './bytes.ts';
import { type Conflict, isListed } from './conflict.ts';
import { describeConflicts } from './describe.ts';
import type { Choice } from './file-changes.ts';
import { countNewlines, type Hunk, type Range } from './hunks.ts';
import { readOriginals } from './originals.ts';
import { bothSides } from './results.ts';
import { readMerged } from './work-tree.ts';

/** If the text between two hunks was edited, this many of its first or its last lines may still show where it lies. */
const ANCHOR_LINES = [12, 6, 3, 2, 1];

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
  return ANCHOR_LINES.map((count) => (end === 'head' ? lines.slice(0, count) : lines.slice(-count)).join(''));
}

const occursOnce = (text: string, lines: string): boolean =>
  indexOfLines(text, lines, indexOfLines(text, lines, 0) + 1) < 0;

/** Holds a file as it was with its markers, and as it is now. */
interface Texts {
  original: string;
  text: string;
}

/** Returns where the first of these anchors lies. Only one that occurs once counts, since a copy would put an answer in the wrong place. */
function findAnchor({ original, text }: Texts, anchors: string[], from: number): Range | undefined {
  for (const anchor of anchors) {
    const start = anchor.trim() === '' ? -1 : indexOfLines(text, anchor, from);
    if (start >= 0 && occursOnce(text, anchor) && occursOnce(original, anchor))
      return { start, end: start + anchor.length };
  }
  return undefined;
}

/** Returns where the text after `common` starts. `from` is where `common` is expected, or where the search starts if `isLost`. */
function skipCommon(texts: Texts, common: string, from: number, isLost: boolean): number | undefined {
  if (!isLost && texts.text.startsWith(common, from)) return from + common.length;
  return findAnchor(texts, anchorsOf(common, 'tail'), from)?.end;
}

function endOfAnswer(
  texts: Texts,
  start: number,
  likely: string[],
  following: string,
  isLast: boolean,
): number | undefined {
  const { text } = texts;
  const lastStart = text.length - following.length;
  if (isLast && text.endsWith(following) && lastStart >= start) return lastStart;
  // The longest goes first, since the lines that follow a hunk can also be the start of a side.
  const ends = likely
    .flatMap((answer) => (text.startsWith(answer, start) ? start + answer.length : []))
    .sort((a, b) => b - a);
  const exact = ends.find((end) => text.startsWith(following, end));
  if (exact !== undefined) return exact;
  const anchors = anchorsOf(following, 'head');
  const found =
    ends.find((end) => anchors.some((anchor) => text.startsWith(anchor, end))) ??
    findAnchor(texts, anchors, start)?.start;
  if (found !== undefined) return found;
  const whole = indexOfLines(text, following, start);
  const isNear = whole - start <= 2 * Math.max(...likely.map(({ length }) => length));
  return whole >= 0 && isNear ? whole : undefined;
}

/** Finds what stands in the place of each original hunk. One is left out if it is still open, or if edits have hidden its place. */
export function locateAnswers({ text: original = '', hunks }: Conflict, text: string, open: Hunk[]): AnsweredHunk[] {
  const answers: AnsweredHunk[] = [];
  let from = 0;
  let isLost = false;
  for (const [index, hunk] of hunks.entries()) {
    const next = hunks[index + 1];
    const start = skipCommon({ original, text }, original.slice(hunks[index - 1]?.end ?? 0, hunk.start), from, isLost);
    const block = original.slice(hunk.start, hunk.end);
    const likely = [block, hunk.ours, hunk.theirs, bothSides(hunk, 'ours'), bothSides(hunk, 'theirs')];
    const following = original.slice(hunk.end, next?.start);
    const end: number | undefined =
      start === undefined ? undefined : endOfAnswer({ original, text }, start, likely, following, !next);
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
      known: [...open, ...previous.map(({ original }) => original)],
    },
  );
  const index = stored.length > 0 ? await indexEntriesOf(repo, [...texts.keys()]) : new Map();
  return originals.filter(isListed).flatMap((original): AnsweredFile[] => {
    const now = unmerged.get(original.path);
    const text = current.get(original.path)?.text;
    if (now?.state === 'broken' || now?.state === 'whole') return [];
    const file = { original, text, isStaged: !now };
    if (original.state === 'whole') return now ? [] : [{ ...file, hunks: [], choice: choiceIn(index, original) }];
    const hunks = text === undefined ? [] : locateAnswers(original, text, now?.hunks ?? []);
    return hunks.length > 0 ? [{ ...file, hunks }] : [];
  });
}
