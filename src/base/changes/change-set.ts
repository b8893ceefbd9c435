import type { CommitRequest } from '../git/commit.ts';
import type { IndexEntry } from '../git/index-file.ts';
import type { MaybeJson } from '../json.ts';
import type { InterruptedRecord } from './record.ts';

/**
 * Says how a file's content is held in a text. If it is unset, the text is the decoded UTF-8. If it is `true`, each character is one
 * byte. With `with-mode`, git's mode and a newline come before those bytes, and a symbolic link is its target and is not followed.
 */
export type Binary = boolean | 'with-mode';

/** A change to a whole file. A text of `undefined` means that the file does not exist. */
export interface FileChange {
  kind: 'file';
  path: string;
  before: string | undefined;
  after: string | undefined;
  isBinary?: Binary;
  /** This remark is shown in place of a diff that nobody could read, such as that of a generated file. */
  remark?: string;
}

/**
 * A change to one entry of a file that other programs write too. Only this entry has to be unchanged since the plan.
 */
export interface EntryChange {
  kind: 'entry';
  path: string;
  id: string;
  before: MaybeJson;
  after: MaybeJson;
}

/** Stages the file as the set leaves it or, with `restore`, restores earlier index entries. */
export interface IndexChange {
  kind: 'index';
  path: string;
  restore?: IndexEntry[];
  /** This says how the file is read, if the set has no change to the file itself. */
  isBinary?: Binary;
}

/** A change to one key of the clone's local git configuration. */
export interface ConfigChange {
  kind: 'config';
  key: string;
  before: string | undefined;
  after: string | undefined;
}

/** Closes an interrupted change, as recovery does, or opens it again, as the undo of a recovery does. */
export interface InterruptionChange {
  kind: 'interruption';
  record: InterruptedRecord;
  opens: boolean;
  /** The set rolls the interrupted change back, so the branch that it created is deleted too. */
  rollsBack?: boolean;
}

export type Change = FileChange | EntryChange | IndexChange | ConfigChange | InterruptionChange;

/** Everything that one operation changes. It applies whole or not at all. */
export interface ChangeSet {
  /** The title completes the message "Undid: ". */
  title: string;
  changes: Change[];
  /** The `.lock` of each of these files is held while the set is applied, because other programs honour it. */
  locks?: string[];
  /** The number of the undo record that this set undoes. */
  undoes?: number;
  /** The commit is made last. If git refuses it, the files are restored. */
  commit?: CommitRequest;
  /** The prelude is applied first, as a change of its own. This set expects the files as the prelude leaves them. */
  prelude?: ChangeSet;
}

/** The operations that change sets need on a file made of entries. The system that owns the file supplies them. */
export interface EntryFormat {
  /** Returns a way to look up each entry of the text. Throws if the text cannot be read. */
  read(path: string, text: string | undefined): (id: string) => MaybeJson;
  /** Returns the text with the changes applied. Throws if an entry is not as expected. */
  apply(path: string, text: string | undefined, changes: EntryChange[]): string;
  /**
   * Returns changes that revert only the fields that `changes` set. Throws if one of those fields has changed since.
   */
  invert(path: string, text: string | undefined, changes: EntryChange[], now: Date): EntryChange[];
  /** Returns the entries in which the two texts differ. The list is empty if either text is not in this format. */
  compare(change: FileChange): EntryChange[];
  /** Formats an entry as lines for a diff. */
  show(entry: MaybeJson): string;
}

export function changesOf<Kind extends Change['kind']>(set: ChangeSet, kind: Kind): Extract<Change, { kind: Kind }>[] {
  return set.changes.filter((change): change is Extract<Change, { kind: Kind }> => change.kind === kind);
}

/** A plan is what an operation would do. Any front can show it and apply it. */
export interface Plan<Result extends object = object> {
  set: ChangeSet;
  /** The summary is shown to a person once the set is applied. */
  summary: string;
  warnings?: string[];
  /** The result is given to a program. */
  result: Result;
}

export const isEmptySet = ({ changes, commit, undoes }: ChangeSet): boolean =>
  changes.length === 0 && commit === undefined && undoes === undefined;
