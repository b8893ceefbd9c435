import { join } from 'node:path';
import { isExpected } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { DAY_MS } from '../../base/times.ts';
import { localUser } from '../../fault/state/answers.ts';
import type { Session } from '../../fault/state/session.ts';
import type { SessionStore } from '../../fault/state/store.ts';

const MAX_SESSIONS = 2000;

interface Stored {
  /** A session that was last written before this time counts as read, so that a long history does not start unread. */
  since: number;
  /** This many bytes of each log have been read. */
  sizes: Record<string, number>;
}

/** Remembers how far this person has read each session's log. */
export class ReadMarks {
  private readonly store: SessionStore;
  private readonly path: string;
  private readonly isSaved: boolean;
  private readonly sizes: Map<string, number>;
  private since: number;

  constructor(store: SessionStore, isSaved: boolean) {
    this.store = store;
    this.isSaved = isSaved;
    this.path = store.path('read', `${sha256(localUser()).slice(0, 20)}.json`);
    const stored = store.read<Partial<Stored>>(this.path);
    this.sizes = new Map(Object.entries(stored?.sizes ?? {}));
    this.since = stored?.since ?? Date.now() - DAY_MS;
  }

  /** Returns the offset of the first unread line, if there is one. */
  firstUnread({ id, file, lastWriteAt }: Session): number | undefined {
    const read = this.sizes.get(id) ?? (lastWriteAt < this.since ? Infinity : 0);
    return read < (statOf(join(this.store.root, file))?.size ?? 0) ? read : undefined;
  }

  markRead(id: string, size: number): void {
    const { sizes } = this;
    if (sizes.get(id) === size) return;
    sizes.delete(id);
    sizes.set(id, size);
    for (const oldest of sizes.keys()) if (sizes.size > MAX_SESSIONS) sizes.delete(oldest);
    if (sizes.size === MAX_SESSIONS) this.since = Math.max(this.since, Date.now() - DAY_MS);
    try {
      if (this.isSaved)
        this.store.write(
          this.path,
          JSON.stringify({ version: 1, since: this.since, sizes: Object.fromEntries(sizes) }),
        );
    } catch (error) {
      // A person who may only read the repository still gets the marks, until the program ends.
      if (!isExpected(error)) throw error;
    }
  }
}
