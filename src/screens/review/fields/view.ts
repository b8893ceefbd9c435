import { equal } from '../../../base/json.ts';
import { shellQuote } from '../../../base/text.ts';
import { otherSide } from '../../../engine/annotations/merge/three-way.ts';
import { itemAsProse } from '../../../engine/annotations/review/prose.ts';
import { splitPath } from '../../../engine/annotations/store/field-path.ts';
import type { Side } from '../../../engine/annotations/store/markers.ts';
import { fieldLine } from '../../../ui/input/text-field.ts';
import type { Content } from '../../../ui/text/content.ts';
import { checklistContent } from '../checklist.ts';
import { type ItemView, type PaneText, paneOf, paneText } from '../item-view.ts';
import type { FieldItem } from '../items.ts';
import type { ReviewStore } from '../store.ts';
import { comparisonOf, copyablesOf, resultText, resultTitle } from './comparison.ts';
import { type Combining, candidatesFor, resultOf, standingResult } from './results.ts';

const REOPEN_NOTE = '`r` reopens it';

function checklistOf({ combination, taken, cursor }: Combining, side: Side, width: number): Content {
  const boxes = combination.parts.map(({ from, key, value }, index) => ({
    from,
    text: `${key === undefined ? '' : `${key}: `}${itemAsProse(value)}`,
    isTicked: taken.includes(index),
  }));
  return checklistContent(boxes, cursor, side, width);
}

function resultPane(store: ReviewStore, item: FieldItem): ItemView['result'] {
  const { state } = store;
  const { review, standing, label } = item;
  const comparison = comparisonOf(store, item);
  if (!review) return { ...paneText(comparison.merged), title: `result · ${label}`, note: REOPEN_NOTE };
  if (standing === 'answered')
    return { ...paneText(resultText(standingResult(review), review)), title: 'result · the answer', note: REOPEN_NOTE };
  if (state.editing) return { ...paneText(fieldLine(state.editing.field)), title: 'result · editing' };
  const candidates = candidatesFor(review);
  const result = standing === 'open' ? resultOf(state, review) : candidates[0];
  const position = candidates.length > 1 && standing === 'open' ? candidates.indexOf(result) : -1;
  const draftNote = result.kind === 'draft' ? '`e` edits it · `Esc` drops it' : undefined;
  // Where the result only lacks words, the other side has them and shows where to look.
  const beside = comparison[equal(result.value, review.ours?.value) ? 'theirs' : 'ours'];
  return {
    ...paneText(resultText(result, review), beside),
    title: `result · ${resultTitle(result, review)}`,
    note: position >= 0 ? `candidate ${position + 1} of ${candidates.length} · \`x\` shows the next` : draftNote,
  };
}

export function fieldView(store: ReviewStore, item: FieldItem): ItemView {
  const { review, nodeId, standing } = item;
  const { combining } = store.state;
  const comparison = comparisonOf(store, item);
  const sidePane = (side: Side): PaneText =>
    combining
      ? paneOf((width) => checklistOf(combining, side, width))
      : paneText(comparison[side], comparison[otherSide(side)]);
  const file = store.workbench.disk.sources?.fileOf(nodeId);
  const source = { file, exportName: splitPath(review?.field ?? '')[1], edits: store.sideEdits.of(item, file) };
  const command =
    review && standing === 'open'
      ? `tend annotations resolve ${shellQuote(nodeId)} ${shellQuote(review.field)}`
      : undefined;
  return {
    sides: { ours: sidePane('ours'), theirs: sidePane('theirs') },
    base: paneText(comparison.base),
    result: resultPane(store, item),
    source: standing === 'forecast' ? undefined : source,
    copyables: () => [...copyablesOf(store, item), { label: 'Path', text: file }, { label: 'Command', text: command }],
  };
}
