import { SIDES } from '../../engine/annotations/store/markers.ts';
import { type RowNeed, shareRows } from '../../ui/components/fit.ts';
import { PANE_COLUMNS, PANE_ROWS } from '../../ui/components/pane.tsx';
import { clamp } from '../../ui/stores/pane-store.ts';
import type { Size } from '../../ui/text/line.ts';
import { readSource } from '../shared/source.ts';
import type { PaneName, ReviewStore } from './store.ts';

/** In a narrower terminal the list goes above the sides, so that each side keeps room for its name. */
const WIDTH_FOR_COLUMN = 116;
const MAX_LIST_ROWS = 4;
/** Code needs more rows than prose does, so beside a hunk the list gets fewer. */
const MAX_LIST_ROWS_FOR_CODE = 2;
const MAX_REMAINING_ROWS = 8;
/** A pane that would be cut off at this height is not worth showing. */
const USEFUL_HEIGHT: Record<PaneName, number> = { list: 4, sides: 6, base: 4, result: 4, source: 6 };
const TOP_TO_BOTTOM: PaneName[] = ['list', 'sides', 'base', 'result', 'source'];

export interface ReviewLayout {
  /** This is the width of the column that holds the list. It is 0 if that is above the other panes. */
  columnWidth: number;
  sideWidths: { ours: number; theirs: number };
  /** A pane that is folded away has no height. */
  heights: Partial<Record<PaneName | 'remaining', number>>;
}

/** Returns the panes that the screen would show if it had room, the most important first. */
function wantedPanes({ view, selected, state, focus }: ReviewStore, isZoomed: boolean): PaneName[] {
  const shown = { ...view, base: state.showsBase && view?.base, list: true };
  const among = (...names: PaneName[]): PaneName[] => names.filter((name) => shown[name]);
  if (isZoomed) return among('sides', 'base', 'result');
  if (selected?.kind !== 'hunk') return among('sides', 'base', 'result', 'list', 'source');
  // The sides already show the lines around a hunk, so its file takes their place only when it is asked for.
  return focus === 'source' ? among('source', 'list') : among('sides', 'base', 'result', 'list');
}

/** Gives each pane the rows that its content needs. Secondary panes fold away when rows are short, and come back with the focus. */
export function layoutOf(store: ReviewStore, { width, height }: Size): ReviewLayout {
  const { state, selected, view, list, remaining } = store;
  const isWide = width >= WIDTH_FOR_COLUMN;
  const wanted = wantedPanes(store, state.isZoomed || (store.isPicking && !isWide));
  const isColumn = isWide && wanted.includes('list') && wanted.length > 1;
  const columnWidth = isColumn ? clamp(Math.floor(width / 4), 32, 48) : 0;
  const rest = width - columnWidth;
  const sideWidths = { ours: Math.ceil(rest / 2), theirs: Math.floor(rest / 2) };

  const file = view?.source?.file;
  const contentRows: Record<PaneName, () => number | undefined> = {
    list: () =>
      Math.min(
        list.items.length,
        (selected?.kind === 'hunk' ? MAX_LIST_ROWS_FOR_CODE : MAX_LIST_ROWS) + Math.floor(height / 16),
      ),
    sides: () => Math.max(...SIDES.map((side) => view?.sides?.[side].rows(sideWidths.theirs - PANE_COLUMNS) ?? 1)),
    base: () => view?.base?.rows(rest - PANE_COLUMNS),
    result: () => view?.result?.rows(rest - PANE_COLUMNS),
    source: () => (file === undefined ? 1 : readSource(store.snapshot.repo, file)?.lines.length),
  };
  const needOf = (name: PaneName): RowNeed => {
    const needed = Math.max(1, contentRows[name]() ?? 1) + PANE_ROWS;
    return { needed, least: Math.min(needed, USEFUL_HEIGHT[name]) };
  };

  const stacked = wanted.filter((name) => !isColumn || name !== 'list');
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
  const growsSides = shown.includes('sides') && !shown.includes('source') && selected?.kind !== 'file';
  const spareTo = growsSides ? shown.indexOf('sides') : shown.length - 1;
  const shares =
    shown.length > 0
      ? shareRows(
          height,
          shown.flatMap((name) => needs.get(name) ?? []),
          spareTo,
        )
      : [];
  const heights: ReviewLayout['heights'] = Object.fromEntries(shown.map((name, index) => [name, shares[index]]));
  if (isColumn) {
    const rows = Math.min(remaining.length, MAX_REMAINING_ROWS, Math.floor(height / 3) - PANE_ROWS);
    heights.remaining = rows > 0 ? rows + PANE_ROWS : 0;
    heights.list = height - heights.remaining;
  }
  return { columnWidth, sideWidths, heights };
}
