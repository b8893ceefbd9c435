import { isObject, withKey } from '../../../base/json.ts';
import type { Side } from '../store/markers.ts';
import { entryOf, type Store, setEntry } from '../store/store.ts';
import { type CurrentHash, type MergedEntry, mergeEntry, newerSide, reviewWholeEntry } from './entry.ts';
import { type Clash, mapTrio, mergeCleanly, type Trio } from './three-way.ts';

/** A review of the store's top-level keys is stored in an entry with this id. */
export const FILE_ID = '(file)';

/** Describes what the merge did with an entry on which the sides differ. */
export interface Outcome {
  id: string;
  kind: 'added' | 'deleted' | 'changed';
  by: Side | 'both';
  clashes: Clash[];
  newer: Side;
  /** At least part of the entry was merged without a review. */
  automatic: boolean;
}

export interface StoreMerge {
  store: Store;
  outcomes: Outcome[];
  unchanged: number;
}

function outcomeOfBoth(id: string, merged: MergedEntry): Outcome {
  const { entry, clashes, newer } = merged;
  const kind = entry === undefined ? 'deleted' : 'changed';
  return { id, kind, by: 'both', clashes, newer, automatic: merged.hasAutoMerged || clashes.length === 0 };
}

function kindOfChange(before: string | undefined, after: string | undefined): Outcome['kind'] {
  if (before === undefined) return 'added';
  return after === undefined ? 'deleted' : 'changed';
}

function mergeHeader(stores: Trio<Store>, { store, outcomes }: StoreMerge): void {
  const version = Math.max(Number(stores.ours.header.version), Number(stores.theirs.header.version));
  const headers = mapTrio(stores, ({ header }) => withKey(header, 'version', version));
  const newer = newerSide(headers);
  const merged = mergeCleanly(headers, newer)?.value;
  store.header = isObject(merged) ? merged : headers[newer];
  if (merged) return;
  const review = reviewWholeEntry(headers, newer);
  setEntry(store, FILE_ID, review.entry);
  outcomes.push(outcomeOfBoth(FILE_ID, review));
}

/** Merges three versions of the store. Only entries that both sides changed are parsed. */
export function mergeStores(stores: Trio<Store>, currentHash: CurrentHash = () => undefined): StoreMerge {
  const merge: StoreMerge = { store: { header: {}, entries: new Map() }, outcomes: [], unchanged: 0 };
  const { store, outcomes } = merge;

  const visit = (id: string, ours: string | undefined, theirs: string | undefined): void => {
    if (ours !== undefined && ours === theirs) {
      store.entries.set(id, ours);
      merge.unchanged++;
      return;
    }
    const base = stores.base.entries.get(id);
    if (base !== ours && base !== theirs) {
      const merged = mergeEntry(
        id,
        mapTrio(stores, (version) => entryOf(version, id)),
        currentHash,
      );
      setEntry(store, id, merged.entry);
      outcomes.push(outcomeOfBoth(id, merged));
      return;
    }
    const by = base === ours ? 'theirs' : 'ours';
    const text = by === 'theirs' ? theirs : ours;
    if (text !== undefined) store.entries.set(id, text);
    outcomes.push({ id, kind: kindOfChange(base, text), by, clashes: [], newer: by, automatic: true });
  };

  stores.ours.entries.forEach((text, id) => {
    visit(id, text, stores.theirs.entries.get(id));
  });
  stores.theirs.entries.forEach((text, id) => {
    if (!stores.ours.entries.has(id)) visit(id, undefined, text);
  });
  stores.base.entries.forEach((_text, id) => {
    if (stores.ours.entries.has(id) || stores.theirs.entries.has(id)) return;
    outcomes.push({ id, kind: 'deleted', by: 'both', clashes: [], newer: 'ours', automatic: true });
  });
  mergeHeader(stores, merge);
  return merge;
}

export function countClashes({ outcomes }: StoreMerge): number {
  return outcomes.reduce((count, { clashes }) => count + clashes.length, 0);
}
