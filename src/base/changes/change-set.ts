import type { CommitRequest } from '../git/commit.ts';
import type { IndexEntry } from '../git/index-file.ts';
import type { MaybeJson } from '../json.ts';
import type { InterruptedRecord } from './record.ts';

/** A whole file. No text means no file. */
export interface FileChange {
  kind: 'file';
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** The texts then hold one byte in each character. */
  isBinary?: boolean;
  /** Shown in place of a diff that nobody could read, such as a generated file's. */
  remark?: string;
}

/** One entry of a file that others write too. Only this entry has to be as expected. */
export interface EntryChange {
  kind: 'entry';
  path: string;
  id: string;
  before: MaybeJson;
  after: MaybeJson;
}

/** Stages the file as the set leaves it, or with `restore` puts earlier index rows back. */
export interface IndexChange {
  kind: 'index';
  path: string;
  restore?: IndexEntry[];
}

/** A key of the clone's own git configuration. */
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
  /** The set takes that change back, so the branch that it made goes too. */
  rollsBack?: boolean;
}

export type Change = FileChange | EntryChange | IndexChange | ConfigChange | InterruptionChange;

/** Everything that one operation changes. It applies whole or not at all. */
export interface ChangeSet {
  /** Reads after "Undid: ". */
  title: string;
  changes: Change[];
  /** Files whose `.lock` other programs honour, held while the set applies. */
  locks?: string[];
  /** The number of the undo record that this set takes back. */
  undoes?: number;
  /** Made last. If git refuses it, the files are put back. */
  commit?: CommitRequest;
  /** Applied first, as a change of its own. This set expects the files as that one leaves them. */
  prelude?: ChangeSet;
}

/** What change sets need to know about a file made of entries. The system that owns the file supplies it. */
export interface EntryFormat {
  /** Returns a way to look up each entry of the text. Throws if the text cannot be read. */
  read(path: string, text: string | undefined): (id: string) => MaybeJson;
  /** The text with the changes made. Throws if an entry is not as expected. */
  apply(path: string, text: string | undefined, changes: EntryChange[]): string;
  /** Changes that take back only the fields that `changes` set. Throws if one of those has changed since. */
  invert(path: string, text: string | undefined, changes: EntryChange[], now: Date): EntryChange[];
  /** The entries in which two texts differ. None if either is not such a file. */
  compare(change: FileChange): EntryChange[];
  /** An entry as lines for a diff. */
  show(entry: MaybeJson): string;
}

export function changesOf<Kind extends Change['kind']>(set: ChangeSet, kind: Kind): Extract<Change, { kind: Kind }>[] {
  return set.changes.filter((change): change is Extract<Change, { kind: Kind }> => change.kind === kind);
}

/** What an operation would do, for any front to show and carry out. */
export interface Plan<Result extends object = object> {
  set: ChangeSet;
  /** For a person, once it is done. */
  summary: string;
  warnings?: string[];
  /** For a program. */
  result: Result;
}

export const isIdle = ({ changes, commit, undoes }: ChangeSet): boolean =>
  changes.length === 0 && commit === undefined && undoes === undefined;
