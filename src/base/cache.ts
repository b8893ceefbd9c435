import { createHash } from 'node:crypto';
import { join, sep } from 'node:path';
import { isExpected, orUndefined } from './errors.ts';
import { namesIn, readBytes, readText, stampFrom, statOf, writeAtomically } from './files.ts';
import type { Repo } from './git/repo.ts';
import { sha256 } from './hash.ts';
import { isObject, own, parseOrUndefined } from './json.ts';
import { withLock } from './lock.ts';

/** The build sets this to a hash of the program's source, so that no other release's results are used. */
declare const SOURCE_HASH: string | undefined;
const VERSION = typeof SOURCE_HASH === 'string' ? SOURCE_HASH : 'source';
/** A file that changed this recently could change again without getting a new timestamp. */
const RECENT_CHANGE_MS = 2000;
/** No result depends on the bytes of a larger file, so its stamp stands for them. */
const MAX_HASHED_BYTES = 64 * 1024 * 1024;
/** The cache quotes files that not everyone may read, such as the journals of sessions. */
const PRIVATE = 0o600;
const NOT_READ = /^\.(git|obsidian)$/;

/** A result depends on the files at or under these paths, and on whatever `key` stands for. */
export interface Inputs {
  paths: string[];
  key?: string;
}

interface Entry<Value = unknown> {
  /** As in git's index, the files' stamps save reading them. This is empty if they are too recent to be trusted. */
  stamp: string;
  content: string;
  value: Value;
}

interface Survey {
  files: { path: string; stamp: string; isHashed: boolean }[];
  stamp: string;
  isSettled: boolean;
  /** What lies behind a linked folder is not looked at, so a result that may depend on it is not cached. */
  hasLinkedFolder: boolean;
}

function surveyOf({ paths, key = '' }: Inputs): Survey {
  const survey: Survey = { files: [], stamp: '', isSettled: true, hasLinkedFolder: false };
  const settledBefore = Date.now() - RECENT_CHANGE_MS;
  const visit = (path: string, isInside: boolean): void => {
    const link = statOf(path, !isInside);
    const stats = link?.isSymbolicLink() ? statOf(path) : link;
    if (!stats) return;
    const isFolder = stats.isDirectory();
    const isHashed = stats.isFile() && stats.size <= MAX_HASHED_BYTES;
    survey.files.push({ path, stamp: isFolder ? 'folder' : stampFrom(stats), isHashed });
    if (isHashed && stats.ctimeMs > settledBefore) survey.isSettled = false;
    if (isFolder && link !== stats) survey.hasLinkedFolder = true;
    else if (isFolder) for (const name of namesIn(path)) if (!NOT_READ.test(name)) visit(path + sep + name, true);
  };
  for (const path of paths) visit(path, false);
  return { ...survey, stamp: sha256(key + survey.files.map(({ path, stamp }) => `\0${path}\0${stamp}`).join('')) };
}

function contentOf({ files }: Survey, key = ''): string {
  const hash = createHash('sha256').update(key);
  for (const { path, stamp, isHashed } of files) {
    const bytes = isHashed ? orUndefined(() => readBytes(path)) : undefined;
    hash.update(`\0${path}\0${bytes?.length}\0`).update(bytes ?? stamp);
  }
  return hash.digest('hex');
}

export const cachePath = ({ stateDir }: Repo, name: string): string => join(stateDir, 'cache', `${name}.json`);

/** Saves a file of the cache. A failure costs only time, so a read-only disk or a busy lock is not an error. */
export async function saveCache(path: string, content: object): Promise<void> {
  try {
    await withLock(path, () => writeAtomically(path, JSON.stringify(content), () => PRIVATE), { giveUpMs: 0 });
  } catch (error) {
    if (!isExpected(error)) throw error;
  }
}

/** Keeps results between runs, in `.git/tend/cache/`, for as long as their inputs have the same content. */
export class Cache {
  private readonly path: string;
  private readonly stored: Record<string, Entry | undefined>;
  private readonly used = new Map<string, Entry>();

  constructor(repo: Repo, name: string) {
    this.path = cachePath(repo, name);
    const file = parseOrUndefined(orUndefined(() => readText(this.path)));
    const entries = own(file, 'version') === VERSION ? own(file, 'entries') : undefined;
    this.stored = isObject(entries) ? (entries as unknown as Cache['stored']) : {};
  }

  /** Returns the stored result, or computes one, which must be plain JSON. It is stored unless `isRepeatable` denies that. */
  async get<Value>(
    name: string,
    inputs: Inputs,
    compute: () => Value | Promise<Value>,
    isRepeatable: (value: Value) => boolean = () => true,
  ): Promise<Value> {
    const survey = surveyOf(inputs);
    if (survey.hasLinkedFolder) return compute();
    const known = this.stored[name] as Entry<Value> | undefined;
    if (known?.stamp === survey.stamp) return this.keep(name, known);
    const stamp = survey.isSettled ? survey.stamp : '';
    const content = contentOf(survey, inputs.key);
    if (known?.content === content) return this.keep(name, stamp === known.stamp ? known : { ...known, stamp });
    const value = await compute();
    const isUnchanged = surveyOf(inputs).stamp === survey.stamp;
    return isUnchanged && isRepeatable(value) ? this.keep(name, { stamp, content, value }) : value;
  }

  /** Saves the results that were asked for, and so forgets the others. */
  async save(): Promise<void> {
    if ([...this.used].some(([name, entry]) => this.stored[name] !== entry))
      await saveCache(this.path, { version: VERSION, entries: Object.fromEntries(this.used) });
  }

  private keep<Value>(name: string, entry: Entry<Value>): Value {
    this.used.set(name, entry);
    return entry.value;
  }
}
