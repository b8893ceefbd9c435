import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { loadCache, saveCache } from '../../base/cache.ts';
import { stampOf, statOf } from '../../base/files.ts';
import { gitStatePaths, shallowFileOf } from '../../base/git/heads.ts';
import type { Repo } from '../../base/git/repo.ts';
import { plainText } from '../../base/text.ts';
import { type FileCache, MAX_PARSED_LENGTH } from './cache.ts';
import { hashesOf } from './hash.ts';
import type { Meaning } from './meaning.ts';
import { type FileVersion, findOldTexts } from './old-texts.ts';
import { type Sources, sourceBytes } from './sources.ts';

const MAX_KEPT = 20_000;

/** This says why a version has no meaning. One that git lacked, or that met the parser's time limit, is looked for again once git's state has another stamp. */
export interface NoMeaning {
  lack: 'not-in-git' | 'shallow' | 'unparsed';
  stamp?: string;
}

const keyOf = ({ file, hash }: FileVersion): string => hash + file.slice(file.lastIndexOf('.'));

/** Holds the meanings of versions of files, by their hashes, in `.git/tend/cache/`. The cache is safe to delete. */
export class Meanings {
  private readonly repo: Repo;
  private readonly files: FileCache;
  private readonly isReadOnly: boolean;
  private stored: Map<string, Meaning | NoMeaning> | undefined;

  constructor(repo: Repo, files: FileCache, isReadOnly: boolean) {
    this.repo = repo;
    this.files = files;
    this.isReadOnly = isReadOnly;
  }

  /** Returns what is known of a version, which is nothing until `load` has been asked for it. */
  of(version: FileVersion): Meaning | NoMeaning | undefined {
    return this.known().get(keyOf(version));
  }

  /** Works out the meanings that are not known yet, from the work tree or from git. Returns whether there were any. */
  async load(versions: FileVersion[], sources: Sources): Promise<boolean> {
    if (versions.length === 0) return false;
    const { repo } = this;
    const known = this.known();
    const stamp = stampOf([
      ...gitStatePaths(repo),
      ...['logs/HEAD', 'FETCH_HEAD'].map((name) => join(repo.gitDir, name)),
      shallowFileOf(repo),
    ]);
    const isDue = (found: Meaning | NoMeaning | undefined): boolean =>
      !found || ('lack' in found && (found.stamp ?? stamp) !== stamp);
    const due = new Map(
      versions.filter((version) => isDue(this.of(version))).map((version) => [keyOf(version), version]),
    );
    if (due.size === 0) return false;

    const learn = async (version: FileVersion, text: string): Promise<void> => {
      const language = sources.languageOf(version.file);
      const isParsable = language && text.length <= MAX_PARSED_LENGTH;
      const meaning = isParsable && (await this.files.loadParser()).meaningOf(language, version.file, text);
      known.set(keyOf(version), meaning || { lack: 'unparsed', stamp: isParsable ? stamp : undefined });
      due.delete(keyOf(version));
      // A screen or a server has to stay responsive meanwhile.
      await nextTurn();
    };
    for (const version of [...due.values()]) {
      const text = sourceBytes(repo, version.file)?.toString();
      if (text !== undefined && hashesOf(text).includes(version.hash)) await learn(version, plainText(text));
    }
    const hasGitAnswered = await findOldTexts(repo, [...due.values()], learn);
    const isShallow = due.size > 0 && statOf(shallowFileOf(repo)) !== undefined;
    const lack = isShallow ? 'shallow' : 'not-in-git';
    for (const key of due.keys()) known.set(key, { lack, stamp: hasGitAnswered ? stamp : '' });
    const needed = new Set(versions.map(keyOf));
    const kept = [...known].filter(([key], at) => needed.has(key) || at >= known.size - MAX_KEPT);
    if (!this.isReadOnly) await saveCache(repo, 'meanings', kept);
    return true;
  }

  private known(): Map<string, Meaning | NoMeaning> {
    this.stored ??= loadCache(this.repo, 'meanings');
    return this.stored;
  }
}
