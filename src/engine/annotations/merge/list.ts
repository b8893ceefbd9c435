import { equal, isObject, type Json, type MaybeJson, own, withKey } from '../../../base/json.ts';
import { compareText } from '../../../base/text.ts';
import type { Side } from '../store/markers.ts';
import { alignLists, type Slot, sentenceOf } from './align.ts';
import { plainWords } from './near-items.ts';
import { draftOf, mapTrio, mergeCleanly, otherSide, type Trio, winningSide } from './three-way.ts';

/**
 * Holds the merged list in three forms: with ours winning every clash, with theirs winning, and as the draft that is
 * stored during the review. All three are equal if nothing clashes.
 */
export type MergedList = Record<Side | 'draft', Json[]>;

const isShared = (slot: Slot): boolean => slot.ours !== undefined && slot.theirs !== undefined;

/** Returns the items that both sides have. If one side reordered them, its order is used. */
function sharedOrder(slots: Trio<Slot[]>, newer: Side): Slot[] {
  const old = slots.base.filter(isShared);
  const newerKeptOrder = slots[newer]
    .filter((slot) => isShared(slot) && slot.base !== undefined)
    .every((slot, at) => slot === old[at]);
  return slots[newerKeptOrder ? otherSide(newer) : newer].filter(isShared);
}

/** Returns the items that only this side has, grouped by the shared item that they follow. */
function runsOf(slots: Slot[]): Map<Slot | undefined, Slot[]> {
  let run: Slot[] = [];
  const runs = new Map<Slot | undefined, Slot[]>([[undefined, run]]);
  for (const slot of slots) {
    if (isShared(slot)) {
      run = [];
      runs.set(slot, run);
    } else if (!equal(slot.base, slot.ours ?? slot.theirs)) run.push(slot);
  }
  return runs;
}

function interleave(slots: Trio<Slot[]>, newer: Side): Slot[] {
  const runs = [runsOf(slots.ours), runsOf(slots.theirs)];
  const textOf = (run: Slot[]): string => JSON.stringify(run.map((slot) => slot.ours ?? slot.theirs));
  // Two runs at the same position are ordered by value, never by side, so that a merge and a rebase agree.
  const after = (anchor?: Slot): Slot[] =>
    runs
      .map((side) => side.get(anchor) ?? [])
      .sort((a, b) => compareText(textOf(a), textOf(b)))
      .flat();
  return [...after(), ...sharedOrder(slots, newer).flatMap((slot) => [slot, ...after(slot)])];
}

function withSentence(item: Json, sentence: string): Json {
  if (!isObject(item)) return sentence;
  return withKey(item, own(item, 'text') === undefined ? 'description' : 'text', sentence);
}

/** If both sides wrote one sentence with different case or punctuation, both get the newer spelling. */
function withOneSpelling(values: Trio, newer: Side): Trio {
  const older = otherSide(newer);
  const [before, kept, dropped] = [values.base, values[newer], values[older]].map((item) => sentenceOf(item ?? null));
  if (!kept || !dropped || [kept, dropped].includes(before ?? '') || plainWords(kept) !== plainWords(dropped))
    return values;
  return { ...values, [older]: withSentence(values[older] ?? null, kept) };
}

function mergeItem(slot: Slot, newer: Side): { value: MaybeJson } | undefined {
  const { guessed, isRedescribed } = slot;
  const values = withOneSpelling({ base: slot.base, ours: slot.ours, theirs: slot.theirs }, newer);
  const { ours, theirs } = values;
  const side = winningSide(values, newer);
  if (side) return { value: values[side] };
  // One side removed the item, and the other put something else in its place: both removed it.
  if (ours === undefined || theirs === undefined) return guessed.length > 0 ? { value: ours ?? theirs } : undefined;
  const describesOneThing = guessed.length === 0 && !isRedescribed && equal(own(ours, 'kind'), own(theirs, 'kind'));
  if (!describesOneThing || ![ours, theirs].some(isObject)) return undefined;
  return mergeCleanly(
    mapTrio(values, (item) => (typeof item === 'string' ? { text: item } : item)),
    newer,
  );
}

const isPure = (effect: Json): boolean => own(effect, 'kind') === 'pure';
const contradicts = (effects: Json[]): boolean => effects.some(isPure) && !effects.every(isPure);

export function mergeList(field: string, lists: Trio<Json[]>, newer: Side): MergedList {
  const slots = interleave(alignLists(lists), newer).map((slot) => ({ slot, merged: mergeItem(slot, newer) }));
  const listWith = (pick: (values: Trio) => MaybeJson): Json[] =>
    slots
      .map(({ slot: { base, ours, theirs }, merged }) => (merged ? merged.value : pick({ base, ours, theirs })))
      .filter((item) => item !== undefined);
  const draft = listWith((values) => draftOf(values, newer));
  const sides = { ours: listWith(({ ours }) => ours), theirs: listWith(({ theirs }) => theirs) };

  // "No effects" from one side and an effect from the other cannot both be true.
  if (field !== 'sideEffects' || !contradicts(draft) || contradicts(lists.ours) || contradicts(lists.theirs)) {
    return { ...sides, draft };
  }
  const consistent = (side: Side): Json[] =>
    sides[side].filter((effect) => isPure(effect) === lists[side].some(isPure));
  return { ours: consistent('ours'), theirs: consistent('theirs'), draft: consistent(newer) };
}
