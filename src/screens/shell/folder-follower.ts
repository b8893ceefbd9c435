import type { Repo } from '../../base/git/repo.ts';
import type { SystemSnapshot, Watch } from '../../base/system.ts';

/** Large folders are looked at less often: the pause is a multiple of the time that the last look took. */
const PAUSE_FACTOR = 20;

/** The latest reading of a system that lives in a few files and folders. */
export class FolderFollower<Reading extends SystemSnapshot> {
  /** Undefined until it has been read. */
  reading: Reading | undefined;
  private readonly watch: Watch<Reading>;
  private readonly repo: Repo;
  private readonly onChange: () => Promise<void>;
  private stamp = '';
  private nextLookAt = 0;
  private looking: Promise<void> = Promise.resolve();

  constructor(watch: Watch<Reading>, repo: Repo, onChange: () => Promise<void>) {
    this.watch = watch;
    this.repo = repo;
    this.onChange = onChange;
  }

  get isDue(): boolean {
    return Date.now() >= this.nextLookAt;
  }

  /** A reading, even of no files. */
  async current(): Promise<Reading> {
    await this.refresh();
    this.reading ??= await this.watch.read(this.repo);
    return this.reading;
  }

  /** A new reading, for a plan that must not miss what the stamp cannot see. */
  async fresh(): Promise<Reading> {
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
        const before = this.reading;
        this.reading = await this.watch.read(this.repo, before);
        if (this.reading !== before) await this.onChange();
      } finally {
        this.nextLookAt = Date.now() + pause;
      }
    };
    this.looking = this.looking.then(look, look);
    return this.looking;
  }
}
