import { isDeepStrictEqual } from 'node:util';
import { attempt, refusal, TendError } from '../errors.ts';
import { indexEntries, isUnmerged } from '../git/index-file.ts';
import { positionOf } from '../git/operation.ts';
import type { Repo } from '../git/repo.ts';
import { readWorkFile, withJournal } from './apply.ts';
import type { Change, ChangeSet, EntryFormat } from './change-set.ts';
import { digestOf, type FileRecord, Journal, textBefore, type UndoRecord } from './journal.ts';

async function undoFile(
  repo: Repo,
  file: FileRecord,
  samePosition: boolean,
  format: EntryFormat,
  now: Date,
): Promise<Change[]> {
  const { path } = file;
  const text = readWorkFile(repo, path);
  const untouched = digestOf(text) === file.digest;
  // Conflict markers and stages mean nothing outside the merge that made them.
  const mergeIsOver = isUnmerged(file.index) && !samePosition;

  if (untouched && !mergeIsOver) {
    const before = textBefore(file, text);
    const stagedSince = samePosition && !isDeepStrictEqual(await indexEntries(repo, path), file.index);
    return [
      ...(before === text ? [] : [{ kind: 'file' as const, path, before: text, after: before }]),
      ...(stagedSince ? [{ kind: 'index' as const, path, restore: file.index }] : []),
    ];
  }
  if (file.entries.length > 0) return format.invert(path, text, file.entries, now);
  if (samePosition && onlyStages(file)) return [{ kind: 'index', path, restore: file.index }];
  throw refusal(mergeIsOver ? 'git has finished or left that merge' : `${path} has changed since`);
}

function onlyStages(file: FileRecord): boolean {
  return file.changesIndex && file.restore?.middle === '' && file.restore.tail === 0;
}

async function changesUndoing(repo: Repo, record: UndoRecord, format: EntryFormat, now: Date): Promise<Change[]> {
  const samePosition = record.position === (await positionOf(repo));
  const files = await Promise.all(record.files.map((file) => undoFile(repo, file, samePosition, format, now)));
  return [
    ...files.flat(),
    ...record.config.map((change) => ({ ...change, before: change.after, after: change.before })),
  ];
}

/** The set that takes back the latest one. */
export async function planUndo(repo: Repo, format: EntryFormat, now: Date): Promise<ChangeSet> {
  const latest = new Journal(repo).latest();
  if (!latest) throw refusal('Nothing to undo.');
  const { number, record } = latest;
  try {
    const changes = await changesUndoing(repo, record, format, now);
    return { title: record.title, changes, locks: record.locks, undoes: number };
  } catch (error) {
    if (!(error instanceof TendError)) throw error;
    const cause = error.message.replace(/\.$/, '');
    throw refusal(`Cannot undo "${record.title}": ${cause}. \`tend undo --skip\` passes over it.`);
  }
}

/** Makes the journal whole after a crash, so that an undo is planned from the true latest record. */
export async function recoverJournal(repo: Repo): Promise<void> {
  if (new Journal(repo).pending()) await withJournal(repo, async () => {});
}

/** Forgets the latest record without undoing it, even a damaged one, and gives its title. */
export function skipUndo(repo: Repo): Promise<string | undefined> {
  return withJournal(repo, async (journal) => {
    const number = journal.numbers().at(-1);
    if (number === undefined) return undefined;
    const record = attempt(() => journal.read(number));
    journal.drop(number);
    return record instanceof TendError ? 'a record that cannot be read' : record?.title;
  });
}

/** Newest first. */
export function listUndoable(repo: Repo): { title: string; time: string }[] {
  return [...new Journal(repo).newestFirst()].map(({ title, time }) => ({ title, time }));
}
