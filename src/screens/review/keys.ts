import { SIDES, type Side } from '../../engine/annotations/store/markers.ts';
import { type Binding, unless } from '../../ui/input/bindings.ts';
import { hasListedReviews, keepForAll } from './fields/answering.ts';
import { abortStepOf, nextStepOf, offerNextStep, offerToDiscard, remainingText, skipStepOf } from './finishing.ts';
import type { ActionName } from './item-view.ts';
import { itemsOfPair } from './items.ts';
import {
  fileToOpen,
  isCode,
  nameBranches,
  openFile,
  openPair,
  showsWholeFile,
  stepBack,
  toggleWholeFile,
} from './navigation.ts';
import { hasWorkToStage, mergeAgain, stageWhatIsDone, whyNotStage, writeMerge } from './staging.ts';
import type { ReviewStore } from './store.ts';

type ReviewKey = Binding<ReviewStore>;

function notPicking({ isPicking }: ReviewStore): string | undefined {
  return unless(!isPicking, 'Press `Enter` to save the combination, or `Esc` to leave it.');
}

const needsPicking = ({ isPicking }: ReviewStore): string | undefined =>
  unless(isPicking, 'Press `c` to start a combination.');

function whyNoAction(store: ReviewStore): string {
  const reasons = {
    open: 'That key does nothing for this conflict',
    answered: 'This has its answer. Press `r` to reopen it.',
    forecast: 'This is only a forecast, so there is nothing to answer yet',
  };
  return notPicking(store) ?? (store.selected ? reasons[store.selected.standing] : 'No review is selected');
}

/** Returns a binding that does whatever this action means for the selected item. */
function onItem(action: ActionName, binding: Omit<ReviewKey, 'run'>): ReviewKey {
  return {
    ...binding,
    whyNot(store) {
      const found = store.actions[action] ?? whyNoAction(store);
      return binding.whyNot?.(store) ?? (typeof found === 'string' ? found : undefined);
    },
    run(store) {
      const found = store.actions[action];
      return typeof found === 'function' && found();
    },
  };
}

const keepKey = (side: Side): ReviewKey =>
  onItem(side, { name: `keep-${side}`, keys: [side.charAt(0)], label: `keep ${side}`, hint: side, writes: true });

const keepAllKey = (side: Side): ReviewKey => ({
  name: `keep-all-${side}`,
  keys: [side.charAt(0).toUpperCase()],
  label: `keep ${side} for every listed review`,
  hint: ({ list }) => (list.query ? `all ${side}` : undefined),
  writes: true,
  whyNot: (store) =>
    notPicking(store) ?? unless(hasListedReviews(store), 'No review is listed, and this key never touches code'),
  run: (store) => keepForAll(store, side),
});

export const reviewKeys: ReviewKey[] = [
  ...SIDES.map(keepKey),
  ...SIDES.map(keepAllKey),
  onItem('toggle', {
    name: 'toggle-part',
    keys: ['space'],
    label: 'in a combination: take or leave a part',
    hint: 'take or leave',
    whyNot: needsPicking,
  }),
  onItem('accept', {
    name: 'save-combination',
    keys: ['enter'],
    label: 'in a combination: save it',
    hint: 'save',
    writes: true,
    confirms: true,
    whyNot: needsPicking,
  }),
  onItem('accept', {
    name: 'accept',
    keys: ['a'],
    label: 'accept the result as shown',
    hint: ({ isPicking }) => (isPicking ? undefined : 'accept'),
    writes: true,
    confirms: true,
  }),
  onItem('combine', {
    name: 'combine',
    keys: ['c'],
    label: 'combine lines, items or sentences of both sides',
    hint: 'combine',
    writes: true,
  }),
  {
    name: 'edit-file',
    keys: ['e'],
    label: 'on a file or a source: open it in the editor',
    hint: 'edit the file',
    writes: true,
    whyNot: (store) => (fileToOpen(store) ? undefined : whyNoAction(store)),
    run: openFile,
  },
  onItem('edit', { name: 'edit', keys: ['e'], label: 'edit the result', hint: 'edit', writes: true }),
  onItem('editInEditor', {
    name: 'edit-in-editor',
    keys: ['E'],
    label: "edit the result, or a hunk's whole file, in the editor",
    writes: true,
  }),
  onItem('nextCandidate', { name: 'next-candidate', keys: ['x'], label: 'show the next candidate as the result' }),
  onItem('wholeFile', { name: 'whole-file', keys: ['W'], label: 'take one side for a whole file', writes: true }),
  onItem('reopen', {
    name: 'reopen',
    keys: ['r'],
    label: 'reopen an answer, or what was merged for you',
    hint: 'reopen',
    writes: true,
  }),
  onItem('leave', { name: 'leave', keys: ['l'], label: 'leave a review for its owner, or take it back', writes: true }),
  {
    name: 'base',
    keys: ['b'],
    label: 'compare with the base, or the sides again',
    hint: ({ selected, isPicking }) =>
      selected?.standing !== 'answered' && selected?.kind !== 'file' && !isPicking ? 'base' : undefined,
    whyNot: ({ view }) => unless(view?.base, 'Nothing with a base is selected'),
    run: (store) => store.update({ showsBase: !store.state.showsBase }),
  },
  {
    name: 'write',
    keys: ['w'],
    label: 'write the merge to the store',
    hint: ({ open }) => (open.length === 0 ? 'write' : undefined),
    writes: true,
    whyNot: (store) => unless(store.snapshot.working?.unwritten, 'There is no merge waiting to be written'),
    run: writeMerge,
  },
  {
    name: 'merge-again',
    keys: ['R'],
    label: "merge git's two sides of the store again, after a diff",
    writes: true,
    whyNot: ({ snapshot }) =>
      unless(snapshot.git.unmerged.length > snapshot.conflicts.length, 'The store is not unmerged'),
    run: mergeAgain,
  },
  {
    name: 'stage',
    keys: ['s'],
    label: 'stage the files that are done, or the store',
    hint: (store) => (hasWorkToStage(store) ? 'stage' : undefined),
    writes: true,
    whyNot: (store) => notPicking(store) ?? whyNotStage(store),
    run: stageWhatIsDone,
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
  ...(
    [
      ['skip', 'K', 'skip the commit at which git has stopped', skipStepOf],
      ['abort', 'A', 'abort the merge or rebase', abortStepOf],
    ] as const
  ).map(
    ([name, key, label, stepOf]): ReviewKey => ({
      name,
      keys: [key],
      label,
      hint: ({ isPicking }) => (isPicking ? undefined : name),
      writes: true,
      whyNot: (store) => unless(stepOf(store), `Git has nothing to ${name}`),
      run(store) {
        const step = stepOf(store);
        return step && offerToDiscard(store, step);
      },
    }),
  ),
  {
    name: 'remaining',
    keys: ['L'],
    label: 'list the commits that are still to come',
    whyNot: ({ remaining }) => unless(remaining.length > 0, 'No commit is still to come'),
    run: (store) => store.workbench.ask({ title: 'Still to come', text: remainingText(store) }),
  },
  {
    name: 'back',
    keys: ['escape'],
    label: 'go back, or drop the draft or filter',
    hint: ({ state, isPicking }) =>
      isPicking || state.isZoomed || state.pair || state.wantedList !== 'open' ? 'back' : undefined,
    moves: true,
    run: stepBack,
  },
  {
    name: 'files',
    keys: ['f'],
    label: 'show the whole file in conflict, or go back',
    hint: (store) => (showsWholeFile(store) ? 'back' : undefined),
    whyNot: (store) =>
      notPicking(store) ?? unless(isCode(store.selected) || store.open.some(isCode), 'No other file has conflicts'),
    run: toggleWholeFile,
  },
  {
    name: 'open-pair',
    keys: ['enter'],
    label: 'in the forecast: open a pair side by side',
    hint: 'open',
    whyNot: ({ selected }) =>
      unless(selected?.kind === 'pair' && itemsOfPair(selected.pair).length > 0, 'No pair with conflicts is selected'),
    run: openPair,
  },
  {
    name: 'zoom',
    keys: ['enter'],
    label: 'give the comparison the whole screen',
    whyNot: (store) => notPicking(store) ?? unless(store.view?.sides, 'Nothing to enlarge'),
    run: (store) => store.update({ isZoomed: !store.state.isZoomed }, store.state.isZoomed ? 'list' : 'sides'),
  },
  {
    name: 'merged',
    keys: ['m'],
    label: 'list your answers and what was merged for you, or the reviews',
    whyNot: notPicking,
    run: (store) => store.showList(store.state.wantedList === 'answers' ? 'open' : 'answers'),
  },
  {
    name: 'forecast',
    keys: ['F'],
    label: 'list the branches that will conflict, or the reviews',
    whyNot: notPicking,
    run: (store) => store.showList(store.state.wantedList === 'forecast' ? 'open' : 'forecast'),
  },
  {
    name: 'name-branches',
    keys: ['B'],
    label: 'in the forecast: name the branches to compare',
    hint: 'branches',
    whyNot: ({ listName }) => unless(listName === 'forecast', 'Press `F` for the forecast first'),
    run: nameBranches,
  },
];
