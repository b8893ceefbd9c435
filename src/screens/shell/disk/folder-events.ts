import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import { isInFolder, namesIn, statOf } from '../../../base/files.ts';

/** A user's programs share a limited number of watches, so one workbench must not take them all. */
const MAX_FOLDERS = 10_000;
const NEVER_READ = /^(\.git|\.obsidian|node_modules)$/;

/**
 * Reports changes in some folders, and in the folders that are later made in them. Node's own recursive watch is no use
 * on Linux, where it takes a watch for each file.
 */
export class FolderEvents {
  /** This is false once a folder could not be watched. */
  isComplete = true;
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly onEvent: (path: string) => void;
  private readonly signal: AbortSignal;

  constructor(onEvent: (path: string) => void, signal: AbortSignal) {
    this.onEvent = onEvent;
    this.signal = signal;
    signal.addEventListener('abort', () => {
      for (const watcher of this.watchers.values()) watcher.close();
    });
  }

  add(folder: string, followsNewFolders = true): void {
    if (this.watchers.has(folder) || this.signal.aborted) return;
    if (this.watchers.size >= MAX_FOLDERS) this.isComplete = false;
    if (!this.isComplete) return;
    const giveUp = (error: unknown): void => {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.isComplete = false;
    };
    const listener = (kind: string, name: string | null): void => {
      const path = join(folder, name ?? '');
      if (kind === 'rename' && name && followsNewFolders && !NEVER_READ.test(name)) this.renew(path);
      this.onEvent(path);
    };
    try {
      this.watchers.set(folder, watch(folder, { persistent: false }, listener).on('error', giveUp));
    } catch (error) {
      giveUp(error);
    }
  }

  /** Watches a folder and all below it. Linked folders inside it are not entered. */
  addTree(path: string, isInside = false): void {
    if (!this.isComplete || !statOf(path, !isInside)?.isDirectory()) return;
    this.add(path);
    for (const name of namesIn(path)) if (!NEVER_READ.test(name)) this.addTree(join(path, name), true);
  }

  /** Stops watching a folder and all below it. */
  remove(path: string): void {
    if (!this.watchers.has(path)) return;
    for (const [folder, watcher] of this.watchers) {
      if (!isInFolder(folder, path)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
  }

  /** A watch stays with a folder that is moved or removed, so one that takes its place needs a new one. */
  private renew(path: string): void {
    this.remove(path);
    this.addTree(path, true);
  }
}
