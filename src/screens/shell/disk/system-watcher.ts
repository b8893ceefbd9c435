import type { Repo } from '../../../base/git/repo.ts';
import type { SystemSnapshot, Watch } from '../../../base/system.ts';

/** Large folders are looked at less often: the pause is a multiple of the time that the last look took. */
const PAUSE_FACTOR = 20;

/** Keeps the latest snapshot of a system that lives in a few files and folders. */
export class SystemWatcher<Snapshot extends SystemSnapshot> {
  /** This is undefined until the system has been read. */
  snapshot: Snapshot | undefined;
  private readonly watch: Watch<Snapshot>;
  private readonly repo: Repo;
  private readonly onChange: () => Promise<void>;
  private stamp = '';
  private nextLookAt = 0;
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
    return Date.now() >= this.nextLookAt;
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
    this.nextLookAt = Infinity;
    const look = async (): Promise<void> => {
      const start = Date.now();
      const stamp = this.watch.stamp(this.watch.paths(this.repo), this.repo);
      const pause = PAUSE_FACTOR * (Date.now() - start);
      try {
        if (stamp === this.stamp) return;
        this.stamp = stamp;
        const before = this.snapshot;
        this.snapshot = await this.watch.read(this.repo, before);
        if (this.snapshot !== before) await this.onChange();
      } finally {
        this.nextLookAt = Date.now() + pause;
      }
    };
    this.looking = this.looking.then(look, look);
    return this.looking;
  }
}
