import { hasAllWords } from '../text/matches.ts';
import { clamp, type Motion, type PaneStore, stepOf } from './pane-store.ts';
import { Scroller } from './scroller.ts';
import type { Store } from './store.ts';

export interface ListSource<Item> {
  /** Returns the items. A list that filters itself, such as a tree, uses the argument and has no `textOf`. */
  items(filter: string): Item[];
  /** The id stays the same when the items are loaded again, so that the cursor can stay on its item. */
  idOf(item: Item): string;
  /** Returns everything that the item's row and details say, for the filter. */
  textOf?(item: Item): string;
  /** Returns the item's name, for the clipboard. */
  nameOf(item: Item): string;
  /** A new filter moves the cursor to the first item that this accepts. Without it, the cursor stays on its item. */
  isFirstMatch?(item: Item): unknown;
  /** This is called when another item has been selected. */
  onSelect?(): void;
  rowsPerItem?(): number;
}

/** Holds a list's items, cursor, filter and scroll position. */
export class ListStore<Item extends object> implements PaneStore {
  items: Item[] = [];
  cursor = 0;
  query = '';
  readonly scroller = new Scroller();
  private readonly owner: Store;
  private readonly source: ListSource<Item>;
  private readonly texts = new WeakMap<Item, string>();

  /** The owner is told of every change, since other panes show the selection too. */
  constructor(owner: Store, source: ListSource<Item>) {
    this.owner = owner;
    this.source = source;
  }

  get selected(): Item | undefined {
    return this.items[this.cursor];
  }

  /** Loads the items again. The cursor stays on its item, or goes to the next one that remains. */
  reload(): void {
    const items = this.load();
    const { idOf } = this.source;
    const positions = new Map(items.map((item, index) => [idOf(item), index]));
    const survivor = this.items.slice(this.cursor).find((item) => positions.has(idOf(item)));
    this.show(items, (survivor && positions.get(idOf(survivor))) ?? this.cursor);
  }

  /** Loads another list, with no filter, and starts at its first wanted item. */
  restart(isWanted: (item: Item) => unknown = () => true): void {
    this.query = '';
    const items = this.load();
    this.show(items, items.findIndex(isWanted));
  }

  select(index: number): void {
    this.scroller.followCursor();
    this.show(this.items, index);
  }

  /** Selects the first wanted item, and returns whether there is one. */
  selectWhere(isWanted: (item: Item) => unknown): boolean {
    const index = this.items.findIndex(isWanted);
    if (index >= 0) this.select(index);
    return index >= 0;
  }

  move(motion: Motion): void {
    const page = Math.floor(this.scroller.shown.height / (this.source.rowsPerItem?.() ?? 1));
    this.select(this.cursor + stepOf(motion, page));
  }

  setQuery(query: string): void {
    if (query === this.query) return;
    this.query = query;
    const { isFirstMatch } = this.source;
    if (!query || !isFirstMatch) {
      this.reload();
      return;
    }
    const items = this.load();
    this.show(items, items.findIndex(isFirstMatch));
  }

  textToCopy(): string {
    return this.selected ? this.source.nameOf(this.selected) : '';
  }

  private load(): Item[] {
    const { items, textOf } = this.source;
    const all = items(this.query);
    if (!this.query || !textOf) return all;
    return all.filter((item) => {
      const text = this.texts.get(item) ?? textOf(item);
      this.texts.set(item, text);
      return hasAllWords(text, this.query);
    });
  }

  private show(items: Item[], cursor: number): void {
    const selectedId = (): string | undefined => this.selected && this.source.idOf(this.selected);
    const before = selectedId();
    this.items = items;
    this.cursor = clamp(cursor, 0, items.length - 1);
    this.owner.changed();
    if (selectedId() === before) return;
    this.scroller.followCursor();
    this.source.onSelect?.();
  }
}
