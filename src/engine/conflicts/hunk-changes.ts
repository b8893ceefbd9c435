import type { Change, ChangeSet } from '../../base/changes/change-set.ts';
import { changesBetween } from '../../base/changes/work-files.ts';
import type { Side } from '../annotations/store/markers.ts';
import type { AnsweredFile, AnsweredHunk } from './answers.ts';
import { type Conflict, entriesOf } from './conflict.ts';
import type { Hunk, Range } from './hunks.ts';

// Each plan expects the file exactly as it was read, so it is refused if the file has changed since it was shown.

function textChange(path: string, before: string, after: string): Change {
  const [change] = changesBetween(path, Buffer.from(before, 'latin1'), Buffer.from(after, 'latin1'));
  return change ?? { kind: 'file', path, before, after, isBinary: true };
}

export const withRange = (text: string, { start, end }: Range, replacement: string): string =>
  text.slice(0, start) + replacement + text.slice(end);

export function planAnswer({ path, text = '' }: Conflict, hunk: Hunk, answer: string): ChangeSet {
  return {
    title: `resolve line ${hunk.line} of ${path}`,
    changes: [textChange(path, text, withRange(text, hunk, answer))],
  };
}

/** Plans to take one side in every open hunk. What git merged cleanly from the other side stays. */
export function planSideForAll({ path, text = '', hunks }: Conflict, side: Side): ChangeSet {
  const pieces = hunks.map((hunk, at) => text.slice(hunks[at - 1]?.end ?? 0, hunk.start) + hunk[side]);
  const after = pieces.join('') + text.slice(hunks.at(-1)?.end);
  return { title: `take ${side} in every hunk of ${path}`, changes: [textChange(path, text, after)] };
}

/** Plans to put another answer in place of an earlier one. A file that was staged becomes unmerged again. */
export function planOverride(
  { original, text = '', isStaged }: AnsweredFile,
  answered: AnsweredHunk,
  answer: string,
): ChangeSet {
  const { path } = original;
  const unstage: Change[] = isStaged ? [{ kind: 'index', path, restore: entriesOf(original) }] : [];
  return {
    title: `change an answer in ${path}`,
    changes: [textChange(path, text, withRange(text, answered, answer)), ...unstage],
  };
}

export function planReopenHunk(file: AnsweredFile, answered: AnsweredHunk): ChangeSet {
  const { path, text = '' } = file.original;
  const set = planOverride(file, answered, text.slice(answered.hunk.start, answered.hunk.end));
  return { ...set, title: `reopen a conflict in ${path}` };
}
