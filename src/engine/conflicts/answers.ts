import type { Repo } from '../../base/git/repo.ts';
import type { GitState } from '../../base/git/state.ts';
import { compareText } from '../../base/text.ts';
import { type Conflict, isAskedAlone, linesOf } from './conflict.ts';
import { describeConflicts } from './describe.ts';
import { countNewlines, type Hunk, type Range } from './hunks.ts';
import { readOriginals } from './originals.ts';
import { bothSides } from './results.ts';
import { readMerged } from './work-tree.ts';

/** If the text between two hunks was edited, this many lines at each of its ends still show where it lies. */
const ANCHOR_LINES = 3;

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
}

/** Returns where these whole lines next start, or -1. */
function indexOfLines(text: string, lines: string, from: number): number {
  let at = text.indexOf(lines, from);
  while (at > 0 && at < text.length && text[at - 1] !== '\n') at = text.indexOf(lines, at + 1);
  return at;
}

/** Returns where the text after `common` starts, if `common` is expected at `from`. */
function skipCommon(text: string, common: string, from: number, isInPlace: boolean): number {
  if (isInPlace && text.startsWith(common, from)) return from + common.length;
  const anchor = linesOf(common).slice(-ANCHOR_LINES).join('');
  const at = indexOfLines(text, anchor, from);
  return at < 0 ? -1 : at + anchor.length;
}

function endOfAnswer(text: string, start: number, likely: string[], following: string, isLast: boolean): number {
  if (isLast && text.endsWith(following) && text.length - following.length >= start)
    return text.length - following.length;
  // The longest goes first, since the lines that follow a hunk can also be the start of a side.
  const known = likely
    .toSorted((a, b) => b.length - a.length)
    .find((answer) => text.startsWith(answer, start) && text.startsWith(following, start + answer.length));
  if (known !== undefined) return start + known.length;
  const whole = indexOfLines(text, following, start);
  return whole >= 0 ? whole : indexOfLines(text, linesOf(following).slice(0, ANCHOR_LINES).join(''), start);
}

/** Finds what stands in the place of each original hunk. One is left out if it is still open, or if edits have hidden its place. */
export function locateAnswers({ text: original = '', hunks }: Conflict, text: string, open: Hunk[]): AnsweredHunk[] {
  const answers: AnsweredHunk[] = [];
  let from = 0;
  let isInPlace = true;
  for (const [index, hunk] of hunks.entries()) {
    const next = hunks[index + 1];
    const start = skipCommon(text, original.slice(hunks[index - 1]?.end ?? 0, hunk.start), from, isInPlace);
    const block = original.slice(hunk.start, hunk.end);
    const likely = [block, hunk.ours, hunk.theirs, bothSides(hunk, 'ours'), bothSides(hunk, 'theirs')];
    const end: number = start < 0 ? -1 : endOfAnswer(text, start, likely, original.slice(hunk.end, next?.start), !next);
    isInPlace = end >= 0;
    if (!isInPlace) continue;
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
  return originals.filter(isAskedAlone).flatMap((original): AnsweredFile[] => {
    const now = unmerged.get(original.path);
    const text = current.get(original.path)?.text;
    if (now?.state === 'broken' || now?.state === 'whole') return [];
    const hunks = text === undefined ? [] : locateAnswers(original, text, now?.hunks ?? []);
    return hunks.length > 0 || (!now && original.state === 'whole') ? [{ original, text, isStaged: !now, hunks }] : [];
  });
}
