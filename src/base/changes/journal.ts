import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, TendError } from '../errors.ts';
import { makeFolder, namesIn, readText, stampOf, statOf, writeAtomically } from '../files.ts';
import type { Repo } from '../git/repo.ts';
import { own, parseOrUndefined } from '../json.ts';
import { lockHolder } from '../lock.ts';
import { unusedName } from '../text.ts';
import { digestOf, holdsOnlyCopy, type Intent, type InterruptedRecord, type UndoRecord } from './record.ts';

const FORMAT_VERSION = 1;
const UNDOABLE_RECORDS = 100;

/**
 * The undo records of one work tree, in `undo/`:
 * - `<number>.json` is a change that can be undone.
 * - `pending.json` and `intent.json` describe the change that is being applied.
 * - `interrupted/<time>.json` is a change that was begun and waits for recovery.
 * - `kept/<time>.json` can no longer be undone, but may hold the only copy of a text.
 */
export class Journal {
  readonly folder: string;
  private readonly pendingPath: string;
  private readonly intentPath: string;
  private readonly interruptedFolder: string;

  constructor(repo: Repo) {
    this.folder = join(repo.stateDir, 'undo');
    this.pendingPath = join(this.folder, 'pending.json');
    this.intentPath = join(this.folder, 'intent.json');
    this.interruptedFolder = join(this.folder, 'interrupted');
  }

  /** Returns the numbers of the changes that can be undone, oldest first. */
  numbers(): number[] {
    return recordNames(this.folder)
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

  /** Returns whether a change set wrote exactly this text while git was at this position. */
  wrote(path: string, text: string | undefined, position: string): boolean {
    for (const record of this.newestFirst()) {
      if (record.position !== position) return false;
      if (record.files.some((file) => file.path === path && file.digest === digestOf(text))) return true;
    }
    return false;
  }

  hasPending(): boolean {
    return existsSync(this.pendingPath);
  }

  /** Returns whether there is a pending change that no running process is applying. */
  hasAbandonedPending(): boolean {
    return this.hasPending() && lockHolder(`${this.folder}.lock`)?.isDead !== false;
  }

  pending(): InterruptedRecord | undefined {
    const record = readRecord(this.pendingPath);
    if (!record) return undefined;
    const stored = parseOrUndefined(readText(this.intentPath, this.intentPath, Infinity) ?? '');
    // Version 0.1.0 may have written the pending record, and an intent beside it is then of another change.
    const isOwn = own(stored, 'version') === FORMAT_VERSION && own(stored, 'time') === record.time;
    return isOwn ? { ...record, intent: own(stored, 'intent') as unknown as Intent } : record;
  }

  /** Returns the changes that wait for recovery, newest first. */
  interrupted(): InterruptedRecord[] {
    const names = recordNames(this.interruptedFolder).sort().reverse();
    return names.flatMap((name) => readRecord(join(this.interruptedFolder, name)) ?? []);
  }

  /** Returns a string that changes whenever the set of interrupted changes does. */
  interruptionStamp(): string {
    return `${stampOf([this.interruptedFolder])} ${this.hasAbandonedPending()}`;
  }

  begin(record: UndoRecord, intent: Intent): void {
    try {
      writeRecord(this.intentPath, { time: record.time, intent });
      writeRecord(this.pendingPath, record);
    } catch (error) {
      this.abandon();
      throw error;
    }
  }

  /** Replaces the pending record with a later one of the same change. */
  amend(record: UndoRecord): void {
    writeRecord(this.pendingPath, record);
  }

  /** Returns when the pending change began, by the file system's clock. */
  beganAt(): number {
    return statOf(this.pendingPath)?.ctimeMs ?? Infinity;
  }

  /** Marks the pending change as complete. It needs no room on the disk, since it may follow a commit. */
  finish(record: UndoRecord, isUndoable: boolean): void {
    if (record.undoes !== undefined) this.removeFromUndoList(record.undoes);
    if (isUndoable && record.undoes === undefined) {
      const numbers = this.numbers();
      renameSync(this.pendingPath, this.pathOf((numbers.at(-1) ?? 0) + 1));
      for (const number of numbers.slice(0, 1 - UNDOABLE_RECORDS)) this.removeFromUndoList(number);
    } else if (record.undoes !== undefined || record.interruption) this.discard(this.pendingPath);
    this.abandon();
  }

  abandon(): void {
    rmSync(this.pendingPath, { force: true });
    rmSync(this.intentPath, { force: true });
  }

  /** Removes a record from the undo list. */
  removeFromUndoList(number: number): void {
    this.discard(this.pathOf(number));
  }

  /** Stores a record only for the texts in it, and returns its path. */
  keep(record: UndoRecord): string {
    const path = this.keptPath(record.time);
    writeRecord(path, record);
    return path;
  }

  openInterruption(record: InterruptedRecord): void {
    writeRecord(this.interruptedPath(record), record);
  }

  closeInterruption(record: InterruptedRecord): void {
    rmSync(this.interruptedPath(record), { force: true });
  }

  isOpen(record: InterruptedRecord): boolean {
    return existsSync(this.interruptedPath(record));
  }

  /** Deletes a record, unless it may hold the only copy of a text. A record that cannot be read is kept too. */
  private discard(path: string): void {
    const record = attempt(() => readRecord(path));
    if (!record) return;
    const isDamaged = record instanceof TendError;
    if (isDamaged || holdsOnlyCopy(record)) renameSync(path, this.keptPath(isDamaged ? '0' : record.time));
    else rmSync(path);
  }

  private keptPath(time: string): string {
    const folder = join(this.folder, 'kept');
    makeFolder(folder);
    const name = unusedName(digitsOf(time), (stem) => existsSync(join(folder, `${stem}.json`)), '-');
    return join(folder, `${name}.json`);
  }

  private interruptedPath({ time }: UndoRecord): string {
    return join(this.interruptedFolder, `${digitsOf(time)}.json`);
  }

  private pathOf(number: number): string {
    return join(this.folder, `${number}.json`);
  }
}

const digitsOf = (time: string): string => time.replace(/\D/g, '');

const recordNames = (folder: string): string[] => namesIn(folder).filter((name) => /^\d+\.json$/.test(name));

function writeRecord(path: string, record: object): void {
  writeAtomically(path, JSON.stringify({ version: FORMAT_VERSION, ...record }));
}

function readRecord(path: string): InterruptedRecord | undefined {
  const text = readText(path, path, Infinity);
  if (text === undefined) return undefined;
  const record = parseOrUndefined(text);
  const version = own(record, 'version');
  if (version === FORMAT_VERSION && Array.isArray(own(record, 'files'))) return record as unknown as InterruptedRecord;
  const isNewer = typeof version === 'number' && version > FORMAT_VERSION;
  const reason = isNewer
    ? 'a newer tend wrote this undo record. Upgrade tend.'
    : 'this undo record is damaged. Move it out of that folder.';
  throw new TendError(reason, { place: { file: path } });
}
