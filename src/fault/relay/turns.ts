import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';

/** Work gives way to new connections for at most this long at a time. */
const MAX_YIELD_MS = 200;

/**
 * Runs the relay's disk work one piece in each turn of the event loop, so that requests are answered in between. Node
 * accepts only one connection in a turn, so work also waits while connections keep coming.
 */
export class Turns {
  private readonly limit = pLimit(1);
  private connections = 0;

  noteConnection(): void {
    this.connections++;
  }

  /** Resolves once a turn has passed with no new connection. */
  async whenCalm(): Promise<void> {
    const until = performance.now() + MAX_YIELD_MS;
    for (let seen = -1; seen !== this.connections && performance.now() < until; await nextTurn())
      seen = this.connections;
  }

  take<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.limit(() => this.whenCalm().then(work));
  }
}
