import { isInFolder } from '../../../base/files.ts';
import type { Repo } from '../../../base/git/repo.ts';
import type { SystemSnapshot, Watch } from '../../../base/system.ts';
import type { FolderEvents } from './folder-events.ts';
import { Pace } from './pace.ts';

const WORK_TREE_PAUSE_MS = 2000;

/** Keeps the latest snapshot of a system that lives in a few files and folders. */
export class SystemWatcher<Snapshot extends SystemSnapshot> {
  /** This is undefined until the system has been read. */
  snapshot: Snapshot | undefined;
  private readonly watch: Watch<Snapshot>;
  private readonly repo: Repo;
  private readonly onChange: () => Promise<void>;
  private stamp = '';
  private readonly pace = new Pace();
  /** This is for the changes that the stamp does not show. */
  private readonly workTreePace = new Pace(WORK_TREE_PAUSE_MS);
  private looking: Promise<void> = Promise.resolve();

  constructor(watch: Watch<Snapshot>, repo: Repo, onChange: () => Promise<void>) {
    this.watch = watch;
    this.repo = repo;
    this.onChange = onChange;
  }

  /** The system is there, and has not been read yet. */
  get isLoading(): boolean {
    return this.stamp !== '' && this.snapshot === undefined;
  }

  get isDue(): boolean {
    return this.pace.isDue || this.isDueForWorkTree;
  }

  /** From now on its files are looked at when they change. */
  listen(events: FolderEvents): void {
    if (this.watch.alsoDependsOn === 'time') return;
    for (const path of this.watch.paths(this.repo)) events.addTree(path);
    for (const pace of [this.pace, this.workTreePace]) pace.listen(events);
  }

  notice(changed: string): void {
    const { repo, watch } = this;
    const isOurs = watch.paths(repo).some((path) => isInFolder(changed, path) || isInFolder(path, changed));
    if (isOurs || watch.alsoDependsOn || isInFolder(changed, repo.gitDir)) this.pace.notice();
    this.workTreePace.notice();
  }

  /** Returns a snapshot, even if the system has no files. */
  async current(): Promise<Snapshot> {
    await this.refresh();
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
      const before = this.snapshot;
      this.snapshot = await this.watch.read(this.repo, before);
      if (this.snapshot !== before) await this.onChange();
      return performance.now() - start;
    };
    const look = async (): Promise<number> => {
      const start = performance.now();
      const stamp = this.watch.stamp(this.watch.paths(this.repo), this.repo);
      const ms = performance.now() - start;
      if (stamp === this.stamp && !this.isDueForWorkTree) return ms;
      this.stamp = stamp;
      await this.workTreePace.run(read);
      return ms;
    };
    const earlier = this.looking;
    this.looking = this.pace.run(() => earlier.then(look, look));
    return this.looking;
  }

  private get isDueForWorkTree(): boolean {
    return this.watch.alsoDependsOn === 'work-tree' && this.stamp !== '' && this.workTreePace.isDue;
  }
}
