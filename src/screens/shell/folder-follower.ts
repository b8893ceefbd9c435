import { stampOfTrees } from '../../base/files.ts';

/** Large folders are looked at less often: the pause is a multiple of the time that the last look took. */
const PAUSE_FACTOR = 20;

/** The latest reading of a system that lives in a few files and folders. */
export class FolderFollower<Reading> {
  /** Undefined until it has been read. */
  reading: Reading | undefined;
  private readonly paths: string[];
  private readonly read: (previous: Reading | undefined) => Promise<Reading>;
  private readonly onChange: () => Promise<void>;
  private stamp = '';
  private nextLookAt = 0;
  private looking: Promise<void> = Promise.resolve();

  constructor(
    paths: string[],
    read: (previous: Reading | undefined) => Promise<Reading>,
    onChange: () => Promise<void>,
  ) {
    this.paths = paths;
    this.read = read;
    this.onChange = onChange;
  }

  get isDue(): boolean {
    return Date.now() >= this.nextLookAt;
  }

  /** A reading, even of no files. */
  async current(): Promise<Reading> {
    await this.refresh();
    this.reading ??= await this.read(undefined);
    return this.reading;
  }

  /** Reads again if a file has changed. While there are none, the system's code is not even loaded. */
  refresh(): Promise<void> {
    this.nextLookAt = Infinity;
    const look = async (): Promise<void> => {
      const start = Date.now();
      const stamp = stampOfTrees(this.paths);
      const pause = PAUSE_FACTOR * (Date.now() - start);
      try {
        if (stamp === this.stamp) return;
        this.stamp = stamp;
        this.reading = await this.read(this.reading);
        await this.onChange();
      } finally {
        this.nextLookAt = Date.now() + pause;
      }
    };
    this.looking = this.looking.then(look, look);
    return this.looking;
  }
}
