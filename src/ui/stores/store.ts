import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { useRef, useSyncExternalStore } from 'react';

const changedStores = new Set<Store>();
let nextNotice: Promise<void> | undefined;

/**
 * A store holds state outside React, so that each key of a burst sees what the one before it did. Its listeners are told
 * once in each turn of the event loop, because Ink draws a whole frame after every commit.
 */
export class Store {
  version = 0;
  private readonly listeners = new Set<() => void>();

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  changed(): void {
    this.version++;
    changedStores.add(this);
    nextNotice ??= nextTurn().then(() => {
      const stores = [...changedStores];
      changedStores.clear();
      nextNotice = undefined;
      for (const listener of stores.flatMap(({ listeners }) => [...listeners])) listener();
    });
  }
}

/** Returns whether a store has changed and its listeners have not been told yet. */
export const hasUnrenderedChanges = (): boolean => nextNotice !== undefined;

/** Resolves once React has rendered every change that has been made so far. */
export async function rendered(): Promise<void> {
  do await nextTurn();
  while (hasUnrenderedChanges());
}

/** Renders the component again whenever the store changes. */
export function useStore(store: Store): void {
  useSyncExternalStore(store.subscribe, () => store.version);
}

/** Returns one value of a store, and renders the component again when it is another. */
export function useValue<Of extends Store, Value>(store: Of, select: (store: Of) => Value): Value {
  return useSyncExternalStore(store.subscribe, () => select(store));
}

/** Returns data that is computed from a store, and renders the component again only when that data differs. */
export function useDerived<Of extends Store, Value>(store: Of, derive: (store: Of) => Value): Value {
  const latest = useRef<{ store: Of; version: number; value: Value }>(undefined);
  return useSyncExternalStore(store.subscribe, () => {
    const known = latest.current;
    if (known?.store === store && known.version === store.version) return known.value;
    const next = derive(store);
    const value = known && isDeepStrictEqual(known.value, next) ? known.value : next;
    latest.current = { store, version: store.version, value };
    return value;
  });
}
