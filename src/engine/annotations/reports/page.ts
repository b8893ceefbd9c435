export interface Paging {
  limit?: number;
  offset?: number;
}

export interface Page<Item> {
  items: Item[];
  offset: number;
  /** This has repovine's format, in which the next page starts at `truncation.<list>.more.nextOffset`. */
  truncation: Record<string, object> | undefined;
  nextOffset: number | undefined;
}

export function pageOf<Item>(all: Item[], { limit = all.length, offset = 0 }: Paging, name = 'items'): Page<Item> {
  const items = all.slice(offset, offset + limit);
  const nextOffset = offset + limit < all.length ? offset + limit : undefined;
  const truncation =
    nextOffset === undefined ? undefined : { [name]: { shown: items.length, total: all.length, more: { nextOffset } } };
  return { items, offset, truncation, nextOffset };
}

export function countBy<Item>(items: Item[], keyOf: (item: Item) => string | undefined): Record<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) {
    const key = keyOf(item) ?? 'unknown';
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return Object.fromEntries(counts);
}
