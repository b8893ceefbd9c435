import { dirname, join } from 'node:path';
import type { ContextSnapshot } from '../../../agents/inbox.ts';
import { contextWatch } from '../../../agents/system.ts';
import { Journal } from '../../../base/changes/journal.ts';
import { listFiles } from '../../../base/git/index-file.ts';
import { readGitState } from '../../../base/git/state.ts';
import type { InboxItem } from '../../../base/inbox-item.ts';
import type { SystemSnapshot } from '../../../base/system.ts';
import { differsFromIndex } from '../../../engine/annotations/merge/write.ts';
import { completeReviews, hasTruncatedSide, needsHistory } from '../../../engine/annotations/review/complete.ts';
import { isSameReview, type Review } from '../../../engine/annotations/review/review.ts';
import { loadStore, type WorkingStore } from '../../../engine/annotations/working-store.ts';
import { openSources, type Sources } from '../../../engine/graph/sources.ts';
import type { PlanSnapshot } from '../../../engine/planning/inbox.ts';
import { planWatch } from '../../../engine/planning/system.ts';
import type { FactorySnapshot } from '../../../factory/inbox.ts';
import { factoryWatch } from '../../../factory/system.ts';
import type { FaultsSnapshot } from '../../../fault/inbox.ts';
import { faultsWatch } from '../../../fault/system.ts';
import type { ArtifactsSnapshot } from '../../../ia/inbox.ts';
import { artifactsWatch } from '../../../ia/system.ts';
import type { KbSnapshot } from '../../../kb/inbox.ts';
import { kbWatch } from '../../../kb/system.ts';
import { gatherInbox, sortByUrgency } from '../../../workspace/inbox.ts';
import {
  hasStore,
  hasStoreWithoutConflicts,
  isOutdated,
  type Snapshot,
  takeSnapshot,
} from '../../../workspace/snapshot.ts';
import { CodeWatcher } from './code-watcher.ts';
import { FolderEvents } from './folder-events.ts';
import { Pace } from './pace.ts';
import { SystemWatcher } from './system-watcher.ts';

/** This is long enough for the frame to be painted first. */
const FILL_IN_DELAY_MS = 1;

type Watched = Pick<SystemWatcher<SystemSnapshot>, 'isDue' | 'refresh' | 'snapshot' | 'listen' | 'notice'>;

/** These were named on the command line, in place of the repository's own. */
export interface Named {
  /** This is the vault's folder. */
  vault?: string;
  /** This is the repository on the forge. */
  repository?: string;
}

/** Keeps the latest snapshot of the repository and of each system. What a first frame does not need is filled in after it. */
export class DiskWatcher {
  snapshot: Snapshot;
  canStage = false;
  canUndo = false;
  /** This is undefined until it has been gathered. */
  inbox: InboxItem[] | undefined;
  sources: Sources | undefined;
  isSearchingHistory = false;
  readonly code: CodeWatcher;
  readonly artifacts: SystemWatcher<ArtifactsSnapshot>;
  readonly kb: SystemWatcher<KbSnapshot>;
  readonly context: SystemWatcher<ContextSnapshot>;
  readonly plan: SystemWatcher<PlanSnapshot>;
  readonly faults: SystemWatcher<FaultsSnapshot>;
  readonly factory: SystemWatcher<FactorySnapshot>;
  readonly systems: Watched[];
  /** These are all the systems but the factory, since nothing may wait for a network. */
  private readonly onDisk: Watched[];
  private readonly onChange: () => void;
  private readonly onError: (error: unknown) => void;
  private readonly pace = new Pace();
  private readonly recovered = new Map<string, Review>();
  private hasReadSystems = false;
  private hasReadCode = false;
  private sourcesFor: string | undefined;
  private refreshing: Promise<void> = Promise.resolve();

  constructor(
    first: Snapshot,
    onChange: () => void,
    onError: (error: unknown) => void,
    readOnly: boolean,
    { vault, repository }: Named,
  ) {
    this.snapshot = first;
    this.onChange = onChange;
    this.onError = onError;
    const onRead = async (): Promise<void> => {
      this.inbox = await this.gatherInbox();
      onChange();
    };
    this.code = new CodeWatcher(first.repo, readOnly, {
      onProgress: onChange,
      onRead: async () => {
        this.inbox = await this.gatherInbox();
        this.hasReadCode = true;
        onChange();
      },
    });
    this.artifacts = new SystemWatcher(artifactsWatch, first.repo, onRead);
    this.kb = new SystemWatcher(kbWatch(vault), first.repo, onRead);
    this.faults = new SystemWatcher(faultsWatch, first.repo, async () => {
      // This one changes many times a second, so it must not cost a call to git.
      this.inbox &&= sortByUrgency([
        ...(this.faults.snapshot?.items ?? []),
        ...this.inbox.filter(({ system }) => system !== 'faults'),
      ]);
      onChange();
    });
    this.context = new SystemWatcher(contextWatch, first.repo, onRead);
    this.plan = new SystemWatcher(planWatch, first.repo, onRead);
    this.factory = new SystemWatcher(factoryWatch(repository), first.repo, onRead);
    this.onDisk = [this.faults, this.context, this.artifacts, this.kb, this.plan];
    this.systems = [...this.onDisk, this.factory];
  }

  /** Until everything on disk has been read once, an empty inbox does not mean that nothing needs a person. */
  get isInboxComplete(): boolean {
    const needsCode = this.snapshot.working !== undefined && hasStoreWithoutConflicts(this.snapshot);
    return this.hasReadSystems && (this.hasReadCode || !needsCode);
  }

  /** Takes a new snapshot if a look is due, and shows that git's state or the store has changed. */
  async refreshIfDue(): Promise<void> {
    if (!this.pace.isDue) return;
    await this.pace.run(async () => {
      if (isOutdated(this.snapshot)) await this.refresh();
      return 0;
    });
  }

  /** Every write is planned from a new snapshot, since agents write while a person looks. */
  async freshStore(): Promise<WorkingStore> {
    const { repo, working } = this.snapshot;
    return loadStore(repo, await readGitState(repo), { toWrite: true, previous: working });
  }

  /** Refreshes never overlap, so an older one cannot replace a newer. */
  refresh(): Promise<void> {
    const read = async (): Promise<void> => {
      await this.adopt(await takeSnapshot(this.snapshot.repo, this.snapshot));
      this.fillInAfter(FILL_IN_DELAY_MS);
      for (const system of this.onDisk) if (system.snapshot) await system.refresh();
    };
    this.refreshing = this.refreshing.then(read, read);
    return this.refreshing;
  }

  async adopt(fresh: Snapshot): Promise<void> {
    // A cut text is not worth showing while git may still have the rest.
    if (fresh.reviews.some(hasTruncatedSide)) await this.searchHistory(fresh);
    this.canStage = fresh.working !== undefined && (await differsFromIndex(fresh.working));
    this.canUndo = new Journal(fresh.repo).numbers().length > 0;
    this.code.follow(hasStore(fresh) ? fresh.working : undefined);
    this.publish(fresh);
  }

  /** Watches the folders that git knows and those of each system, so that nothing is read again until it changes. */
  async listen(signal: AbortSignal): Promise<void> {
    const { repo } = this.snapshot;
    const events = new FolderEvents((path) => {
      this.pace.notice();
      // Our own calls to git take locks, and must not be the reason for the next ones.
      if (path.startsWith(repo.gitDir) && /(\.lock|\/tend)$/.test(path)) return;
      this.code.pace.notice();
      for (const system of this.onDisk) system.notice(path);
    }, signal);
    for (const folder of [repo.gitDir, join(repo.gitDir, 'logs')]) events.add(folder, false);
    const folders = new Set(['.', ...(await listFiles(repo)).map(dirname)]);
    for (const folder of folders) folders.add(dirname(folder));
    for (const folder of folders) events.add(join(repo.root, folder));
    for (const system of this.onDisk) system.listen(events);
    for (const pace of [this.pace, this.code.pace]) pace.listen(events);
  }

  fillInAfter(delayMs: number): void {
    setTimeout(() => this.fillIn().catch(this.onError), delayMs);
  }

  /** Finds out which file each node is, unless that is known for the place at which git has stopped. */
  async readSources(): Promise<void> {
    const { repo, git } = this.snapshot;
    const place = JSON.stringify(git);
    if (place === this.sourcesFor) return;
    const sources = await openSources(repo);
    if (place !== JSON.stringify(this.snapshot.git)) return;
    this.sources = sources;
    this.sourcesFor = place;
  }

  /** Reads the inbox, the source files and the origins of older reviews. */
  private async fillIn(): Promise<void> {
    const { snapshot } = this;
    const [inbox] = await Promise.all([this.gatherInbox(), this.readSources()]);
    if (snapshot.stamp !== this.snapshot.stamp) return;
    this.inbox = inbox;
    this.onChange();
    for (const system of this.onDisk) await system.refresh().catch(this.onError);
    this.hasReadSystems = true;
    this.onChange();
    if (!this.isSearchingHistory) return;
    await this.searchHistory(snapshot);
    this.publish(this.snapshot);
  }

  private gatherInbox(): Promise<InboxItem[]> {
    return gatherInbox(
      this.snapshot,
      hasStoreWithoutConflicts(this.snapshot) ? (this.code.catalog ?? this.code.problem) : undefined,
      () => this.systems.flatMap(({ snapshot }) => snapshot?.items ?? []),
    );
  }

  private recoveredFor(review: Review): Review | undefined {
    const known = needsHistory(review) ? this.recovered.get(review.key) : review;
    return known && isSameReview(known, review) ? known : undefined;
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
