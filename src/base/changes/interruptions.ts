import { wasCommitted } from '../git/commit.ts';
import { readLocalConfig } from '../git/config.ts';
import { positionOf } from '../git/operation.ts';
import type { Repo } from '../git/repo.ts';
import { listed } from '../text.ts';
import { Journal } from './journal.ts';
import { digestOf, type FileRecord, headIn, type InterruptedRecord, isOldText } from './record.ts';
import { readVersion } from './work-files.ts';

// Compares an interrupted change with the repository as it is now. Nothing here writes.

/** A file has the text from before the change, the text that the change gives it, or one that someone wrote later. */
export type FileState = 'old' | 'new' | 'edited';

export interface InterruptedFile {
  record: FileRecord;
  state: FileState;
  /** What is on disk. */
  text: string | undefined;
  /** The file holds bytes that are not UTF-8, whatever the change expected. */
  isBinary: boolean | undefined;
}

export interface Interruption {
  record: InterruptedRecord;
  files: InterruptedFile[];
  /** HEAD, or the operation that git has stopped in, is not what it was. */
  hasGitMoved: boolean;
  /** The files and git settings that someone changed afterwards. */
  edited: string[];
}

function inspectFile(repo: Repo, record: FileRecord): InterruptedFile {
  const { text, isBinary } = readVersion(repo.root, record.path, record.isBinary);
  const file = { record, text, isBinary };
  if (Boolean(isBinary) !== Boolean(record.isBinary)) return { ...file, state: 'edited' };
  if (digestOf(text) === record.digest) return { ...file, state: 'new' };
  return { ...file, state: isOldText(record, text) ? 'old' : 'edited' };
}

export async function inspect(repo: Repo, record: InterruptedRecord): Promise<Interruption> {
  const files = record.files.map((file) => inspectFile(repo, file));
  const edited = files.filter(({ state }) => state === 'edited').map((file) => file.record.path);
  for (const { key, before, after } of record.config) {
    if (![before, after].includes(await readLocalConfig(repo, key))) edited.push(`git's ${key}`);
  }
  return { record, files, edited, hasGitMoved: record.position !== (await positionOf(repo)) };
}

/** Returns whether the change got past its last step, so that only its record is out of date. */
export async function isComplete(repo: Repo, { record, files, hasGitMoved }: Interruption): Promise<boolean> {
  if (record.undoes !== undefined && !new Journal(repo).numbers().includes(record.undoes)) return true;
  const commit = record.intent?.commit;
  if (!commit || !hasGitMoved || files.some(({ state }) => state === 'old')) return false;
  return wasCommitted(repo, commit, headIn(record.position));
}

export function rollsBackByItself({ record, hasGitMoved, edited }: Interruption): boolean {
  return !record.needsPerson && !hasGitMoved && edited.length === 0;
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
export function describeInterruption({ record, hasGitMoved, edited }: Interruption): string {
  const since = [...(edited.length > 0 ? [`${listed(edited)} changed`] : []), ...(hasGitMoved ? ['HEAD moved'] : [])];
  return `The change "${record.title}" was interrupted${since.length > 0 ? `, and then ${since.join(' and ')}` : ''}.`;
}

export function adviceOn(interruption: Interruption): string {
  return rollsBackByItself(interruption)
    ? 'The next write rolls it back, or `tend recover` can finish it.'
    : 'Run `tend recover` to finish it, roll it back or keep things as they are.';
}

/** Returns the words for what has become of one file. */
export function describeFile({ record, state, text }: InterruptedFile): string {
  if (state === 'edited') return text === undefined ? 'deleted since' : 'edited since';
  if (record.oldDigest && record.oldDigest === record.digest) return 'only staged';
  if (record.digest === undefined) return state === 'new' ? 'removed' : 'not yet removed';
  return state === 'new' ? 'written' : 'not yet written';
}
