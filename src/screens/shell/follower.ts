import { attempt, orProblem, TendError } from '../../base/errors.ts';
import { readGitState } from '../../base/git/state.ts';
import { plural } from '../../base/text.ts';
import { Catalog } from '../../engine/annotations/freshness/catalog.ts';
import { differsFromIndex } from '../../engine/annotations/merge/write.ts';
import { findMoves, type Moves } from '../../engine/annotations/notes/moves.ts';
import { completeReviews, hasCutSide, needsHistory } from '../../engine/annotations/review/recover.ts';
import { isSameQuestion, type Review } from '../../engine/annotations/review/review.ts';
import { loadStore, type WorkingStore } from '../../engine/annotations/working-store.ts';
import { GraphBuilder } from '../../engine/graph/builder.ts';
import type { Graph } from '../../engine/graph/graph.ts';
import { openSources, type Sources } from '../../engine/graph/sources.ts';
import { gatherInbox, type InboxItem } from '../../inbox/inbox.ts';
import { hasSettledStore, hasStore, type Snapshot, snapshotStamp, takeSnapshot } from '../../inbox/snapshot.ts';
import { clamp } from '../../ui/scroller.ts';

/** Long enough for the frame to be painted first. */
const FILL_IN_DELAY_MS = 1;
const [MIN_SCAN_PAUSE_MS, MAX_SCAN_PAUSE_MS, SCAN_PAUSE_FACTOR] = [1500, 10_000, 20];

/** The latest reading of the repository. What a first frame does not need is filled in after it. */
export class Follower {
  snapshot: Snapshot;
  canStage = false;
  /** Undefined until it has been gathered. */
  inbox: InboxItem[] | undefined;
  sources: Sources | undefined;
  isSearchingHistory = false;
  /** The notes beside the code, once that has been read. */
  catalog: Catalog | undefined;
  /** Where the catalog's orphans have gone. */
  moves: Moves = new Map();
  scanProblem: TendError | undefined;
  /** Of a reading of the code that is taking time. */
  progress: string | undefined;
  private readonly builder: GraphBuilder;
  private scanning: Promise<void> = Promise.resolve();
  private nextScanAt = 0;
  private searchedForMoves: Catalog | undefined;
  private readonly onChange: () => void;
  private readonly onError: (error: unknown) => void;
  private readonly recovered = new Map<string, Review>();
  private sourcesFor: string | undefined;
  private reading: Promise<void> = Promise.resolve();

  constructor(first: Snapshot, onChange: () => void, onError: (error: unknown) => void, readOnly: boolean) {
    this.snapshot = first;
    this.onChange = onChange;
    this.onError = onError;
    const onProgress = (done: number, total: number): void => {
      this.progress = done < total ? `${done} of ${plural(total, 'file')}` : undefined;
      onChange();
    };
    this.builder = new GraphBuilder(first.repo, { readOnly, onProgress });
  }

  get isStale(): boolean {
    return snapshotStamp(this.snapshot.repo) !== this.snapshot.stamp;
  }

  /** Whether it is time to look at the code again. `isShown`: a screen needs it now. */
  isScanDue(isShown: boolean): boolean {
    return Date.now() >= this.nextScanAt && (isShown ? hasStore(this.snapshot) : hasSettledStore(this.snapshot));
  }

  /** Every write is planned from a new reading, since agents write while a person looks. */
  async freshStore(): Promise<WorkingStore> {
    const { repo, working } = this.snapshot;
    return loadStore(repo, await readGitState(repo), { toWrite: true, previous: working });
  }

  /** Reads the source files that changed. Large repositories are looked at less often. */
  scan(): Promise<void> {
    this.nextScanAt = Infinity;
    const read = async (): Promise<void> => {
      const start = Date.now();
      try {
        await this.readCode();
      } finally {
        this.nextScanAt =
          Date.now() + clamp(SCAN_PAUSE_FACTOR * (Date.now() - start), MIN_SCAN_PAUSE_MS, MAX_SCAN_PAUSE_MS);
      }
    };
    this.scanning = this.scanning.then(read, read);
    return this.scanning;
  }

  /** Readings never overlap, so an older one cannot replace a newer. */
  refresh(): Promise<void> {
    const read = async (): Promise<void> => this.adopt(await takeSnapshot(this.snapshot.repo, this.snapshot));
    this.reading = this.reading.then(read, read);
    return this.reading;
  }

  async adopt(fresh: Snapshot): Promise<void> {
    // A cut text is not worth showing while git may still have the rest.
    if (fresh.reviews.some(hasCutSide)) await this.searchHistory(fresh);
    this.canStage = fresh.working !== undefined && (await differsFromIndex(fresh.working));
    if (this.catalog) this.judge(fresh, this.catalog.graph);
    this.publish(fresh);
    setTimeout(() => this.fillIn().catch(this.onError), FILL_IN_DELAY_MS);
  }

  /** The inbox, the source files and the origins of older reviews. */
  private async fillIn(): Promise<void> {
    const { snapshot } = this;
    const { repo, git } = snapshot;
    const place = JSON.stringify(git);
    const [inbox, sources] = await Promise.all([
      this.gatherInbox(),
      place === this.sourcesFor ? this.sources : openSources(repo),
    ]);
    if (snapshot.stamp !== this.snapshot.stamp) return;
    Object.assign(this, { inbox, sources, sourcesFor: place });
    this.onChange();
    if (!this.isSearchingHistory) return;
    await this.searchHistory(snapshot);
    this.publish(this.snapshot);
  }

  private gatherInbox(): Promise<InboxItem[]> {
    return gatherInbox(this.snapshot, hasSettledStore(this.snapshot) ? (this.catalog ?? this.scanProblem) : undefined);
  }

  private judge(snapshot: Snapshot, graph: Graph | TendError): void {
    const { working } = snapshot;
    const catalog =
      graph instanceof TendError
        ? graph
        : working && hasStore(snapshot)
          ? attempt(() => new Catalog(working, graph))
          : undefined;
    [this.catalog, this.scanProblem] = catalog instanceof TendError ? [undefined, catalog] : [catalog, undefined];
  }

  private async readCode(): Promise<void> {
    const graph = await orProblem(this.builder.build());
    if (graph !== this.catalog?.graph) this.judge(this.snapshot, graph);
    const { catalog } = this;
    if (catalog && catalog === this.searchedForMoves) return;
    this.searchedForMoves = catalog;
    this.moves = catalog ? await findMoves(catalog) : new Map();
    this.inbox = await this.gatherInbox();
    this.onChange();
  }

  private recoveredFor(review: Review): Review | undefined {
    const known = needsHistory(review) ? this.recovered.get(review.key) : review;
    return known && isSameQuestion(known, review) ? known : undefined;
  }

  private async searchHistory({ working, reviews }: Snapshot): Promise<void> {
    const unknown = reviews.filter((review) => !this.recoveredFor(review));
    for (const review of working ? await completeReviews(working, unknown) : []) this.recovered.set(review.key, review);
  }

  private publish(snapshot: Snapshot): void {
    this.isSearchingHistory = snapshot.reviews.some((review) => !this.recoveredFor(review));
    this.snapshot = { ...snapshot, reviews: snapshot.reviews.map((review) => this.recoveredFor(review) ?? review) };
    this.onChange();
  }
}
