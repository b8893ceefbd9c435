import type { CommitRequest, NewBranch, Refs } from '../git/commit.ts';
import type { IndexEntry } from '../git/index-file.ts';
import { sha256 } from '../hash.ts';
import type { Binary, ConfigChange, EntryChange, IndexChange, InterruptionChange } from './change-set.ts';

/** Turns a new text back into the old one, so that a one-line edit of a large file makes a small record. */
interface Splice {
  head: number;
  tail: number;
  middle: string;
}

export interface FileRecord {
  path: string;
  /** The SHA-256 of the text that the change leaves. It is missing if the change removes the file. */
  digest?: string;
  /** The splice restores the old text. It is missing if the file did not exist before. */
  restore?: Splice;
  /** The SHA-256 of the text from before the change. Records of version 0.1.0 lack it. */
  oldDigest?: string;
  /** Git has the text from before the change, so this record does not hold its only copy. */
  isInGit?: boolean;
  index: IndexEntry[];
  entries: EntryChange[];
  changesIndex: boolean;
  isBinary?: Binary;
}

export interface UndoRecord {
  title: string;
  time: string;
  /** The position names HEAD and the stopped git operation at the time of the change. */
  position: string;
  locks: string[];
  files: FileRecord[];
  config: ConfigChange[];
  undoes?: number;
  /** The paths that the set committed. */
  committed?: string[];
  undoNote?: string;
  /** The interrupted change that this one closed, or opened again. */
  interruption?: InterruptionChange;
}

/**
 * An intent holds what recovery needs to know about a change, beyond its undo record. It is deleted once the change is
 * complete.
 */
export interface Intent {
  /** Both versions of each file that is replaced as a whole. A missing text means no file. */
  texts: { path: string; before?: string; after?: string }[];
  index: IndexChange[];
  commit?: CommitRequest;
  newBranch?: NewBranch;
  refs?: Refs;
}

/** The record of a change that was begun and not completed. */
export interface InterruptedRecord extends UndoRecord {
  /** Records of version 0.1.0 have no intent. */
  intent?: Intent;
  /** The change is never rolled back automatically, because something changed after it, or its recovery was undone. */
  needsPerson?: boolean;
}

/** Returns the id of the commit that was HEAD, which is empty before the first commit. */
export const headIn = (position: string): string => position.split(',')[0] ?? '';

/** Returns the title to show. An undo stores the title of the change that it undoes, so it needs a prefix. */
export const titleOf = ({ title, undoes }: { title: string; undoes?: number }): string =>
  undoes === undefined ? title : `undo: ${title}`;

export function digestOf(text: string | undefined): string | undefined {
  return text === undefined ? undefined : sha256(text);
}

/**
 * Returns the splice that turns `after` into `before`. It holds whole lines, so that a person who looks for a lost text
 * in a record can read it.
 */
export function spliceBetween(before: string, after = ''): Splice {
  if (before === after) return { head: before.length, tail: 0, middle: '' };
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  if (head > 0) head = before.lastIndexOf('\n', head - 1) + 1;
  let tail = 0;
  while (
    tail < most - head &&
    before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)
  )
    tail++;
  let end = before.length - tail;
  if (end > head) end = before.indexOf('\n', end - 1) + 1 || before.length;
  return { head, tail: before.length - end, middle: before.slice(head, end) };
}

/** Returns the old text, given the text that the record's set left. */
export function textBefore({ restore }: FileRecord, after = ''): string | undefined {
  return restore && after.slice(0, restore.head) + restore.middle + after.slice(after.length - restore.tail);
}

export function isOldText({ restore, oldDigest }: FileRecord, text: string | undefined): boolean {
  if (!restore || text === undefined) return !restore && text === undefined;
  if (oldDigest) return digestOf(text) === oldDigest;
  const { head, middle, tail } = restore;
  return text.length === head + middle.length + tail && text.startsWith(middle, head);
}

/** Returns whether the record may hold a text that is neither in the work tree nor in git. */
export function holdsOnlyCopy({ files, interruption }: UndoRecord): boolean {
  return interruption !== undefined || files.some(({ restore, isInGit }) => restore?.middle && !isInGit);
}
