import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isExpected, orUndefined } from './errors.ts';
import { stampOfEntry, walkTrees } from './file-trees.ts';
import { readBytes, writeAtomically } from './files.ts';
import type { Repo } from './git/repo.ts';
import { sha256 } from './hash.ts';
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

/** A result depends on the files at or under these paths, and on whatever `key` stands for. */
export interface Inputs {
  paths: string[];
  key?: string;
}

export interface CacheAccess {
  repo: Repo;
  isReadOnly: boolean;
}

interface Entry<Value = unknown> {
  /** As in git's index, the files' stamps save reading them. This is empty if they are too recent to be trusted. */
  stamp: string;
  content: string;
  value: Value;
}

interface Survey {
  files: { path: string; link: string | undefined; stamp: string; isHashed: boolean }[];
  stamp: string;
  isSettled: boolean;
  /** What lies behind a linked folder is not looked at, so a result that may depend on it is not cached. */
  hasLinkedFolder: boolean;
}

function surveyOf({ paths, key = '' }: Inputs): Survey {
  const survey: Survey = { files: [], stamp: '', isSettled: true, hasLinkedFolder: false };
  const settledBefore = Date.now() - RECENT_CHANGE_MS;
  walkTrees(paths, (entry, isEntered) => {
    const { path, link, stats } = entry;
    const isHashed = stats ? stats.isFile() && stats.size <= MAX_HASHED_BYTES : false;
    survey.files.push({ path, link, stamp: stampOfEntry(entry), isHashed });
    if (isHashed && stats && stats.ctimeMs > settledBefore) survey.isSettled = false;
    if (stats?.isDirectory() && !isEntered) survey.hasLinkedFolder = true;
  });
  return { ...survey, stamp: sha256(key + survey.files.map(({ stamp }) => stamp).join('')) };
}

function contentOf({ files }: Survey, key = ''): string {
  const hash = createHash('sha256').update(key);
  for (const { path, link, stamp, isHashed } of files) {
    const bytes = isHashed ? orUndefined(() => readBytes(path)) : undefined;
    hash.update(`\0${path}\0${link}\0${bytes?.length}\0`).update(bytes ?? stamp);
  }
  return hash.digest('hex');
}

const pathOf = ({ stateDir }: Repo, name: string): string => join(stateDir, 'cache', `${name}.json`);

/** A file starts with the version and a checksum, so that its entries can be trusted without checking their shape. */
const headerOf = (entries: string | Buffer): string =>
  `{"version":"${VERSION}","checksum":"${sha256(entries)}","entries":`;

/** Returns what a file of the cache holds. It holds nothing if it is damaged, or if another build wrote it. */
export function loadCache<Value>(repo: Repo, name: string): Map<string, Value> {
  const bytes = orUndefined(() => readBytes(pathOf(repo, name))) ?? Buffer.of();
  const { length } = headerOf('');
  const entries = bytes.subarray(length, -1);
  return new Map(bytes.toString('utf8', 0, length) === headerOf(entries) ? JSON.parse(entries.toString()) : []);
}

/** Saves a file of the cache. A failure costs only time, so a read-only disk or a busy lock is not an error. */
export async function saveCache(repo: Repo, name: string, entries: Iterable<[string, unknown]>): Promise<void> {
  const path = pathOf(repo, name);
  const text = (): string => {
    const json = JSON.stringify([...entries]);
    return `${headerOf(json)}${json}}`;
  };
  try {
    await withLock(path, () => writeAtomically(path, text(), () => PRIVATE), { giveUpMs: 0 });
  } catch (error) {
    if (!isExpected(error)) throw error;
  }
}

/** Keeps results between runs, in `.git/tend/cache/`, for as long as their inputs have the same content. */
export class Cache {
  private readonly repo: Repo;
  private readonly name: string;
  private readonly stored: Map<string, Entry>;
  private readonly used = new Map<string, Entry>();

  constructor(repo: Repo, name: string) {
    this.repo = repo;
    this.name = name;
    this.stored = loadCache(repo, name);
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
    const known = this.stored.get(name) as Entry<Value> | undefined;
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
    if ([...this.used].some(([name, entry]) => this.stored.get(name) !== entry))
      await saveCache(this.repo, this.name, this.used);
  }

  private keep<Value>(name: string, entry: Entry<Value>): Value {
    this.used.set(name, entry);
    return entry.value;
  }
}

/** Runs work with one file of the cache, and then saves that file unless nothing may be written. */
export async function withCache<Result>(
  { repo, isReadOnly }: CacheAccess,
  name: string,
  work: (cache: Cache) => Promise<Result>,
): Promise<Result> {
  const cache = new Cache(repo, name);
  const result = await work(cache);
  if (!isReadOnly) await cache.save();
  return result;
}
