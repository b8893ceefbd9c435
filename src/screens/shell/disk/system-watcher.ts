import { dirname, join } from 'node:path';
import type { CacheAccess } from '../../../base/cache.ts';
import { isInFolder } from '../../../base/files.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { SETTINGS_FILE } from '../../../base/places.ts';
import type { SystemSnapshot, Watch } from '../../../base/system.ts';
import type { FolderEvents } from './folder-events.ts';
import { Pace } from './pace.ts';

const WORK_TREE_PAUSE_MS = 2000;

/** Keeps the latest snapshot of a system that lives in a few files and folders. Until a screen needs that, a summary from the cache will do. */
export class SystemWatcher<Snapshot extends SystemSnapshot> {
  /** This is undefined until the whole system has been read. */
  snapshot: Snapshot | undefined;
  private cached: SystemSnapshot | undefined;
  private isNeeded = false;
  private readonly watch: Watch<Snapshot>;
  private readonly repo: Repo;
  private readonly isReadOnly: boolean;
  private readonly onChange: () => Promise<void>;
  private stamp = '';
  private readonly pace = new Pace();
  /** This is for the changes that the stamp does not show. */
  private readonly workTreePace = new Pace(WORK_TREE_PAUSE_MS);

  constructor(watch: Watch<Snapshot>, { repo, isReadOnly }: CacheAccess, onChange: () => Promise<void>) {
    this.watch = watch;
    this.repo = repo;
    this.isReadOnly = isReadOnly;
    this.onChange = onChange;
  }

  get summary(): SystemSnapshot | undefined {
    return this.snapshot ?? this.cached;
  }

  /** The system is there, and has not been read yet. */
  get isLoading(): boolean {
    return this.stamp !== '' && this.summary === undefined;
  }

  get isDue(): boolean {
    return this.pace.isDue || this.isDueForWorkTree;
  }

  /** From now on its files are looked at when they change. */
  listen(events: FolderEvents): void {
    if (this.watch.alsoDependsOn === 'time') return;
    for (const path of this.watch.paths(this.repo)) {
      // Git may ignore the folder above, and then nothing else watches it.
      events.add(dirname(path));
      events.addTree(path);
    }
    for (const pace of [this.pace, this.workTreePace]) pace.listen(events);
  }

  owns(path: string): boolean {
    return this.watch.paths(this.repo).some((own) => isInFolder(path, own) || isInFolder(own, path));
  }

  notice(changed: string): void {
    const { repo, watch } = this;
    const isShared = isInFolder(changed, repo.gitDir) || changed === join(repo.root, SETTINGS_FILE);
    if (isShared || watch.alsoDependsOn || this.owns(changed)) this.pace.notice();
    this.workTreePace.notice();
  }

  /** From now on the whole system is read, if it has any files. */
  load(): Promise<void> {
    this.isNeeded = true;
    return this.refresh();
  }

  /** Returns a snapshot, even if the system has no files. */
  async current(): Promise<Snapshot> {
    await this.load();
    this.snapshot ??= await this.watch.read(this.repo);
    return this.snapshot;
  }

  /** Takes a new snapshot, for a plan that must not miss what the stamp cannot see. */
  async fresh(): Promise<Snapshot> {
    this.stamp = 'unknown';
    return this.current();
  }

  /** Reads again if a file has changed. While there are none, the system's code is not even loaded. */
  refresh(): Promise<void> {
    const read = async (): Promise<number> => {
      const start = performance.now();
      const { watch, repo, isReadOnly, summary: before } = this;
      if (watch.readSummary && !this.isNeeded) this.cached = await watch.readSummary({ repo, isReadOnly });
      else this.snapshot = await watch.read(repo, this.snapshot);
      if (this.summary !== before) await this.onChange();
      return performance.now() - start;
    };
    const look = async (): Promise<number> => {
      const start = performance.now();
      const stamp = this.watch.stamp(this.watch.paths(this.repo), this.repo);
      const ms = performance.now() - start;
      const lacksSnapshot = this.isNeeded && this.cached && !this.snapshot;
      if (stamp === this.stamp && !this.isDueForWorkTree && !lacksSnapshot) return ms;
      this.stamp = stamp;
      await this.workTreePace.run(read);
      return ms;
    };
    return this.pace.run(look);
  }

  private get isDueForWorkTree(): boolean {
    return this.watch.alsoDependsOn === 'work-tree' && this.stamp !== '' && this.workTreePace.isDue;
  }
}
