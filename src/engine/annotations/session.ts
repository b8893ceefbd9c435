import { attemptAsync, type TendError } from '../../base/errors.ts';
import type { Repo } from '../../base/git/repo.ts';
import { readGitState } from '../../base/git/state.ts';
import { type Context, oncePerFront } from '../../base/operations/context.ts';
import { GraphBuilder } from '../graph/builder.ts';
import type { Graph } from '../graph/graph.ts';
import { Catalog } from './freshness/catalog.ts';
import { readFreshnessRule, withEarlierCode } from './freshness/judge.ts';
import { type LoadOptions, loadStore, type WorkingStore } from './working-store.ts';

export interface SessionOptions {
  /** If this is set, parse results are saved for the next process. */
  keepsCache: boolean;
  onProgress?(done: number, total: number): void;
}

/** Gives a command or a server access to the annotations. Every call reads the store from disk again. */
export class Session {
  readonly repo: Repo;
  readonly builder: GraphBuilder;
  /** This is the last catalog that was built. It is reused only if nothing has changed. */
  latest: Catalog | undefined;
  /** Maps each node to the hash of the code that an agent last inspected. A refresh clears it. */
  readonly inspectedHashes = new Map<string, string>();

  constructor(repo: Repo, { keepsCache, onProgress }: SessionOptions) {
    this.repo = repo;
    this.builder = new GraphBuilder(repo, { readOnly: !keepsCache, onProgress });
  }

  async store(options: LoadOptions = {}): Promise<WorkingStore> {
    return loadStore(this.repo, await readGitState(this.repo), { previous: this.latest?.working, ...options });
  }

  async catalog(built?: Graph): Promise<Catalog> {
    this.latest = await withEarlierCode(await this.quickCatalog(built));
    return this.latest;
  }

  /** Returns a catalog without following imports or looking for earlier code in git, so its freshness cannot be trusted. */
  async quickCatalog(built?: Graph): Promise<Catalog> {
    // The store is read last, since a first build can take seconds.
    const graph = built ?? (await this.builder.build());
    const [working, rule] = await Promise.all([this.store(), readFreshnessRule(this.repo)]);
    const { latest } = this;
    const isSame =
      latest?.graph === graph && latest.working.text === working.text && !working.versions && !latest.working.versions;
    const isCurrent = isSame && latest.working.path === working.path && latest.rule === rule && !latest.isOutdated;
    this.latest = isCurrent ? latest : new Catalog(working, graph, rule);
    return this.latest;
  }

  catalogOrProblem(): Promise<Catalog | TendError> {
    return attemptAsync(this.catalog());
  }
}

const latestSession = oncePerFront((): { session?: Session } => ({}));

export async function sessionOf(context: Context): Promise<Session> {
  const { commandLine, isReadOnly, isDryRun } = context;
  const repo = await context.repo();
  const latest = latestSession(context);
  latest.session ??= new Session(repo, {
    // A server's session outlives a dry run, so only a command's dry run turns off the cache.
    keepsCache: !isReadOnly && !(isDryRun && commandLine),
    onProgress: (done, total) =>
      commandLine?.showProgress(done < total ? `Reading the code: ${done} of ${total} files` : ''),
  });
  return latest.session;
}
