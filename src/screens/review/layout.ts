import { SIDES } from '../../engine/annotations/store/markers.ts';
import { type RowNeed, shareRows } from '../../ui/components/fit.ts';
import { PANE_COLUMNS, PANE_ROWS } from '../../ui/components/pane.tsx';
import { clamp } from '../../ui/stores/pane-store.ts';
import { heightOf } from '../../ui/text/content.ts';
import type { Size } from '../../ui/text/line.ts';
import { readSource } from '../shared/source.ts';
import { comparisonOf } from './comparison.ts';
import { resultOfItem, sideContent } from './panes.tsx';
import type { PaneName, ReviewStore } from './store.ts';

/** In a narrower terminal the list goes above the sides, so that each side keeps room for its name. */
const WIDTH_FOR_COLUMN = 116;
const MAX_FILE_ROWS = 4;
const MAX_LIST_ROWS = 4;
/** A pane that would be cut off at this height is not worth showing. */
const USEFUL_HEIGHT: Record<PaneName, number> = { files: 3, list: 4, sides: 6, base: 4, result: 4, source: 6 };
const TOP_TO_BOTTOM: PaneName[] = ['files', 'list', 'sides', 'base', 'result', 'source'];

export interface ReviewLayout {
  /** This is the width of the column that holds the lists. It is 0 if they are above the other panes. */
  columnWidth: number;
  sideWidths: { ours: number; theirs: number };
  /** A pane that is folded away has no height. */
  heights: Partial<Record<PaneName, number>>;
}

/** Returns the panes that the screen would show if it had room, the most important first. */
function wantedPanes(store: ReviewStore, hasList: boolean, isZoomed: boolean): PaneName[] {
  const lists: PaneName[] = [];
  if (hasList && !isZoomed) lists.push('list');
  if (store.hasFiles && !isZoomed) lists.push('files');
  if (store.file) return ['source', ...lists];
  if (!store.selected) return lists;
  const comparison: PaneName[] = store.state.showsBase ? ['sides', 'base', 'result'] : ['sides', 'result'];
  return isZoomed ? comparison : [...comparison, ...lists, 'source'];
}

/** Gives each pane the rows that its content needs. Secondary panes fold away when rows are short, and come back with the focus. */
export function layoutOf(store: ReviewStore, { width, height }: Size, hasList: boolean): ReviewLayout {
  const { state, selected: item, files, list, sourceFile } = store;
  const isWide = width >= WIDTH_FOR_COLUMN;
  const wanted = wantedPanes(store, hasList, state.isZoomed || (state.combining !== undefined && !isWide));
  const lists = wanted.filter((name) => name === 'list' || name === 'files');
  const isColumn = isWide && lists.length > 0 && lists.length < wanted.length;
  const columnWidth = isColumn ? clamp(Math.floor(width / 4), 32, 48) : 0;
  const rest = width - columnWidth;
  const sideWidths = { ours: Math.ceil(rest / 2), theirs: Math.floor(rest / 2) };

  const contentRows: Record<PaneName, () => number | undefined> = {
    files: () => Math.min(files.items.length, isColumn || store.file ? MAX_FILE_ROWS : 1),
    list: () => Math.min(list.items.length, MAX_LIST_ROWS + Math.floor(height / 16)),
    sides: () =>
      item && Math.max(...SIDES.map((side) => sideContent(store, item, side, sideWidths[side] - PANE_COLUMNS).total)),
    base: () => item && heightOf(comparisonOf(store, item).base, rest - PANE_COLUMNS),
    result: () => item && heightOf(resultOfItem(store, item).text, rest - PANE_COLUMNS),
    source: () => (sourceFile === undefined ? 1 : readSource(store.snapshot.repo, sourceFile)?.lines.length),
  };
  const needOf = (name: PaneName): RowNeed => {
    const needed = Math.max(1, contentRows[name]() ?? 1) + PANE_ROWS;
    return { needed, least: Math.min(needed, USEFUL_HEIGHT[name]) };
  };

  const stacked = wanted.filter((name) => !isColumn || (name !== 'list' && name !== 'files'));
  const focused = state.editing ? 'result' : store.focus;
  const essential = stacked.filter((name, index) => index === 0 || name === focused);
  const needs = new Map(essential.map((name) => [name, needOf(name)]));
  let room = height - [...needs.values()].reduce((sum, { least }) => sum + least, 0);
  for (const name of stacked.filter((each) => !needs.has(each))) {
    const need = needOf(name);
    if (need.least > room) continue;
    needs.set(name, need);
    room -= need.least;
  }
  const shown = TOP_TO_BOTTOM.filter((name) => needs.has(name));
  const spareTo = shown.includes('source') ? shown.length - 1 : Math.max(0, shown.indexOf('sides'));
  const shares =
    shown.length > 0
      ? shareRows(
          height,
          shown.flatMap((name) => needs.get(name) ?? []),
          spareTo,
        )
      : [];
  const heights: ReviewLayout['heights'] = Object.fromEntries(shown.map((name, index) => [name, shares[index]]));
  if (isColumn && lists.includes('files')) heights.files = lists.includes('list') ? needOf('files').needed : height;
  if (isColumn && lists.includes('list')) heights.list = height - (heights.files ?? 0);
  return { columnWidth, sideWidths, heights };
}
