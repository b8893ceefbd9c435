import { ChangedSincePlanError, TendError } from '../errors.ts';
import { newBranchFor, readRefs } from '../git/commit.ts';
import { readLocalConfig } from '../git/config.ts';
import { positionOf } from '../git/heads.ts';
import { type IndexEntry, indexEntriesOf } from '../git/index-file.ts';
import { isBlobOf } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { type Binary, type ChangeSet, changesOf, type EntryFormat } from './change-set.ts';
import { Journal } from './journal.ts';
import { digestOf, type FileRecord, type Intent, spliceBetween, titleOf, type UndoRecord } from './record.ts';
import { bytesOf, readWorkFile } from './work-files.ts';

// This module does everything that comes before a change set is written: it checks the set, and computes its texts and
// its record.

export const INTERRUPTED_CHANGE = 'interrupted-change';

/** Past this many characters a change's texts are not copied, and if it is interrupted it can only be rolled back. */
const MAX_INTENT_LENGTH = 32 * 1024 * 1024;

/** The old and the new text of one file. A text of `undefined` means that the file does not exist. */
export interface Write {
  path: string;
  before: string | undefined;
  after: string | undefined;
  isBinary: Binary | undefined;
}

/** Sorts writes before removals, so that the text of a moved file is always on disk in one of its two places. */
export function inSafeOrder<Item extends Pick<Write, 'after'>>(writes: Item[]): Item[] {
  return writes.toSorted((a, b) => Number(a.after === undefined) - Number(b.after === undefined));
}

function requireNoInterruption(repo: Repo, set: ChangeSet, paths: Set<string>): void {
  const journal = new Journal(repo);
  const own = changesOf(set, 'interruption').at(-1);
  if (own && journal.isOpen(own.record) === own.opens)
    throw new ChangedSincePlanError(`The interrupted change "${titleOf(own.record)}"`);
  if (own && !own.opens) return;
  for (const record of journal.interrupted()) {
    const shared = record.files.find(({ path }) => paths.has(path));
    if (!shared) continue;
    const reason = `${shared.path} is part of the interrupted change "${titleOf(record)}", so nothing was written. Run \`tend recover\` first.`;
    throw new TendError(reason, { rule: INTERRUPTED_CHANGE, exitCode: 1 });
  }
}

/** Checks every change against a fresh read, and works out each file's new text. */
export async function prepareWrites(repo: Repo, set: ChangeSet, format: EntryFormat): Promise<Write[]> {
  for (const { key, before } of changesOf(set, 'config')) {
    if ((await readLocalConfig(repo, key)) !== before) throw new ChangedSincePlanError(`git's ${key}`);
  }
  const paths = new Set(set.changes.flatMap((change) => ('path' in change ? change.path : [])));
  requireNoInterruption(repo, set, paths);
  const wholeFiles = new Map(changesOf(set, 'file').map((change) => [change.path, change]));
  const entryChanges = changesOf(set, 'entry');
  const indexChanges = new Map(changesOf(set, 'index').map((change) => [change.path, change]));
  const writes = [...paths].map((path): Write => {
    const whole = wholeFiles.get(path);
    const isBinary = (whole ?? indexChanges.get(path))?.isBinary;
    const before = readWorkFile(repo.root, path, isBinary);
    if (whole && whole.before !== before) throw new ChangedSincePlanError(path);
    const text = whole ? whole.after : before;
    const entries = entryChanges.filter((change) => change.path === path);
    const after = entries.length > 0 ? format.apply(path, text, entries) : text;
    return { path, before, after, isBinary };
  });
  return inSafeOrder(writes);
}

export function fileRecordOf({ path, before, after, isBinary }: Write, index: IndexEntry[] = []): FileRecord {
  const bytes = before === undefined || index.length === 0 ? undefined : bytesOf(before, isBinary);
  return {
    path,
    isBinary,
    digest: digestOf(after),
    restore: before === undefined ? undefined : spliceBetween(before, after),
    oldDigest: digestOf(before),
    isInGit: bytes && index.some(({ id }) => isBlobOf(id, bytes)),
    index,
    entries: [],
    changesIndex: false,
  };
}

export async function recordOf(repo: Repo, set: ChangeSet, writes: Write[]): Promise<UndoRecord> {
  const paths = writes.map(({ path }) => path);
  const [position, index] = await Promise.all([positionOf(repo), indexEntriesOf(repo, paths)]);
  const entryChanges = changesOf(set, 'entry');
  const staged = new Set(changesOf(set, 'index').map(({ path }) => path));
  const files = writes.map((write) => ({
    ...fileRecordOf(write, index.get(write.path)),
    entries: entryChanges.filter(({ path }) => path === write.path),
    changesIndex: staged.has(write.path),
  }));
  return {
    title: set.title,
    time: new Date().toISOString(),
    position,
    locks: set.locks ?? [],
    files,
    config: changesOf(set, 'config'),
    undoes: set.undoes,
    committed: set.commit?.paths,
    undoNote: set.commit?.undoNote,
    interruption: changesOf(set, 'interruption').at(-1),
  };
}

export async function intentOf(repo: Repo, set: ChangeSet, writes: Write[]): Promise<Intent> {
  // A file of entries can be very large, and the record's entries say all that the set does to it.
  const wholeFiles = new Set(changesOf(set, 'file').map(({ path }) => path));
  let room = MAX_INTENT_LENGTH;
  const fits = ({ before = '', after = '' }: Write): boolean => {
    if (before.length + after.length > room) return false;
    room -= before.length + after.length;
    return true;
  };
  return {
    texts: writes
      .filter((write) => wholeFiles.has(write.path) && fits(write))
      .map(({ path, before, after }) => ({ path, before, after })),
    index: changesOf(set, 'index'),
    commit: set.commit,
    newBranch: set.commit && (await newBranchFor(repo, set.commit)),
    refs: await readRefs(repo),
  };
}
