import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { isExpected, orNothing, TendError } from '../../base/errors.ts';
import { readText, writeAtomically } from '../../base/files.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import type { Repo } from '../../base/git/repo.ts';
import { type Json, own, parseOrUndefined } from '../../base/json.ts';
import { withLock } from '../../base/lock.ts';
import { plainText } from '../../base/text.ts';
import { hashesOf } from './hash.ts';
import { emptyOutline, type Language, type Outline } from './languages/language.ts';
import { sourceBytes } from './sources.ts';

/** Raise it when an outline would come out differently. Any other version is rebuilt. */
const FORMAT_VERSION = 2;
/** Larger files are generated, and parsing them would take seconds. */
const MAX_PARSED_LENGTH = 1024 * 1024;
/** A file this young could change again without its time stamp moving. */
const SETTLED_MS = 100;
const OUTLINE_LISTS = Object.keys(emptyOutline());

export interface FileFacts {
  /** Empty if the file has to be read again to be sure. */
  stamp: string;
  hashes: [string, ...string[]];
  lines: number;
  inConflict?: boolean;
  /** None for a file of a language that turned out to hold no code. */
  outline?: Outline;
  /** The parser gave up, so the outline is empty. That is no result, and is not saved for the next process. */
  isUnparsed?: boolean;
}

function isWellFormed(pair: Json): boolean {
  const facts = Array.isArray(pair) ? pair[1] : undefined;
  const outline = own(facts, 'outline');
  return (
    Array.isArray(own(facts, 'hashes')) &&
    (!outline || OUTLINE_LISTS.every((list) => Array.isArray(own(outline, list))))
  );
}

/** WebAssembly reserves about 10 GB of addresses, which `ulimit -v` forbids although it uses little memory. */
function explainLackOfMemory(error: unknown): never {
  if (!(error instanceof RangeError)) throw error;
  throw new TendError(
    'the code parser could not reserve its memory. Lift `ulimit -v`, or set NODE_OPTIONS=--disable-wasm-trap-handler.',
  );
}

/** What each file held when it was last read, kept in `.git/tend/cache/`. It is safe to delete. */
export class FileCache {
  /** How many files were parsed, and not taken from the cache. */
  parsed = 0;
  private readonly repo: Repo;
  private readonly path: string;
  private readonly facts: Map<string, FileFacts>;
  private readonly wasWarm: boolean;
  private parser: Promise<typeof import('./parser.ts')> | undefined;
  private isChanged = false;

  constructor(repo: Repo) {
    this.repo = repo;
    this.path = join(repo.stateDir, 'cache', 'graph.json');
    const text = orNothing(() => readText(this.path));
    const stored = parseOrUndefined(text);
    const files = own(stored, 'version') === FORMAT_VERSION ? own(stored, 'files') : undefined;
    this.facts = new Map(Array.isArray(files) ? (files.filter(isWellFormed) as unknown as [string, FileFacts][]) : []);
    this.wasWarm = this.facts.size > 0;
  }

  /** The same object for as long as the content is the same. A promise only if the file has to be read. */
  factsOf(file: string, language: Language | undefined): FileFacts | undefined | Promise<FileFacts | undefined> {
    let stamp: string;
    try {
      const { ino, size, ctimeMs } = statSync(`${this.repo.root}/${file}`);
      stamp = Date.now() - ctimeMs < SETTLED_MS ? '' : `${ino}:${size}:${ctimeMs}`;
    } catch {
      return undefined;
    }
    const known = this.facts.get(file);
    return stamp && known?.stamp === stamp ? known : this.read(file, language, stamp);
  }

  /** Failing to save costs only time, so a read-only disk or a busy lock is no error. */
  async save(files: Iterable<string>): Promise<void> {
    if (!this.isChanged) return;
    this.isChanged = false;
    const kept = [...files].flatMap((file) => {
      const facts = this.facts.get(file);
      return facts && !facts.isUnparsed ? [[file, facts]] : [];
    });
    try {
      await withLock(
        this.path,
        () => writeAtomically(this.path, JSON.stringify({ version: FORMAT_VERSION, files: kept })),
        { giveUpMs: 0 },
      );
    } catch (error) {
      if (!isExpected(error)) throw error;
    }
  }

  private loadParser(): Promise<typeof import('./parser.ts')> {
    // Optimising the parser pays back only over many files, and the process cannot exit until that is done.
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
