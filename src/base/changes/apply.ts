import { isDeepStrictEqual } from 'node:util';
import { refusal } from '../errors.ts';
import { pathInside } from '../files.ts';
import { commitPaths } from '../git/commit.ts';
import { readLocalConfig, writeLocalConfig } from '../git/config.ts';
import { indexEntries, indexEntriesOf, restoreIndex, stagePath } from '../git/index-file.ts';
import { positionOf } from '../git/operation.ts';
import type { Repo } from '../git/repo.ts';
import { withLock } from '../lock.ts';
import { type ChangeSet, changesOf, type EntryFormat, isIdle } from './change-set.ts';
import { digestOf, type FileRecord, Journal, spliceBetween, textBefore, type UndoRecord } from './journal.ts';
import { readWorkFile, writeWorkFile } from './work-files.ts';

interface Write {
  path: string;
  before: string | undefined;
  after: string | undefined;
  isBinary: boolean | undefined;
}

function movedOn(target: string): Error {
  return refusal(`${target} has changed in the meantime, so nothing was written. Look again, then retry.`);
}

/** Checks every change against a fresh read, and works out each file's new text. */
async function prepare(repo: Repo, set: ChangeSet, format: EntryFormat): Promise<Write[]> {
  for (const { key, before } of changesOf(set, 'config')) {
    if ((await readLocalConfig(repo, key)) !== before) throw movedOn(`git's ${key}`);
  }
  const paths = new Set(set.changes.flatMap((change) => (change.kind === 'config' ? [] : change.path)));
  const wholeFiles = new Map(changesOf(set, 'file').map((change) => [change.path, change]));
  const entryChanges = changesOf(set, 'entry');
  return [...paths].map((path) => {
    const whole = wholeFiles.get(path);
    const before = readWorkFile(repo.root, path, whole?.isBinary);
    if (whole && whole.before !== before) throw movedOn(path);
    const text = whole ? whole.after : before;
    const entries = entryChanges.filter((change) => change.path === path);
    return {
      path,
      before,
      after: entries.length > 0 ? format.apply(path, text, entries) : text,
      isBinary: whole?.isBinary,
    };
  });
}

async function recordOf(repo: Repo, set: ChangeSet, writes: Write[]): Promise<UndoRecord> {
  const [position, index] = await Promise.all([
    positionOf(repo),
    indexEntriesOf(
      repo,
      writes.map(({ path }) => path),
    ),
  ]);
  const [entryChanges, indexChanges] = [changesOf(set, 'entry'), changesOf(set, 'index')];
  const recordFile = ({ path, before, after, isBinary }: Write): FileRecord => ({
    path,
    isBinary,
    digest: digestOf(after),
    restore: before === undefined ? undefined : spliceBetween(before, after),
    index: index.get(path) ?? [],
    entries: entryChanges.filter((change) => change.path === path),
    changesIndex: indexChanges.some((change) => change.path === path),
  });
  const files = writes.map(recordFile);
  const { title, locks = [], undoes } = set;
  return {
    title,
    time: new Date().toISOString(),
    position,
    locks,
    files,
    config: changesOf(set, 'config'),
    undoes,
    committed: set.commit?.paths,
    undoNote: set.commit?.undoNote,
  };
}

/** For each step of the record that has been carried out, a way to take it back; `undefined` for the others. */
async function stepsDone(repo: Repo, record: UndoRecord): Promise<((() => unknown) | undefined)[]> {
  const steps: ((() => unknown) | undefined)[] = [];
  const samePosition = record.position === (await positionOf(repo));
  for (const file of record.files) {
    const text = readWorkFile(repo.root, file.path, file.isBinary);
    steps.push(
      digestOf(text) === file.digest ? () => writeWorkFile(repo.root, file, textBefore(file, text)) : undefined,
    );
    if (!file.changesIndex || !samePosition) continue;
    const isDone = !isDeepStrictEqual(await indexEntries(repo, file.path), file.index);
    steps.push(isDone ? () => restoreIndex(repo, file.path, file.index) : undefined);
  }
  for (const { key, before, after } of record.config) {
    steps.push((await readLocalConfig(repo, key)) === after ? () => writeLocalConfig(repo, key, before) : undefined);
  }
  return steps;
}

/** Ends a set that was interrupted: kept if all of it was written, else rolled back. */
async function settlePending(repo: Repo, journal: Journal, record: UndoRecord): Promise<void> {
  const steps = await stepsDone(repo, record);
  if (steps.every(Boolean)) return journal.finish(record);
  for (const takeBack of steps) await takeBack?.();
  journal.abandon();
}

function withLocks<T>(repo: Repo, [first, ...rest]: string[], work: () => Promise<T>): Promise<T> {
  return first === undefined ? work() : withLock(pathInside(repo.root, first), () => withLocks(repo, rest, work));
}

/** Runs `work` alone on the journal, once any set that a crash interrupted is dealt with. */
export function withJournal<T>(repo: Repo, work: (journal: Journal) => Promise<T>): Promise<T> {
  const journal = new Journal(repo);
  return withLock(journal.folder, async () => {
    const interrupted = journal.pending();
    if (interrupted) await withLocks(repo, interrupted.locks, () => settlePending(repo, journal, interrupted));
    return work(journal);
  });
}

async function carryOut(repo: Repo, set: ChangeSet, writes: Write[]): Promise<void> {
  for (const write of writes) if (write.after !== write.before) writeWorkFile(repo.root, write, write.after);
  for (const { key, after } of changesOf(set, 'config')) await writeLocalConfig(repo, key, after);
  for (const { path, restore } of changesOf(set, 'index')) {
    await (restore ? restoreIndex(repo, path, restore) : stagePath(repo, path));
  }
  if (!set.commit) return;
  const oldBytes = writes.reduce((sum, { before = '' }) => sum + Buffer.byteLength(before), 0);
  await commitPaths(repo, set.commit, oldBytes);
}

/** Staging what was just written belongs to that write, so that one undo takes back both. */
function stagesLatestWrite(set: ChangeSet, record: UndoRecord, latest: UndoRecord | undefined): boolean {
  const [file, ...others] = record.files;
  const onlyStages =
    set.undoes === undefined && set.changes.every(({ kind }) => kind === 'index') && others.length === 0;
  const wroteIt = latest?.files.some(({ path, digest }) => path === file?.path && digest === file.digest);
  return onlyStages && latest?.position === record.position && Boolean(wroteIt);
}

const isEmpty = (set: ChangeSet): boolean => isIdle(set) && set.undoes === undefined;

async function applyOne(
  repo: Repo,
  journal: Journal,
  set: ChangeSet,
  format: EntryFormat,
  keepsRecord: boolean,
): Promise<void> {
  const writes = await prepare(repo, set, format);
  const record = await recordOf(repo, set, writes);
  if (stagesLatestWrite(set, record, journal.latest()?.record)) return carryOut(repo, set, writes);
  journal.begin(record);
  try {
    await carryOut(repo, set, writes);
  } catch (error) {
    // Last first, so that on a full disk each step gets back the room that it took.
    for (const takeBack of (await stepsDone(repo, record)).reverse()) await takeBack?.();
    journal.abandon();
    throw error;
  }
  return keepsRecord ? journal.finish(record) : journal.abandon();
}

/** Makes a set while it holds the locks, applies it whole or not at all, and records how to undo it. An agent's set is not kept as a record. */
export function applyPlanned(
  repo: Repo,
  locks: string[],
  plan: () => Promise<ChangeSet>,
  format: EntryFormat,
  keepsRecord = true,
): Promise<void> {
  return withJournal(repo, (journal) =>
    withLocks(repo, locks, async () => {
      const set = await plan();
      for (const each of isEmpty(set) ? [] : [set.prelude, set])
        if (each) await applyOne(repo, journal, each, format, keepsRecord);
    }),
  );
}

export async function applyChanges(repo: Repo, set: ChangeSet, format: EntryFormat): Promise<void> {
  if (!isEmpty(set)) await applyPlanned(repo, set.locks ?? [], async () => set, format);
}

/** Outside git there is no place for an undo record. A write that fails still takes back those before it. */
export function applyOutsideGit(root: string, set: ChangeSet): void {
  const changes = changesOf(set, 'file');
  for (const { path, before, isBinary } of changes)
    if (readWorkFile(root, path, isBinary) !== before) throw movedOn(path);
  for (const [done, change] of changes.entries()) {
    try {
      writeWorkFile(root, change, change.after);
    } catch (error) {
      for (const earlier of changes.slice(0, done)) writeWorkFile(root, earlier, earlier.before);
      throw error;
    }
  }
}

/** For an agent's change to one file: its many writes would push a person's own out of the undo records. */
export function applyWithoutUndo(
  repo: Repo,
  locks: string[],
  plan: () => Promise<ChangeSet>,
  format: EntryFormat,
): Promise<void> {
  return withLocks(repo, locks, async () => {
    const set = await plan();
    await carryOut(repo, set, await prepare(repo, set, format));
  });
}
