import { isDeepStrictEqual } from 'node:util';
import { attempt, TendError } from '../errors.ts';
import { readRefs, tipOf, wasCommitted } from '../git/commit.ts';
import { readLocalConfig } from '../git/config.ts';
import { positionOf } from '../git/heads.ts';
import { type IndexEntry, indexEntriesOf } from '../git/index-file.ts';
import { isBlobOf } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { listed } from '../text.ts';
import type { Binary } from './change-set.ts';
import { Journal } from './journal.ts';
import { digestOf, type FileRecord, headIn, type InterruptedRecord, isOldText, titleOf } from './record.ts';
import { bytesOf, readVersion } from './work-files.ts';

// Compares an interrupted change with the repository as it is now. Nothing here writes.

/** A file has the text from before the change, the text that the change gives it, or one that someone wrote later. */
export type FileState = 'old' | 'new' | 'edited';

export interface InterruptedFile {
  record: FileRecord;
  state: FileState;
  /** What is on disk. */
  text: string | undefined;
  /** The file holds bytes that are not UTF-8, whatever the change expected. */
  isBinary: Binary | undefined;
  /** Something that cannot be read is at this path now, such as a folder. */
  isUnreadable?: boolean;
}

export interface Interruption {
  record: InterruptedRecord;
  files: InterruptedFile[];
  /** HEAD, or the operation that git has stopped in, is not what it was. */
  hasGitMoved: boolean;
  /** The files and git settings that someone changed afterwards. */
  edited: string[];
  /** The files for which someone staged another text afterwards. */
  staged: string[];
  /** The branch on which the change belongs, if another one is checked out now. */
  leftBranch: string | undefined;
  /** Something was stashed or taken from the stash, which may have been a part of the change. */
  hasStashMoved: boolean;
}

function inspectFile(repo: Repo, record: FileRecord): InterruptedFile {
  const version = attempt(() => readVersion(repo.root, record.path, record.isBinary));
  if (version instanceof TendError)
    return { record, state: 'edited', text: undefined, isBinary: undefined, isUnreadable: true };
  const { text, isBinary } = version;
  const file = { record, text, isBinary };
  if (Boolean(isBinary) !== Boolean(record.isBinary)) return { ...file, state: 'edited' };
  if (digestOf(text) === record.digest) return { ...file, state: 'new' };
  return { ...file, state: isOldText(record, text) ? 'old' : 'edited' };
}

/** Returns whether the index holds what it held before the change, or what the change itself staged. */
function isOwnIndex({ intent, committed }: InterruptedRecord, file: InterruptedFile, rows: IndexEntry[]): boolean {
  const { path, index, changesIndex, isBinary } = file.record;
  // Version 0.1.0 did not record what it would stage.
  if (!intent || isDeepStrictEqual(rows, index)) return true;
  if (!changesIndex && !committed?.includes(path)) return false;
  if (intent.index.some((change) => change.path === path && isDeepStrictEqual(change.restore, rows))) return true;
  const { text } = file;
  if (text === undefined) return rows.length === 0;
  const forms = isBinary ? [bytesOf(text, isBinary)] : [Buffer.from(text), Buffer.from(text.replaceAll('\r\n', '\n'))];
  return rows.some(({ id }) => forms.some((bytes) => isBlobOf(id, bytes)));
}

async function stagedSince(repo: Repo, record: InterruptedRecord, files: InterruptedFile[]): Promise<string[]> {
  const index = await indexEntriesOf(
    repo,
    record.files.map(({ path }) => path),
  );
  return files
    .filter((file) => !isOwnIndex(record, file, index.get(file.record.path) ?? []))
    .map((file) => file.record.path);
}

async function refsSince(
  repo: Repo,
  { intent }: InterruptedRecord,
): Promise<Pick<Interruption, 'leftBranch' | 'hasStashMoved'>> {
  if (!intent?.refs) return { leftBranch: undefined, hasStashMoved: false };
  const { branch, stash } = await readRefs(repo);
  const created = intent.newBranch?.name;
  const own = created && (branch === created || (await tipOf(repo, created))) ? created : intent.refs.branch;
  return { leftBranch: own === branch ? undefined : own, hasStashMoved: stash !== intent.refs.stash };
}

export async function inspect(repo: Repo, record: InterruptedRecord): Promise<Interruption> {
  const files = record.files.map((file) => inspectFile(repo, file));
  const edited = files.filter(({ state }) => state === 'edited').map((file) => file.record.path);
  for (const { key, before, after } of record.config) {
    if (![before, after].includes(await readLocalConfig(repo, key))) edited.push(`git's ${key}`);
  }
  const hasGitMoved = record.position !== (await positionOf(repo));
  const staged = hasGitMoved ? [] : await stagedSince(repo, record, files);
  return { record, files, edited, staged, hasGitMoved, ...(await refsSince(repo, record)) };
}

/** Returns whether the change got past its last step, so that only its record is out of date. */
export async function isComplete(
  repo: Repo,
  { record, files, hasGitMoved, leftBranch }: Interruption,
): Promise<boolean> {
  if (record.undoes !== undefined && !new Journal(repo).numbers().includes(record.undoes)) return true;
  const commit = record.intent?.commit;
  if (commit && leftBranch) return wasCommitted(repo, commit, headIn(record.position), `refs/heads/${leftBranch}`);
  if (!commit || !hasGitMoved || files.some(({ state }) => state === 'old')) return false;
  return wasCommitted(repo, commit, headIn(record.position));
}

/** Returns a clause for each thing that has happened since the interruption. */
function eventsSince({ hasGitMoved, edited, staged, leftBranch, hasStashMoved }: Interruption): string[] {
  // Once a file has been edited, its staged text can no longer be told from the one that the change staged.
  const onlyStaged = staged.filter((path) => !edited.includes(path));
  return [
    edited.length > 0 && `${listed(edited)} changed`,
    onlyStaged.length > 0 && `someone staged ${listed(onlyStaged)}`,
    leftBranch !== undefined && `the branch ${leftBranch} was left`,
    hasGitMoved && 'HEAD moved',
    hasStashMoved && "git's stash changed",
  ].filter((clause) => clause !== false);
}

export function rollsBackByItself(interruption: Interruption): boolean {
  return !interruption.record.needsPerson && eventsSince(interruption).length === 0;
}

/** Returns the interrupted changes, newest first. One that another process is applying right now is not among them. */
export async function listInterruptions(repo: Repo): Promise<Interruption[]> {
  const journal = new Journal(repo);
  const waiting = await Promise.all(journal.interrupted().map((record) => inspect(repo, record)));
  const pending = journal.hasAbandonedPending() ? journal.pending() : undefined;
  if (!pending || journal.isOpen(pending)) return waiting;
  const latest = await inspect(repo, pending);
  return (await isComplete(repo, latest)) ? waiting : [latest, ...waiting];
}

/** Returns a sentence that says what was interrupted, and what has happened since. */
export function describeInterruption(interruption: Interruption): string {
  const since = eventsSince(interruption).join(' and ');
  return `The change "${titleOf(interruption.record)}" was interrupted${since && `, and then ${since}`}.`;
}

export function adviceOn(interruption: Interruption): string {
  return rollsBackByItself(interruption)
    ? 'The next write rolls it back, or `tend recover` can finish it.'
    : 'Run `tend recover` to finish it, roll it back or keep things as they are.';
}

/** Returns the words for what has become of one file. */
export function describeFile({ record, state, text, isUnreadable }: InterruptedFile): string {
  if (isUnreadable) return 'cannot be read';
  if (state === 'edited') return text === undefined ? 'deleted since' : 'edited since';
  if (record.oldDigest && record.oldDigest === record.digest) return 'only staged';
  if (record.digest === undefined) return state === 'new' ? 'removed' : 'not yet removed';
  return state === 'new' ? 'written' : 'not yet written';
}
