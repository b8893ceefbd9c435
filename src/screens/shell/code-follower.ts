import { attempt, attemptAsync, TendError } from '../../base/errors.ts';
import type { Repo } from '../../base/git/repo.ts';
import { plural } from '../../base/text.ts';
import { findMoves } from '../../engine/annotations/editing/find-moves.ts';
import type { Moves } from '../../engine/annotations/editing/moves.ts';
import { Catalog } from '../../engine/annotations/freshness/catalog.ts';
import type { WorkingStore } from '../../engine/annotations/working-store.ts';
import { GraphBuilder } from '../../engine/graph/builder.ts';
import type { Graph } from '../../engine/graph/graph.ts';
import { clamp } from '../../ui/scroller.ts';

// Large repositories are looked at less often: the pause is a multiple of the time that the last look took.
const PAUSE_FACTOR = 20;
const MIN_PAUSE_MS = 1500;
const MAX_PAUSE_MS = 10_000;

interface Listeners {
  onProgress(): void;
  /** The catalog or its moves changed because the code did. */
  onRead(): Promise<void>;
}

/** The latest reading of the code, beside the notes. */
export class CodeFollower {
  catalog: Catalog | undefined;
  /** Where the catalog's orphans have gone. */
  moves: Moves = new Map();
  /** Why there is no catalog. */
  problem: TendError | undefined;
  /** Of a reading that is taking time. */
  progress: string | undefined;
  private readonly builder: GraphBuilder;
  private readonly listeners: Listeners;
  private working: WorkingStore | undefined;
  private graph: Graph | TendError | undefined;
  private searchedForMoves: Catalog | undefined;
  private scanning: Promise<void> = Promise.resolve();
  private nextScanAt = 0;

  constructor(repo: Repo, readOnly: boolean, listeners: Listeners) {
    this.listeners = listeners;
    const onProgress = (done: number, total: number): void => {
      this.progress = done < total ? `${done} of ${plural(total, 'file')}` : undefined;
      listeners.onProgress();
    };
    this.builder = new GraphBuilder(repo, { readOnly, onProgress });
  }

  get isDue(): boolean {
    return this.working !== undefined && Date.now() >= this.nextScanAt;
  }

  /** Judges a new reading of the store against the code as last read. A switch of branch changes both, so a scan is due. */
  follow(working: WorkingStore | undefined): void {
    this.working = working;
    if (this.nextScanAt < Infinity) this.nextScanAt = Math.min(this.nextScanAt, Date.now() + MIN_PAUSE_MS);
    this.judge();
  }

  /** Reads the source files that changed. */
  scan(): Promise<void> {
    this.nextScanAt = Infinity;
    const read = async (): Promise<void> => {
      const start = Date.now();
      try {
        await this.read();
      } finally {
        this.nextScanAt = Date.now() + clamp(PAUSE_FACTOR * (Date.now() - start), MIN_PAUSE_MS, MAX_PAUSE_MS);
      }
    };
    this.scanning = this.scanning.then(read, read);
    return this.scanning;
  }

  private judge(): void {
    const { working, graph } = this;
    const result = graph instanceof TendError ? graph : working && graph && attempt(() => new Catalog(working, graph));
    [this.catalog, this.problem] = result instanceof TendError ? [undefined, result] : [result, undefined];
  }

  private async read(): Promise<void> {
    const graph = await attemptAsync(this.builder.build());
    if (graph !== this.graph || this.catalog?.isOutdated) {
      this.graph = graph;
      this.judge();
    }
    const { catalog } = this;
    if (catalog && catalog === this.searchedForMoves) return;
    this.searchedForMoves = catalog;
    this.moves = catalog ? await findMoves(catalog) : new Map();
    await this.listeners.onRead();
  }
}
