import { fingerprint, isObject, type Json, own } from '../../../base/json.ts';
import { collapseSpace } from '../../../base/text.ts';
import { SIDES, type Side } from '../store/markers.ts';
import { claimOf, differInFacts, plainWords } from './near-items.ts';
import type { Trio } from './three-way.ts';

/** Above this many pairs of changed items, rewordings are not searched for, and only exact and keyed matches count. */
const MAX_COMPARISONS = 40_000;
const SIMILAR = 0.5;
/** These words are ignored when texts are compared, because unrelated sentences share them. */
const FILLER_WORDS = new Set(
  'a an the is are be was it its this that of to in on at by for from with and or as if when no not never always only can may must'.split(
    ' ',
  ),
);

/** Tracks one list item through the three versions. */
export interface Slot extends Partial<Trio<Json>> {
  /** On these sides the item was matched with the base's item by position alone. */
  guessed: Side[];
  /** One side replaced this side effect's description, so the other side's edit may no longer apply to it. */
  isRedescribed?: boolean;
}

interface Item {
  value: Json;
  slot?: Slot;
}

type KeyOf = (value: Json) => string | undefined;

/** Returns an item's text. A risk's scope is left out, because a change of scope does not make it a different risk. */
const textOf: KeyOf = (value) => {
  const text = isObject(value) ? own(value, 'text') : value;
  return typeof text === 'string' ? collapseSpace(text) : undefined;
};

const kindOf: KeyOf = (value) => {
  const kind = own(value, 'kind');
  return typeof kind === 'string' ? kind : undefined;
};

/** Returns the sentence of a text, a risk or a side effect. */
export const sentenceOf: KeyOf = (value) => textOf(value) ?? textOf(own(value, 'description') ?? null);

/** Returns a key that compares sentences in this way. Side effects must also be of one kind. */
function sentenceKey(simplify: (sentence: string) => string): KeyOf {
  return (value) => {
    const sentence = sentenceOf(value);
    return sentence && `${kindOf(value)} ${simplify(sentence)}`;
  };
}

function wordsOf(value: Json): Set<string> {
  return new Set(
    (sentenceOf(value) ?? '')
      .toLowerCase()
      .match(/\p{Script=Han}|[\p{L}\p{N}]+/gu)
      ?.filter((word) => !FILLER_WORDS.has(word)),
  );
}

function overlap(a: Set<string>, b: Set<string>): { ofShorter: number; ofLonger: number } {
  const shared = [...a].filter((word) => b.has(word)).length;
  return { ofShorter: shared / (Math.min(a.size, b.size) || 1), ofLonger: shared / (Math.max(a.size, b.size) || 1) };
}

const unplaced = (items: Item[]): Item[] => items.filter(({ slot }) => !slot);

function place(item: Item, slot: Slot, side: Side): void {
  item.slot = slot;
  slot[side] = item.value;
}

/** Pairs equal keys in order, so that repeated items pair one to one. */
function pairByKey<Target>(items: Item[], targets: [Json, Target][], keyOf: KeyOf): [Item, Target][] {
  const waiting = new Map<string | undefined, Target[]>();
  for (const [value, target] of targets.toReversed()) {
    const key = keyOf(value);
    if (key !== undefined && !waiting.get(key)?.push(target)) waiting.set(key, [target]);
  }
  return unplaced(items).flatMap((item) => {
    const target = waiting.get(keyOf(item.value))?.pop();
    return target ? [[item, target] as [Item, Target]] : [];
  });
}

function freeSlots(base: Slot[], side: Side): [Json, Slot][] {
  return base.flatMap((slot) =>
    slot[side] === undefined && slot.base !== undefined ? [[slot.base, slot] as [Json, Slot]] : [],
  );
}

function matchByKey(items: Item[], base: Slot[], side: Side, keyOf: KeyOf): void {
  for (const [item, slot] of pairByKey(items, freeSlots(base, side), keyOf)) place(item, slot, side);
}

function matchCommonAdditions(
  ours: Item[],
  theirs: Item[],
  keyOf: KeyOf,
  belongTogether?: (a: string, b: string) => boolean,
): void {
  const targets = unplaced(theirs).map((item): [Json, Item] => [item.value, item]);
  for (const [ourItem, theirItem] of pairByKey(ours, targets, keyOf)) {
    if (belongTogether?.(sentenceOf(ourItem.value) ?? '', sentenceOf(theirItem.value) ?? '') === false) continue;
    const slot: Slot = { guessed: [] };
    place(ourItem, slot, 'ours');
    place(theirItem, slot, 'theirs');
  }
}

function matchRewordings(items: Item[], base: Slot[], side: Side): void {
  const changed = unplaced(items);
  const free = freeSlots(base, side);
  if (changed.length * free.length > MAX_COMPARISONS) return;
  const baseItems = free.map(([value, slot]) => ({ slot, words: wordsOf(value) }));
  const pairs = changed.flatMap((item) => {
    const words = wordsOf(item.value);
    return baseItems.map((old) => ({ item, slot: old.slot, ...overlap(words, old.words) }));
  });
  const best = pairs.filter(({ ofShorter }) => ofShorter > SIMILAR).sort((a, b) => b.ofLonger - a.ofLonger);
  for (const { item, slot } of best) if (!item.slot && slot[side] === undefined) place(item, slot, side);
}

/**
 * Matches a new item with the removed item whose position it took, because it may be a complete rewrite of that item.
 */
function matchByPosition(items: Item[], base: Slot[], side: Side): void {
  const positions = new Map(base.map((slot, at) => [slot, at]));
  let next = 0;
  for (const item of items) {
    const slot = base[next];
    if (!item.slot && slot && slot[side] === undefined) {
      place(item, slot, side);
      slot.guessed.push(side);
    }
    const position = item.slot && positions.get(item.slot);
    if (position !== undefined) next = position + 1;
    // An item that both sides added here has replaced the old item, so no later item can match the old one.
    else if (item.slot && slot && slot[side] === undefined) next++;
  }
}

/** Turns each list into a sequence of slots. The same item has the same slot in all three lists. */
export function alignLists(lists: Trio<Json[]>): Trio<Slot[]> {
  const base = lists.base.map((value): Slot => ({ base: value, guessed: [] }));
  const items: Record<Side, Item[]> = {
    ours: lists.ours.map((value) => ({ value })),
    theirs: lists.theirs.map((value) => ({ value })),
  };
  const onBothSides = (match: (side: Side) => void): void => SIDES.forEach(match);

  onBothSides((side) => matchByKey(items[side], base, side, fingerprint));
  onBothSides((side) => matchByKey(items[side], base, side, textOf));
  matchCommonAdditions(items.ours, items.theirs, fingerprint);
  matchCommonAdditions(items.ours, items.theirs, textOf);
  onBothSides((side) => {
    matchRewordings(items[side], base, side);
    for (const [item, slot] of pairByKey(items[side], freeSlots(base, side), kindOf)) {
      place(item, slot, side);
      if (own(slot.base, 'description') && own(item.value, 'description')) slot.isRedescribed = true;
    }
  });
  matchCommonAdditions(items.ours, items.theirs, sentenceKey(plainWords));
  // Items that contradict each other share a slot, so that they clash.
  matchCommonAdditions(items.ours, items.theirs, sentenceKey(claimOf), differInFacts);
  onBothSides((side) => matchByPosition(items[side], base, side));

  const slotsOf = (side: Side): Slot[] => items[side].map(({ value, slot }) => slot ?? { [side]: value, guessed: [] });
  return { base, ours: slotsOf('ours'), theirs: slotsOf('theirs') };
}
