import { combinationFor, withPartToggled } from '../../engine/annotations/review/combine.ts';
import { whyNotKeep } from '../../engine/annotations/review/resolve.ts';
import type { Review } from '../../engine/annotations/review/review.ts';
import { SIDES, type Side } from '../../engine/annotations/store/markers.ts';
import { type Binding, unless } from '../../ui/input/bindings.ts';
import { openInEditor } from '../shared/editing.ts';
import { interestingLine, readSource } from '../shared/source.ts';
import { keep, keepForAll, saveValue } from './answering.ts';
import { edit, editInEditor } from './editing.ts';
import { mergeAgain, nextStepOf, offerNextStep, stageFile, stageStore, writeMerge } from './finishing.ts';
import { idOf } from './items.ts';
import { candidatesFor, resultOf, withDraft, withNextCandidate } from './results.ts';
import type { ReviewStore } from './store.ts';

type ReviewKey = Binding<ReviewStore>;

function needsReview(store: ReviewStore): string | undefined {
  return unless(store.review, 'No review is selected');
}

function notCombining({ state }: ReviewStore): string | undefined {
  return unless(!state.combining, 'Press `Enter` to save the combination, or `Esc` to leave it.');
}

/** Returns a binding that acts on the selected review. */
function onReview(
  binding: Omit<ReviewKey, 'whyNot' | 'run'>,
  run: (store: ReviewStore, review: Review) => unknown,
  whyNot?: (store: ReviewStore, review: Review) => string | undefined,
): ReviewKey {
  return {
    ...binding,
    whyNot: (store) => (store.review ? whyNot?.(store, store.review) : needsReview(store)),
    run: (store) => store.review && run(store, store.review),
  };
}

const keepKey = (side: Side): ReviewKey =>
  onReview(
    { name: `keep-${side}`, keys: [side.charAt(0)], label: `keep ${side}`, hint: side, writes: true },
    (store, review) => keep(store, review, side),
    (store, review) => notCombining(store) ?? whyNotKeep(review, side),
  );

const keepAllKey = (side: Side): ReviewKey =>
  onReview(
    {
      name: `keep-all-${side}`,
      keys: [side.charAt(0).toUpperCase()],
      label: `keep ${side} for every listed review`,
      hint: ({ list }) => (list.query ? `all ${side}` : undefined),
      writes: true,
    },
    (store) => keepForAll(store, side),
    notCombining,
  );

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

function togglePart(store: ReviewStore): void {
  const { combining } = store.state;
  if (combining)
    store.update({
      combining: { ...combining, taken: withPartToggled(combining.combination, combining.taken, combining.cursor) },
    });
}

function whyNotAccept({ state }: ReviewStore, review: Review): string | undefined {
  const { refused, isCut } = resultOf(state, review);
  return (
    unless(!refused, 'The draft is not valid. Press `e` to edit it, or `Esc` to drop it.') ??
    unless(!isCut, 'This text is cut. Press `e` to complete it.')
  );
}

const accept = (store: ReviewStore, review: Review): Promise<void> =>
  saveValue(store, review, resultOf(store.state, review).value);

/** Returns the file that `e` opens when it does not edit a review: one in conflict, an annotation's source, or a broken store. */
function fileToOpen(store: ReviewStore): { file: string; line?: number } | undefined {
  const { focus } = store;
  const file = focus === 'files' || focus === 'source' ? store.sourceFile : undefined;
  return file === undefined ? store.snapshot.problem?.place : { file };
}

function openFile(store: ReviewStore): unknown {
  const { file, line } = fileToOpen(store) ?? {};
  return (
    file &&
    openInEditor(
      store.workbench,
      file,
      line ?? interestingLine(readSource(store.snapshot.repo, file), store.exportName) + 1,
    )
  );
}

/** Leaves one thing at a time, the innermost first. */
function stepBack(store: ReviewStore): void {
  const { state, review, list } = store;
  if (state.combining) store.update({ combining: undefined });
  else if (state.isZoomed || store.focus !== 'list') store.update({ isZoomed: false }, 'list');
  else if (review && state.drafts.has(idOf(review))) store.update(withDraft(state, review, undefined));
  else if (list.query) list.setQuery('');
  else store.update({ showsMerged: false });
}

export const reviewKeys: ReviewKey[] = [
  ...SIDES.map(keepKey),
  ...SIDES.map(keepAllKey),
  {
    name: 'toggle-part',
    keys: ['space'],
    label: 'in a combination: take or leave a part',
    hint: 'take or leave',
    whyNot: ({ state }) => unless(state.combining, 'Press `c` to start a combination.'),
    run: togglePart,
  },
  onReview(
    {
      name: 'save-combination',
      keys: ['enter'],
      label: 'in a combination: save it',
      hint: 'save',
      writes: true,
      confirms: true,
    },
    accept,
    ({ state }) => unless(state.combining, 'Press `c` to start a combination.'),
  ),
  onReview(
    {
      name: 'accept',
      keys: ['a'],
      label: 'accept the result as shown',
      hint: ({ state }) => (state.combining ? undefined : 'accept'),
      writes: true,
      confirms: true,
    },
    accept,
    whyNotAccept,
  ),
  onReview(
    { name: 'combine', keys: ['c'], label: 'combine items or sentences of both sides', hint: 'combine', writes: true },
    startCombining,
    notCombining,
  ),
  {
    name: 'edit-file',
    keys: ['e'],
    label: 'on a file or a source: open it in the editor',
    hint: 'edit the file',
    writes: true,
    whyNot: (store) => unless(fileToOpen(store), needsReview(store) ?? 'No file is selected'),
    run: openFile,
  },
  onReview(
    {
      name: 'edit',
      keys: ['e'],
      label: 'edit the result',
      hint: (store) => (fileToOpen(store) ? undefined : 'edit'),
      writes: true,
    },
    edit,
  ),
  onReview({ name: 'edit-in-editor', keys: ['E'], label: 'edit the result in the editor', writes: true }, editInEditor),
  onReview(
    { name: 'next-candidate', keys: ['x'], label: 'show the next candidate as the result' },
    (store, review) => store.update(withNextCandidate(store.state, review)),
    (store, review) =>
      notCombining(store) ??
      unless(resultOf(store.state, review).kind !== 'draft', 'Save the draft first, or press `Esc` to drop it.') ??
      unless(candidatesFor(review).length > 1, 'There is no other candidate'),
  ),
  {
    name: 'base',
    keys: ['b'],
    label: 'compare with the base, or the sides again',
    hint: ({ review, state }) => (review && !state.combining ? 'base' : undefined),
    whyNot: (store) => unless(store.selected, 'Nothing is selected'),
    run: (store) => store.update({ showsBase: !store.state.showsBase }),
  },
  {
    name: 'write',
    keys: ['w'],
    label: 'write the merge to the store',
    hint: ({ reviews }) => (reviews.length === 0 ? 'write' : undefined),
    writes: true,
    whyNot: (store) => unless(store.snapshot.working?.unwritten, 'There is no merge waiting to be written'),
    run: writeMerge,
  },
  {
    name: 'merge-again',
    keys: ['R'],
    label: "merge git's two sides again, after a diff",
    writes: true,
    whyNot: ({ snapshot, files }) =>
      unless(snapshot.git.unmerged.length > files.items.length, 'The store is not unmerged'),
    run: mergeAgain,
  },
  {
    name: 'stage',
    keys: ['s'],
    label: 'stage the store, or the selected file',
    hint: 'stage',
    writes: true,
    whyNot: (store) =>
      notCombining(store) ??
      unless(
        store.file ?? store.workbench.disk.canStage,
        store.snapshot.problem ? 'The store is not valid' : 'Nothing to stage',
      ),
    run: (store) => (store.file === undefined ? stageStore(store) : stageFile(store, store.file)),
  },
  {
    name: 'continue',
    keys: ['C'],
    label: 'commit the merge, or continue the rebase',
    hint: (store) => nextStepOf(store)?.label,
    writes: true,
    whyNot: (store) =>
      unless(
        nextStepOf(store),
        store.snapshot.git.unmerged.length > 0 ? 'Stage every unmerged file first' : 'Git has nothing to continue',
      ),
    run: offerNextStep,
  },
  {
    name: 'back',
    keys: ['escape'],
    label: 'go back, or drop the draft or filter',
    hint: ({ state }) => (state.combining || state.isZoomed || state.showsMerged ? 'back' : undefined),
    moves: true,
    run: stepBack,
  },
  {
    name: 'files',
    keys: ['f'],
    label: 'go to the other files in conflict, or back',
    hint: ({ file }) => (file ? 'back' : undefined),
    whyNot: (store) => notCombining(store) ?? unless(store.hasFiles, 'No other file has conflicts'),
    run: (store) => store.update({ isZoomed: false }, store.focus === 'files' ? 'list' : 'files'),
  },
  {
    name: 'zoom',
    keys: ['enter'],
    label: 'give the comparison the whole screen',
    whyNot: (store) => notCombining(store) ?? unless(store.selected && !store.file, 'Nothing to enlarge'),
    run: (store) => store.update({ isZoomed: !store.state.isZoomed }, store.state.isZoomed ? 'list' : 'sides'),
  },
  {
    name: 'merged',
    keys: ['m'],
    label: 'list what was merged for you, or the reviews',
    whyNot: (store) => notCombining(store) ?? unless(store.merged.length > 0, 'Nothing was merged automatically'),
    run: (store) => store.update({ showsMerged: !store.listsMerged, isZoomed: false }, 'list'),
  },
];
