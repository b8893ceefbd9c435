import { combinationFor, withPartToggled } from '../../engine/annotations/review/combine.ts';
import { whyNotKeep } from '../../engine/annotations/review/resolve.ts';
import type { Review } from '../../engine/annotations/review/review.ts';
import { SIDES, type Side } from '../../engine/annotations/store/markers.ts';
import { type Binding, motionKeys, paneKeys, unless } from '../../ui/bindings.ts';
import { cursorOn } from '../../ui/list.ts';
import { createTextField } from '../../ui/text-field.ts';
import { openInEditor } from '../files.ts';
import { interestingLine, readSource } from '../source.ts';
import { keep, keepForAll, saveValue } from './answer.ts';
import { edit, editInEditor } from './edit.ts';
import { mergeAgain, nextStepOf, offerNextStep, stageFile, stageStore, writeMerge } from './finish.ts';
import type { ReviewModel } from './model.ts';
import { candidatesFor, resultOf, steppedBack, withNextCandidate } from './state.ts';

type ReviewKey = Binding<ReviewModel>;

function needsReview(model: ReviewModel): string | undefined {
  return unless(model.review, 'No review is selected');
}

function notCombining({ state }: ReviewModel): string | undefined {
  return unless(!state.combining, 'Save the combination with Enter, or leave it with Esc');
}

/** A key that acts on the selected review. */
function onReview(
  binding: Omit<ReviewKey, 'whyNot' | 'run'>,
  run: (model: ReviewModel, review: Review) => unknown,
  whyNot?: (model: ReviewModel, review: Review) => string | undefined,
): ReviewKey {
  return {
    ...binding,
    whyNot: (model) => (model.review ? whyNot?.(model, model.review) : needsReview(model)),
    run: (model) => model.review && run(model, model.review),
  };
}

const keepKey = (side: Side): ReviewKey =>
  onReview(
    { keys: [side.charAt(0)], label: `keep ${side}`, hint: side, writes: true },
    (model, review) => keep(model, review, side),
    (model, review) => notCombining(model) ?? whyNotKeep(review, side),
  );

const keepAllKey = (side: Side): ReviewKey =>
  onReview(
    {
      keys: [side.charAt(0).toUpperCase()],
      label: `keep ${side} for every listed review`,
      hint: ({ state }) => (state.filter ? `all ${side}` : undefined),
      writes: true,
    },
    (model) => keepForAll(model, side),
    notCombining,
  );

function startCombining(model: ReviewModel, review: Review): unknown {
  const combination = combinationFor(review);
  if (!combination) return model.workbench.notify('These sides have no parts to combine: e edits the result');
  const taken = combination.parts.flatMap(({ from }, at) => (from === 'both' ? at : []));
  const cursor = cursorOn(combination.parts, ({ from }) => from !== 'both');
  return model.update({ combining: { review, combination, taken, cursor }, focus: 'sides' });
}

function togglePart(model: ReviewModel): void {
  const { combining } = model.state;
  if (combining)
    model.update({
      combining: { ...combining, taken: withPartToggled(combining.combination, combining.taken, combining.cursor) },
    });
}

function whyNotAccept({ state }: ReviewModel, review: Review): string | undefined {
  const { refused, isCut } = resultOf(state, review);
  return (
    unless(!refused, 'The draft is not valid: e edits it, Esc drops it') ??
    unless(!isCut, 'This text is cut: e completes it')
  );
}

const accept = (model: ReviewModel, review: Review): Promise<void> =>
  saveValue(model, review, resultOf(model.state, review).value);

/** The file that `e` opens when it does not edit a review: one in conflict, a note's source, or a broken store. */
function fileToOpen(model: ReviewModel): { file: string; line?: number } | undefined {
  const { focus } = model.state;
  const file = focus === 'files' || focus === 'source' ? model.sourceFile : undefined;
  return file === undefined ? model.snapshot.problem?.place : { file };
}

function openFile(model: ReviewModel): unknown {
  const { file, line } = fileToOpen(model) ?? {};
  return (
    file &&
    openInEditor(
      model.workbench,
      file,
      line ?? interestingLine(readSource(model.snapshot.repo, file) ?? [], model.exportName) + 1,
    )
  );
}

export const reviewKeys: ReviewKey[] = [
  ...SIDES.map(keepKey),
  ...SIDES.map(keepAllKey),
  {
    keys: ['space'],
    label: 'in a combination: take or leave a part',
    hint: 'take or leave',
    whyNot: ({ state }) => unless(state.combining, 'c starts a combination'),
    run: togglePart,
  },
  onReview(
    { keys: ['enter'], label: 'in a combination: save it', hint: 'save', writes: true, confirms: true },
    accept,
    ({ state }) => unless(state.combining, 'c starts a combination'),
  ),
  onReview(
    {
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
    { keys: ['c'], label: 'combine items or sentences of both sides', hint: 'combine', writes: true },
    startCombining,
    notCombining,
  ),
  {
    keys: ['e'],
    label: 'on a file or a source: open it in the editor',
    hint: 'edit the file',
    writes: true,
    whyNot: (model) => unless(fileToOpen(model), needsReview(model) ?? 'No file is selected'),
    run: openFile,
  },
  onReview(
    { keys: ['e'], label: 'edit the result', hint: (model) => (fileToOpen(model) ? undefined : 'edit'), writes: true },
    edit,
  ),
  onReview({ keys: ['E'], label: 'edit the result in the editor', writes: true }, editInEditor),
  onReview(
    { keys: ['x'], label: 'show the next candidate as the result' },
    (model, review) => model.update(withNextCandidate(model.state, review)),
    (model, review) =>
      notCombining(model) ??
      unless(resultOf(model.state, review).kind !== 'draft', 'Save the draft, or drop it with Esc') ??
      unless(candidatesFor(review).length > 1, 'There is no other candidate'),
  ),
  {
    keys: ['b'],
    label: 'compare with the base, or the sides again',
    hint: ({ review, state }) => (review && !state.combining ? 'base' : undefined),
    whyNot: (model) => unless(model.selected, 'Nothing is selected'),
    run: (model) => model.update({ showsBase: !model.state.showsBase }),
  },
  {
    keys: ['w'],
    label: 'write the merge to the store',
    hint: ({ reviews }) => (reviews.length === 0 ? 'write' : undefined),
    writes: true,
    whyNot: (model) => unless(model.snapshot.working?.unwritten, 'There is no merge waiting to be written'),
    run: writeMerge,
  },
  {
    keys: ['R'],
    label: "merge git's two sides again, after a diff",
    writes: true,
    whyNot: ({ snapshot, files }) => unless(snapshot.git.unmerged.length > files.length, 'The store is not unmerged'),
    run: mergeAgain,
  },
  {
    keys: ['s'],
    label: 'stage the store, or the selected file',
    hint: 'stage',
    writes: true,
    whyNot: (model) =>
      notCombining(model) ??
      unless(
        model.file ?? model.workbench.disk.canStage,
        model.snapshot.problem ? 'The store is not valid' : 'Nothing to stage',
      ),
    run: (model) => (model.file === undefined ? stageStore(model) : stageFile(model, model.file)),
  },
  {
    keys: ['C'],
    label: 'commit the merge, or continue the rebase',
    hint: (model) => nextStepOf(model)?.label,
    writes: true,
    whyNot: (model) =>
      unless(
        nextStepOf(model),
        model.snapshot.git.unmerged.length > 0 ? 'Stage every unmerged file first' : 'Git has nothing to continue',
      ),
    run: offerNextStep,
  },
  {
    keys: ['escape'],
    label: 'go back, or drop the draft or filter',
    hint: ({ state }) => (state.combining || state.isZoomed || state.showsMerged ? 'back' : undefined),
    moves: true,
    run: (model) => model.update(steppedBack(model.state, model.review)),
  },
  {
    keys: ['f'],
    label: 'go to the other files in conflict, or back',
    hint: ({ file }) => (file ? 'back' : undefined),
    whyNot: (model) => notCombining(model) ?? unless(model.files.length > 0, 'No other file has conflicts'),
    run: (model) => model.update({ focus: model.file ? 'list' : 'files', isZoomed: false }),
  },
  {
    keys: ['enter'],
    label: 'give the comparison the whole screen',
    whyNot: (model) => notCombining(model) ?? unless(model.selected && !model.file, 'Nothing to enlarge'),
    run: (model) =>
      model.update(model.state.isZoomed ? { isZoomed: false, focus: 'list' } : { isZoomed: true, focus: 'sides' }),
  },
  {
    keys: ['m'],
    label: 'list what was merged for you, or the reviews',
    whyNot: (model) => notCombining(model) ?? unless(model.merged.length > 0, 'Nothing was merged automatically'),
    run: (model) => model.update({ showsMerged: !model.listsMerged, isZoomed: false, focus: 'list' }),
  },
  {
    keys: ['/'],
    label: 'filter the list by id or field',
    hint: (model) => (model.reviews.length + model.merged.length > 0 ? 'filter' : undefined),
    whyNot: notCombining,
    run: (model) => model.update({ filtering: createTextField(model.state.filter), isZoomed: false, focus: 'list' }),
  },
  ...paneKeys<ReviewModel>((model, step) => model.focusNext(step)),
  ...motionKeys<ReviewModel>((model, motion) => model.move(motion)),
];
