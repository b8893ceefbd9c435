import { statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { loadCache, saveCache } from '../../base/cache.ts';
import { TendError } from '../../base/errors.ts';
import { stampFrom } from '../../base/files.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import type { Repo } from '../../base/git/repo.ts';
import { plainText } from '../../base/text.ts';
import { hashesOf } from './hash.ts';
import { emptyOutline, type Language, type Outline } from './languages/language.ts';
import { sourceBytes } from './sources.ts';

/** Larger files are generated, and parsing them would take seconds. */
export const MAX_PARSED_LENGTH = 1024 * 1024;
/** A file that changed this recently could change again without getting a new timestamp. */
const RECENT_CHANGE_MS = 100;

export interface FileFacts {
  /** The stamp is empty if the file changed too recently to trust its timestamp, so that it is read again. */
  stamp: string;
  hashes: [string, ...string[]];
  lines: number;
  inConflict?: boolean;
  /** The outline is undefined if the file turned out to hold no code, such as a component without a script. */
  outline?: Outline;
  /** The parser timed out, so the outline is empty. Such a result is not saved for the next process. */
  isUnparsed?: boolean;
}

/**
 * Explains a failure to load the parser. WebAssembly reserves about 10 GB of address space, which `ulimit -v` forbids
 * even though little memory is used.
 */
function explainLackOfMemory(error: unknown): never {
  if (!(error instanceof RangeError)) throw error;
  throw new TendError(
    'the code parser could not reserve its memory. Lift `ulimit -v`, or set NODE_OPTIONS=--disable-wasm-trap-handler.',
  );
}

/** Caches the hashes and outline of each file in `.git/tend/cache/`. The cache is safe to delete. */
export class FileCache {
  /** Counts the files that were parsed instead of being taken from the cache. */
  parsed = 0;
  private readonly repo: Repo;
  private readonly facts: Map<string, FileFacts>;
  private readonly wasWarm: boolean;
  private parser: Promise<typeof import('./parser.ts')> | undefined;
  private isChanged = false;

  constructor(repo: Repo) {
    this.repo = repo;
    this.facts = loadCache(repo, 'graph');
    this.wasWarm = this.facts.size > 0;
  }

  /**
   * Returns a file's facts, as the same object while its content is unchanged. The result is a promise only if the file
   * has to be read.
   */
  factsOf(file: string, language: Language | undefined): FileFacts | undefined | Promise<FileFacts | undefined> {
    let stamp: string;
    try {
      const stats = statSync(`${this.repo.root}/${file}`);
      stamp = Date.now() - stats.ctimeMs < RECENT_CHANGE_MS ? '' : stampFrom(stats);
    } catch {
      return undefined;
    }
    const known = this.facts.get(file);
    return stamp && known?.stamp === stamp ? known : this.read(file, language, stamp);
  }

  async save(files: Iterable<string>): Promise<void> {
    if (!this.isChanged) return;
    this.isChanged = false;
    const kept = [...files].flatMap((file): [string, FileFacts][] => {
      const facts = this.facts.get(file);
      return facts && !facts.isUnparsed ? [[file, facts]] : [];
    });
    await saveCache(this.repo, 'graph', kept);
  }

  loadParser(): Promise<typeof import('./parser.ts')> {
    // Optimising the parser's WebAssembly pays off only over many files, and the process cannot exit until it is done.
    if (!this.parser && this.wasWarm) setFlagsFromString('--liftoff-only');
    this.parser ??= import('./parser.ts').catch(explainLackOfMemory);
    return this.parser;
  }

  private async read(file: string, language: Language | undefined, stamp: string): Promise<FileFacts | undefined> {
    const text = sourceBytes(this.repo, file)?.toString('utf8');
    if (text === undefined) return undefined;
    const hashes = hashesOf(text);
    const known = this.facts.get(file);
    this.isChanged = true;
    if (known?.hashes[0] === hashes[0]) return Object.assign(known, { stamp });
    const plain = plainText(text);
    const facts: FileFacts = { stamp, hashes, lines: plain.replace(/\n$/, '').split('\n').length };
    if (firstConflictLine(plain) !== undefined) facts.inConflict = true;
    if (!language || plain.length > MAX_PARSED_LENGTH) facts.outline = emptyOutline();
    else {
      const code = language.codeOf ? language.codeOf(file, plain) : plain;
      const outline = code === undefined ? undefined : (await this.loadParser()).outlineOf(language, file, code);
      if (code !== undefined) facts.outline = outline ?? emptyOutline();
      if (code !== undefined && !outline) facts.isUnparsed = true;
      this.parsed++;
    }
    this.facts.set(file, facts);
    return facts;
  }
}
