import type { ChangeSet } from '../../base/changes/change-set.ts';
import { orProblem, type TendError } from '../../base/errors.ts';
import type { Repo } from '../../base/git/repo.ts';
import { readGitState } from '../../base/git/state.ts';
import { GraphBuilder } from '../graph/builder.ts';
import type { Graph } from '../graph/graph.ts';
import { Catalog } from './freshness/catalog.ts';
import { storePath } from './store/location.ts';
import { type LoadOptions, loadStore, type WorkingStore } from './working-store.ts';

/** Makes a plan while it holds these files' locks, and carries it out. Each front has its own way. */
export type Writer = (locks: string[], plan: () => Promise<ChangeSet>) => Promise<void>;

/** What an operation gives a command or a tool: repovine's `result`, and a sentence. */
export interface Done<Result> {
  result: Result;
  summary: string;
}

export interface SessionOptions {
  writer: Writer;
  /** The writer changes nothing. */
  isDryRun?: boolean;
  /** Whether what was parsed is saved for the next process. */
  keepsCache: boolean;
  onProgress?(done: number, total: number): void;
}

/** A command's or a server's access to the notes. The disk is the truth: it keeps no note between two calls. */
export class Session {
  readonly repo: Repo;
  readonly isDryRun: boolean;
  readonly builder: GraphBuilder;
  /** The latest that was read, which only spares work when nothing has changed. */
  latest: Catalog | undefined;
  /** The code that an agent was last shown for each node, until it refreshes. */
  readonly inspectedHashes = new Map<string, string>();
  private readonly writer: Writer;

  constructor(repo: Repo, { writer, isDryRun = false, keepsCache, onProgress }: SessionOptions) {
    this.repo = repo;
    this.writer = writer;
    this.isDryRun = isDryRun;
    this.builder = new GraphBuilder(repo, { readOnly: !keepsCache, onProgress });
  }

  forDryRun(): Session {
    return new Session(this.repo, {
      writer: async (_locks, plan) => void (await plan()),
      isDryRun: true,
      keepsCache: false,
    });
  }

  async store(options: LoadOptions = {}): Promise<WorkingStore> {
    return loadStore(this.repo, await readGitState(this.repo), { previous: this.latest?.working, ...options });
  }

  async catalog(built?: Graph): Promise<Catalog> {
    // The store is read last, since a first build can take seconds.
    const graph = built ?? (await this.builder.build());
    const working = await this.store();
    const { latest } = this;
    const isSame =
      latest?.graph === graph && latest.working.text === working.text && !working.versions && !latest.working.versions;
    this.latest =
      isSame && latest.working.path === working.path && !latest.isOutdated ? latest : new Catalog(working, graph);
    return this.latest;
  }

  catalogOrProblem(): Promise<Catalog | TendError> {
    return orProblem(this.catalog());
  }

  /** Plans under the store's lock, so that no other writer comes between reading and writing. */
  async write<Plan extends { set: ChangeSet }>(plan: () => Promise<Plan>): Promise<Plan> {
    let planned: Plan | undefined;
    await this.writer([storePath(this.repo)], async () => {
      planned = await plan();
      return planned.set;
    });
    if (!planned) throw new Error('the writer made no plan');
    return planned;
  }
}
