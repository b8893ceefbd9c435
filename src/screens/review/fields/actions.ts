import { automaticDecisions, whyNotReopen } from '../../../engine/annotations/review/answers.ts';
import { combinationFor, withPartToggled } from '../../../engine/annotations/review/combine.ts';
import { whyNotKeep } from '../../../engine/annotations/review/resolve.ts';
import type { Review } from '../../../engine/annotations/review/review.ts';
import type { Side } from '../../../engine/annotations/store/markers.ts';
import { unless } from '../../../ui/input/bindings.ts';
import type { Actions } from '../item-view.ts';
import type { FieldItem } from '../items.ts';
import type { ReviewStore } from '../store.ts';
import { keep, override, reopen, saveValue } from './answering.ts';
import { edit, editInEditor } from './editing.ts';
import { type Combining, candidatesFor, resultOf, withNextCandidate } from './results.ts';

function startCombining(store: ReviewStore, review: Review): unknown {
  const combination = combinationFor(review);
  if (!combination)
    return store.workbench.notify('These sides have no parts to combine. Press `e` to edit the result.');
  const taken = combination.parts.flatMap(({ from }, at) => (from === 'both' ? at : []));
  const cursor = Math.max(
    0,
    combination.parts.findIndex(({ from }) => from !== 'both'),
  );
  return store.update({ combining: { review, combination, taken, cursor } }, 'sides');
}

function togglePart(store: ReviewStore, combining: Combining): void {
  const taken = withPartToggled(combining.combination, combining.taken, combining.cursor);
  store.update({ combining: { ...combining, taken } });
}

function toggleLeft(store: ReviewStore, review: Review): void {
  const isLeft = !store.left.has(review);
  const next = store.list.items[store.list.cursor + 1];
  store.left.set(review, isLeft);
  store.relistOpen();
  if (isLeft) store.list.selectWhere(({ id }) => id === next?.id);
  store.workbench.notify(isLeft ? 'Left for its owner, so `O` and `T` skip it' : 'No longer left for its owner');
}

function openActions(store: ReviewStore, review: Review): Actions {
  const { state } = store;
  const { combining } = state;
  const { refused, isCut, value, kind } = resultOf(state, review);
  const shared: Actions = {
    accept:
      unless(!refused, 'The draft is not valid. Press `e` to edit it, or `Esc` to drop it.') ??
      unless(!isCut, 'This text is cut. Press `e` to complete it.') ??
      (() => saveValue(store, review, value)),
    edit: () => edit(store, review),
    editInEditor: () => editInEditor(store, review),
  };
  if (combining) return { ...shared, toggle: () => togglePart(store, combining) };
  return {
    ...shared,
    ours: whyNotKeep(review, 'ours') ?? (() => keep(store, review, 'ours')),
    theirs: whyNotKeep(review, 'theirs') ?? (() => keep(store, review, 'theirs')),
    combine: () => startCombining(store, review),
    nextCandidate:
      unless(kind !== 'draft', 'Save the draft first, or press `Esc` to drop it.') ??
      unless(candidatesFor(review).length > 1, 'There is no other candidate') ??
      (() => store.update(withNextCandidate(state, review))),
    leave: () => toggleLeft(store, review),
  };
}

function answeredActions(store: ReviewStore, { review, outcome }: FieldItem): Actions {
  const { working } = store.snapshot;
  const decisions = review ? [review] : (working && outcome && automaticDecisions(working, outcome)) || [];
  const [first] = decisions;
  const nothing = 'The sides say the same here, so there is nothing to decide';
  if (!first) return { ours: nothing, theirs: nothing, reopen: nothing };
  const take = (side: Side): Actions['ours'] => whyNotKeep(first, side) ?? (() => override(store, decisions, side));
  return {
    ours: take('ours'),
    theirs: take('theirs'),
    reopen: whyNotReopen(first) ?? (() => reopen(store, decisions)),
  };
}

export function fieldActions(store: ReviewStore, item: FieldItem): Actions {
  return item.standing === 'open' && item.review ? openActions(store, item.review) : answeredActions(store, item);
}
