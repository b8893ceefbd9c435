import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TendError } from '../errors.ts';
import { readText, writeAtomically } from '../files.ts';
import type { IndexEntry } from '../git/index-file.ts';
import type { Repo } from '../git/repo.ts';
import { sha256 } from '../hash.ts';
import { own, parseOrUndefined } from '../json.ts';
import type { ConfigChange, EntryChange } from './change-set.ts';

const FORMAT_VERSION = 1;
const KEPT_RECORDS = 100;

/** Turns a new text back into the old one, so that a one-line edit of a large file makes a small record. */
interface Splice {
  head: number;
  tail: number;
  middle: string;
}

export interface FileRecord {
  path: string;
  /** SHA-256 of the text that was left; missing if no file was. */
  digest?: string;
  /** Missing if there was no file before. */
  restore?: Splice;
  index: IndexEntry[];
  entries: EntryChange[];
  changesIndex: boolean;
  isBinary?: boolean;
}

export interface UndoRecord {
  title: string;
  time: string;
  /** HEAD and the stopped operation at the time. */
  position: string;
  locks: string[];
  files: FileRecord[];
  config: ConfigChange[];
  undoes?: number;
  /** The paths that the set committed. */
  committed?: string[];
  undoNote?: string;
}

export function digestOf(text: string | undefined): string | undefined {
  return text === undefined ? undefined : sha256(text);
}

export function spliceBetween(before: string, after = ''): Splice {
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  let tail = 0;
  while (
    tail < most - head &&
    before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)
  )
    tail++;
  return { head, tail, middle: before.slice(head, before.length - tail) };
}

/** The old text, given the text that the record's set left. */
export function textBefore({ restore }: FileRecord, after = ''): string | undefined {
  return restore && after.slice(0, restore.head) + restore.middle + after.slice(after.length - restore.tail);
}

/** The undo records of one work tree: `undo/<number>.json`, and `undo/pending.json` while a set is applied. */
export class Journal {
  readonly folder: string;
  private readonly pendingPath: string;

  constructor(repo: Repo) {
    this.folder = join(repo.stateDir, 'undo');
    this.pendingPath = join(this.folder, 'pending.json');
  }

  /** Oldest first. */
  numbers(): number[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .filter((name) => /^\d+\.json$/.test(name))
      .map((name) => Number.parseInt(name, 10))
      .sort((a, b) => a - b);
  }

  read(number: number): UndoRecord | undefined {
    return readRecord(this.pathOf(number));
  }

  latest(): { number: number; record: UndoRecord } | undefined {
    const number = this.numbers().at(-1);
    const record = number === undefined ? undefined : this.read(number);
    return number !== undefined && record ? { number, record } : undefined;
  }

  *newestFirst(): Generator<UndoRecord> {
    for (const number of this.numbers().reverse()) {
      const record = this.read(number);
      if (record) yield record;
    }
  }

  /** Whether a set that git has not moved on from left this very text. */
  wrote(path: string, text: string | undefined, position: string): boolean {
    for (const record of this.newestFirst()) {
      if (record.position !== position) return false;
      if (record.files.some((file) => file.path === path && file.digest === digestOf(text))) return true;
    }
    return false;
  }

  pending(): UndoRecord | undefined {
    return readRecord(this.pendingPath);
  }

  begin(record: UndoRecord): void {
    writeAtomically(this.pendingPath, JSON.stringify({ version: FORMAT_VERSION, ...record }));
  }

  /** The pending set is done: it can be undone, or, being an undo, it uses up its record. */
  finish(record: UndoRecord): void {
    if (record.undoes !== undefined) {
      this.drop(record.undoes);
      this.abandon();
      return;
    }
    const numbers = this.numbers();
    renameSync(this.pendingPath, this.pathOf((numbers.at(-1) ?? 0) + 1));
    for (const number of numbers.slice(0, 1 - KEPT_RECORDS)) this.drop(number);
  }

  abandon(): void {
    rmSync(this.pendingPath, { force: true });
  }

  drop(number: number): void {
    rmSync(this.pathOf(number), { force: true });
  }

  private pathOf(number: number): string {
    return join(this.folder, `${number}.json`);
  }
}

function readRecord(path: string): UndoRecord | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  const record = parseOrUndefined(text);
  const version = own(record, 'version');
  if (version === FORMAT_VERSION && Array.isArray(own(record, 'files'))) return record as unknown as UndoRecord;
  const isNewer = typeof version === 'number' && version > FORMAT_VERSION;
  const reason = isNewer
    ? 'a newer tend wrote this undo record. Upgrade tend.'
    : 'this undo record is damaged. Delete it.';
  throw new TendError(reason, { place: { file: path } });
}
