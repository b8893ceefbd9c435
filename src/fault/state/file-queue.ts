import { namesIn } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import type { SessionStore } from './store.ts';

let added = 0;

/** Keeps items on disk in the order in which they came, one file for each. Whoever has dealt with one removes its file. */
export class FileQueue<Item extends object> {
  private readonly store: SessionStore;
  private readonly folder: string;

  constructor(store: SessionStore, folder: string) {
    this.store = store;
    this.folder = folder;
  }

  /** With `flush`, the item survives a power cut. */
  add(item: Item, flush: boolean): void {
    const name = `${host().now()}-${process.pid}-${String(++added).padStart(9, '0')}.json`;
    this.store.createOnce(this.store.path(this.folder, name), item, flush);
  }

  paths(): string[] {
    const names = namesIn(this.store.path(this.folder)).filter((name) => name.endsWith('.json'));
    return names.sort().map((name) => this.store.path(this.folder, name));
  }

  read(path: string): Item | undefined {
    return this.store.read<Item>(path);
  }
}
