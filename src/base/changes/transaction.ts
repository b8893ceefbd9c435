import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { orUndefined, withSentences } from '../errors.ts';
import { statOf } from '../files.ts';
import { type CommitRequest, commitPaths, matchIndexToHead, removeNewBranch, wasCommitted } from '../git/commit.ts';
import { readLocalConfig, writeLocalConfig } from '../git/config.ts';
import { positionOf } from '../git/heads.ts';
import { indexEntriesOf, listUncommitted, restoreIndex, stagePaths } from '../git/index-file.ts';
import type { Repo } from '../git/repo.ts';
import { withoutInterruption } from '../signals.ts';
import { listed } from '../text.ts';
import { type ChangeSet, changesOf, type EntryFormat, type InterruptionChange } from './change-set.ts';
import { Journal } from './journal.ts';
import { fileRecordOf, intentOf, prepareWrites, recordOf, type Write } from './prepare.ts';
import { headIn, type Intent, titleOf, type UndoRecord } from './record.ts';
import { readVersion, removeLeftovers, writeWorkFile } from './work-files.ts';

// Applies one change set whole or not at all. The caller holds the journal's lock and the set's own.

async function changeInterruption(repo: Repo, { record, opens, rollsBack }: InterruptionChange): Promise<void> {
  const journal = new Journal(repo);
  if (opens) return journal.openInterruption(record);
  // A path that can no longer be reached must not keep the interruption open.
  for (const file of record.files) orUndefined(() => removeLeftovers(repo.root, file));
  const branch = record.intent?.newBranch;
  if (rollsBack && branch) await removeNewBranch(repo, branch, headIn(record.position));
  journal.closeInterruption(record);
}

/**
 * Writes the set's files, settings and index entries, and makes its commit. Each file is added to `written` once it is
 * on disk.
 */
export async function performWrites(repo: Repo, set: ChangeSet, writes: Write[], written: Write[] = []): Promise<void> {
  for (const write of writes.filter(({ before, after }) => before !== after)) {
    writeWorkFile(repo.root, write, write.after);
    written.push(write);
  }
  for (const { key, after } of changesOf(set, 'config')) await writeLocalConfig(repo, key, after);
  const indexChanges = changesOf(set, 'index');
  for (const { path, restore } of indexChanges) if (restore) await restoreIndex(repo, path, restore);
  await stagePaths(
    repo,
    indexChanges.flatMap(({ path, restore }) => (restore ? [] : path)),
  );
  for (const change of changesOf(set, 'interruption')) await changeInterruption(repo, change);
  if (!set.commit) return;
  const oldBytes = writes.reduce((sum, { before = '' }) => sum + Buffer.byteLength(before), 0);
  await commitPaths(repo, set.commit, oldBytes);
}

/**
 * Saves the edits that a hook or a person made to the set's files during the write. Returns a sentence about them, if
 * there were any.
 */
function keepEdits(repo: Repo, record: UndoRecord, written: Write[]): string[] {
  const files = written.flatMap(({ path, before, after, isBinary: wasBinary }) => {
    const { text, isBinary } = readVersion(repo.root, path, wasBinary);
    return text === after || text === before ? [] : fileRecordOf({ path, before: text, after: undefined, isBinary });
  });
  if (files.length === 0) return [];
  const { title, time, position } = record;
  const copy = new Journal(repo).keep({
    title: `edits made during: ${title}`,
    time,
    position,
    locks: [],
    files,
    config: [],
  });
  const who = record.committed ? 'The commit hook' : 'Another program';
  return [`${who} changed ${listed(files.map(({ path }) => path))}; that was rolled back too, and is kept in ${copy}.`];
}

/** Returns a sentence about files outside the set that changed during the failed commit, if there are any. */
async function otherEdits(repo: Repo, record: UndoRecord): Promise<string[]> {
  const own = new Set(record.files.map(({ path }) => path));
  const start = new Journal(repo).beganAt();
  const changed = (await listUncommitted(repo)).filter(
    (path) => !own.has(path) && (statOf(join(repo.root, path), false)?.ctimeMs ?? 0) > start,
  );
  return changed.length > 0 ? [`The hook's changes to ${listed(changed)} were left as they are.`] : [];
}

/** Rolls back a set that failed, and returns remarks about edits that others made meanwhile. */
async function rollBack(repo: Repo, record: UndoRecord, { newBranch }: Intent, written: Write[]): Promise<string[]> {
  const remarks = keepEdits(repo, record, written);
  // The writes are reverted last to first, so that on a full disk each one frees the space that it took.
  for (const write of written.toReversed()) writeWorkFile(repo.root, write, write.before);
  for (const file of record.files) removeLeftovers(repo.root, file);
  for (const { key, before, after } of record.config) {
    if ((await readLocalConfig(repo, key)) === after) await writeLocalConfig(repo, key, before);
  }
  const staged = record.files.filter(({ changesIndex }) => changesIndex || record.committed);
  const index = await indexEntriesOf(
    repo,
    staged.map(({ path }) => path),
  );
  for (const file of staged) {
    if (!isDeepStrictEqual(index.get(file.path), file.index)) await restoreIndex(repo, file.path, file.index);
  }
  if (newBranch) await removeNewBranch(repo, newBranch, headIn(record.position));
  const { interruption } = record;
  if (interruption?.opens) new Journal(repo).closeInterruption(interruption.record);
  else if (interruption) new Journal(repo).openInterruption(interruption.record);
  return record.committed ? [...remarks, ...(await otherEdits(repo, record))] : remarks;
}

/**
 * Returns whether the set only stages the file that the latest change wrote. It then joins that change, so that one
 * undo reverts both.
 */
function stagesLatestWrite(set: ChangeSet, record: UndoRecord, journal: Journal): boolean {
  const [file, ...others] = record.files;
  if (set.undoes !== undefined || others.length > 0 || set.changes.some(({ kind }) => kind !== 'index')) return false;
  const latest = journal.latest()?.record;
  const wroteIt = latest?.files.some(({ path, digest }) => path === file?.path && digest === file.digest);
  return latest?.position === record.position && Boolean(wroteIt);
}

/**
 * Returns whether the commit was made although git failed. Ctrl-C can end git after the commit, and a hook can have
 * replaced the message by then.
 */
async function isCommitted(repo: Repo, commit: CommitRequest, { position }: UndoRecord): Promise<boolean> {
  if (await wasCommitted(repo, commit, headIn(position))) return true;
  if (commit.paths.length === 0 || (await positionOf(repo)) === position) return false;
  return !(await listUncommitted(repo)).some((path) => commit.paths.includes(path));
}

/**
 * Makes a successful hook's edits to the set's files a part of the change, so that they can be undone. Returns a
 * sentence about them.
 */
async function adoptHookEdits(repo: Repo, record: UndoRecord, writes: Write[]): Promise<string[]> {
  const edited = writes.flatMap((write) => {
    const version = orUndefined(() => readVersion(repo.root, write.path, write.isBinary));
    const isEdited = version && version.isBinary === write.isBinary && version.text !== write.after;
    return isEdited && record.committed?.includes(write.path) ? { ...write, after: version.text } : [];
  });
  if (edited.length === 0) return [];
  const paths = edited.map(({ path }) => path);
  await matchIndexToHead(repo, paths);
  const files = record.files.map((file) => {
    const write = edited.find(({ path }) => path === file.path);
    return write
      ? { ...fileRecordOf(write, file.index), entries: file.entries, changesIndex: file.changesIndex }
      : file;
  });
  new Journal(repo).amend({ ...record, files });
  return [`The commit hook changed ${listed(paths)}.`];
}

/** Applies the set, and returns any remarks for the person. */
export function applySet(repo: Repo, set: ChangeSet, format: EntryFormat, isUndoable: boolean): Promise<string[]> {
  return withoutInterruption(titleOf(set), async () => {
    const journal = new Journal(repo);
    const writes = await prepareWrites(repo, set, format);
    const [record, intent] = await Promise.all([recordOf(repo, set, writes), intentOf(repo, set, writes)]);
    if (stagesLatestWrite(set, record, journal)) return performWrites(repo, set, writes).then(() => []);
    journal.begin(record, intent);
    const written: Write[] = [];
    try {
      await performWrites(repo, set, writes, written);
    } catch (error) {
      if (!set.commit || !(await isCommitted(repo, set.commit, record))) {
        const remarks = await rollBack(repo, record, intent, written);
        journal.abandon();
        throw remarks.length > 0 ? withSentences(error, ['All of the change was rolled back.', ...remarks]) : error;
      }
    }
    const remarks = set.commit ? await adoptHookEdits(repo, record, writes) : [];
    journal.finish(record, isUndoable);
    return remarks;
  });
}
