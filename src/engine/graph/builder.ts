import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stampOf } from '../../base/files.ts';
import { listFiles } from '../../base/git/index-file.ts';
import type { Repo } from '../../base/git/repo.ts';
import { FileCache, type FileFacts } from './cache.ts';
import { Graph, type GraphNode } from './graph.ts';
import { Meanings } from './meanings.ts';
import { scanFiles } from './scan.ts';
import { SETTINGS_FILE } from './settings.ts';
import { Sources } from './sources.ts';

const MANIFEST =
  /(^|\/)(package\.json|[tj]sconfig[^/]*\.json|pyproject\.toml|go\.mod|Cargo\.toml|pom\.xml|settings\.gradle(\.kts)?)$/;
/** A build yields to the event loop after this long, so that a screen or a server stays responsive. */
const TURN_MS = 15;

export interface BuildOptions {
  /** If this is set, the cache on disk is not updated. */
  readOnly?: boolean;
  /** These files are scanned instead of the ones that git lists. */
  files?: string[];
  onProgress?(done: number, total: number): void;
}

interface Scan {
  /** The stamp changes when the list of files changes, or when a file that determines their ids does. */
  stamp: string;
  sources: Sources;
  files: Map<string, string>;
}

/** Builds and rebuilds a repository's graph. Each build reads only the files that have changed. */
export class GraphBuilder {
  private readonly repo: Repo;
  private readonly options: BuildOptions;
  private cache: FileCache | undefined;
  private meanings: Meanings | undefined;
  private last: { scan: Scan; facts: (FileFacts | undefined)[]; graph: Graph } | undefined;

  constructor(repo: Repo, options: BuildOptions = {}) {
    this.repo = repo;
    this.options = options;
  }

  /** Returns how many files the latest build parsed. */
  get parsed(): number {
    return this.cache?.parsed ?? 0;
  }

  /** Makes the next build read every manifest again, even one that a tsconfig extends under some other name. */
  forgetSettings(): void {
    this.last = undefined;
  }

  /** Builds the graph. If nothing has changed, it returns the same object as last time. */
  async build(): Promise<Graph> {
    const listing = this.options.files ?? listFiles(this.repo);
    this.cache ??= new FileCache(this.repo);
    this.cache.parsed = 0;
    const scan = this.scan(await listing);
    const facts = await this.readAll(scan, this.cache);
    if (!this.options.readOnly) await this.cache.save(scan.files.values());
    const { last } = this;
    if (last?.scan === scan && facts.every((known, at) => known === last.facts[at])) return last.graph;

    const nodes = [...scan.files].flatMap(([id, file], at): GraphNode[] => {
      const known = facts[at];
      if (!known?.outline) return [];
      const { hashes, lines, inConflict, outline } = known;
      const isEntrypoint = scan.sources.projectOf(file)?.isEntrypoint(file) ?? false;
      return [
        { id, file, hashes, lines, inConflict, outline, isEntrypoint, imports: [], importers: [], uses: [], users: [] },
      ];
    });
    this.meanings ??= new Meanings(this.repo, this.cache, Boolean(this.options.readOnly));
    this.last = { scan, facts, graph: new Graph(nodes, scan.sources, this.meanings) };
    return this.last.graph;
  }

  private scan(listed: string[]): Scan {
    const manifests = [SETTINGS_FILE, ...listed.filter((file) => MANIFEST.test(file))];
    const stamp = listed.join('\0') + stampOf(manifests.map((file) => join(this.repo.root, file)));
    if (this.last?.scan.stamp === stamp) return this.last.scan;
    const sources = new Sources(this.repo, listed);
    return { stamp, sources, files: scanFiles(this.repo, sources) };
  }

  private async readAll({ files, sources }: Scan, cache: FileCache): Promise<(FileFacts | undefined)[]> {
    const facts: (FileFacts | undefined)[] = [];
    let turnStart = performance.now();
    for (const file of files.values()) {
      const known = cache.factsOf(file, sources.languageOf(file));
      facts.push(known instanceof Promise ? await known : known);
      if (performance.now() - turnStart < TURN_MS) continue;
      if (cache.parsed > 1) this.options.onProgress?.(facts.length, files.size);
      await nextTurn();
      turnStart = performance.now();
    }
    if (cache.parsed > 1) this.options.onProgress?.(files.size, files.size);
    return facts;
  }
}
