import { attempt, TendError } from '../../../base/errors.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { plural } from '../../../base/text.ts';
import { findMoves } from '../../../engine/annotations/editing/find-moves.ts';
import type { Moves } from '../../../engine/annotations/editing/moves.ts';
import { Catalog, type FreshnessRule } from '../../../engine/annotations/freshness/catalog.ts';
import { readFreshnessRule } from '../../../engine/annotations/freshness/judge.ts';
import { isCounted } from '../../../engine/annotations/freshness/queue.ts';
import type { WorkingStore } from '../../../engine/annotations/working-store.ts';
import { GraphBuilder } from '../../../engine/graph/builder.ts';
import type { Graph } from '../../../engine/graph/graph.ts';
import { Pace } from './pace.ts';

const MIN_PAUSE_MS = 1500;

interface Listeners {
  onProgress(): void;
  /** The catalog or its moves changed because the code did. */
  onRead(): Promise<void>;
}

/** Keeps the latest graph of the code, and judges the annotations against it. */
export class CodeWatcher {
  catalog: Catalog | undefined;
  /** This says where the files of the catalog's orphans have gone. */
  moves: Moves = new Map();
  /** This is the reason why there is no catalog. */
  problem: TendError | undefined;
  /** This counts the annotations that cannot be trusted, because they are stale or orphaned. */
  doubtfulCount = 0;
  /** This is set while reading the code takes time. */
  progress: { label: string; share: number } | undefined;
  readonly pace = new Pace(MIN_PAUSE_MS);
  private readonly builder: GraphBuilder;
  private readonly listeners: Listeners;
  private working: WorkingStore | undefined;
  private graph: Graph | TendError | undefined;
  private rule: FreshnessRule = 'meaning';
  private searchedForMoves: Catalog | undefined;

  constructor(repo: Repo, readOnly: boolean, listeners: Listeners) {
    this.listeners = listeners;
    const onProgress = (done: number, total: number): void => {
      this.progress = done < total ? { label: `${done} of ${plural(total, 'file')}`, share: done / total } : undefined;
      listeners.onProgress();
    };
    this.builder = new GraphBuilder(repo, { readOnly, onProgress });
  }

  get isDue(): boolean {
    return this.working !== undefined && this.pace.isDue;
  }

  /** Judges a new version of the store against the code as last read. A switch of branch changes both, so a scan is due. */
  follow(working: WorkingStore | undefined): void {
    this.working = working;
    this.pace.hurry();
    this.judge();
  }

  /** Reads the source files that changed. */
  scan(): Promise<void> {
    return this.pace.run(async () => {
      const start = performance.now();
      await this.read();
      return performance.now() - start;
    });
  }

  private judge(): void {
    const { working, graph } = this;
    const result =
      graph instanceof TendError
        ? graph
        : working && graph && attempt(() => new Catalog(working, graph, this.rule).compareCode());
    const catalog = result instanceof TendError ? undefined : result;
    this.catalog = catalog;
    this.problem = result instanceof TendError ? result : undefined;
    this.doubtfulCount = catalog ? catalog.where('orphan').length + catalog.where('stale').filter(isCounted).length : 0;
  }

  /** Builds the graph, and loads the earlier code that it takes to judge it, so that nothing is shown as stale in between. */
  private async readCode(): Promise<{ graph: Graph; hasLearned: boolean }> {
    const graph = await this.builder.build();
    const { working } = this;
    if (!working) return { graph, hasLearned: false };
    this.rule = await readFreshnessRule(working.repo);
    const known = this.catalog?.graph === graph && this.catalog.rule === this.rule ? this.catalog : undefined;
    const { comparedVersions } = known ?? new Catalog(working, graph, this.rule).compareCode();
    return { graph, hasLearned: await graph.meanings.load(comparedVersions, graph.sources) };
  }

  private async read(): Promise<void> {
    const before = this.rule;
    const { graph, hasLearned } = await this.readCode().catch((error: unknown) => {
      if (error instanceof TendError) return { graph: error, hasLearned: false };
      throw error;
    });
    if (graph !== this.graph || hasLearned || this.rule !== before || this.catalog?.isOutdated) {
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
