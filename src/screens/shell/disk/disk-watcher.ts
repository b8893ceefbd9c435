import pLimit from 'p-limit';
import type { ContextSnapshot } from '../../../agents/inbox.ts';
import { contextWatch } from '../../../agents/system.ts';
import { Journal } from '../../../base/changes/journal.ts';
import { readGitState } from '../../../base/git/state.ts';
import type { InboxItem } from '../../../base/inbox-item.ts';
import type { SystemSnapshot } from '../../../base/system.ts';
import { differsFromIndex } from '../../../engine/annotations/merge/write.ts';
import { hasTruncatedSide } from '../../../engine/annotations/review/complete.ts';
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
import { Pace } from './pace.ts';
import { RecoveredReviews } from './recovered-reviews.ts';
import { SystemWatcher } from './system-watcher.ts';
import { WorkTreeEvents } from './work-tree-events.ts';

/** This is long enough for the frame to be painted first. */
const FILL_IN_DELAY_MS = 1;

type Watched = Pick<SystemWatcher<SystemSnapshot>, 'isDue' | 'refresh' | 'summary' | 'owns' | 'listen' | 'notice'>;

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
  private readonly recovered = new RecoveredReviews();
  private hasReadSystems = false;
  private hasReadCode = false;
  private sourcesFor: string | undefined;
  private readonly inTurn = pLimit(1);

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
    const access = { repo: first.repo, isReadOnly: readOnly };
    this.artifacts = new SystemWatcher(artifactsWatch, access, onRead);
    this.kb = new SystemWatcher(kbWatch(vault), access, onRead);
    this.faults = new SystemWatcher(faultsWatch, access, async () => {
      // This one changes many times a second, so it must not cost a call to git.
      this.inbox &&= sortByUrgency([
        ...(this.faults.snapshot?.items ?? []),
        ...this.inbox.filter(({ system }) => system !== 'faults'),
      ]);
      onChange();
    });
    this.context = new SystemWatcher(contextWatch, access, onRead);
    this.plan = new SystemWatcher(planWatch, access, onRead);
    this.factory = new SystemWatcher(factoryWatch(repository), access, onRead);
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
      for (const system of this.onDisk) if (system.summary) await system.refresh();
    };
    return this.inTurn(read);
  }

  async adopt(fresh: Snapshot): Promise<void> {
    // A cut text is not worth showing while git may still have the rest.
    if (fresh.reviews.some(hasTruncatedSide)) await this.recovered.search(fresh);
    this.canStage = fresh.working !== undefined && (await differsFromIndex(fresh.working));
    this.canUndo = new Journal(fresh.repo).numbers().length > 0;
    this.code.follow(hasStore(fresh) ? fresh.working : undefined);
    this.publish(fresh);
  }

  /** Watches the folders that git knows and those of each system, so that nothing is read again until it changes. */
  async listen(signal: AbortSignal): Promise<void> {
    const { repo } = this.snapshot;
    const onChange = (path: string): void => {
      this.pace.notice();
      // Our own calls to git take locks, and must not be the reason for the next ones.
      if (path.startsWith(repo.gitDir) && /(\.lock|\/tend)$/.test(path)) return;
      this.code.pace.notice();
      for (const system of this.onDisk) system.notice(path);
    };
    const isWanted = (path: string): boolean => this.onDisk.some((system) => system.owns(path));
    const workTree = new WorkTreeEvents(repo, { isWanted, onChange }, signal);
    await workTree.start();
    const events = workTree.folders;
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
    await this.recovered.search(snapshot);
    this.publish(this.snapshot);
  }

  private gatherInbox(): Promise<InboxItem[]> {
    return gatherInbox(
      this.snapshot,
      hasStoreWithoutConflicts(this.snapshot) ? (this.code.catalog ?? this.code.problem) : undefined,
      () => this.systems.flatMap(({ summary }) => summary?.items ?? []),
    );
  }

  private publish(snapshot: Snapshot): void {
    this.isSearchingHistory = snapshot.reviews.some((review) => !this.recovered.of(review));
    this.snapshot = { ...snapshot, reviews: snapshot.reviews.map((review) => this.recovered.of(review) ?? review) };
    this.onChange();
  }
}
