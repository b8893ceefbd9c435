import type { Layout } from '../../ui/frame.tsx';
import type { Size } from '../../ui/line.ts';
import { PANE_MARGIN, type Pane, textPane } from '../../ui/pane.ts';
import { clamp, Scroller } from '../../ui/scroller.ts';
import type { View } from '../../ui/surface.tsx';
import { wrap } from '../../ui/wrap.ts';
import { sourcePane } from '../source.ts';
import { basePane, resultPane, sidePane } from './comparison.ts';
import { guidance } from './guidance.ts';
import { filesPane, listPane } from './lists.ts';
import type { ReviewModel } from './model.ts';
import type { PaneName } from './state.ts';

/** Narrower than this, the list goes above the sides, so that each side keeps room for its name. */
const WIDTH_FOR_COLUMN = 116;
const MAX_FILE_ROWS = 4;
const MAX_LIST_ROWS = 4;
/** The rows that a pane needs to be worth showing. */
const USEFUL_HEIGHT: Record<PaneName, number> = { files: 3, list: 4, sides: 6, base: 4, result: 4, source: 10 };

/** Secondary panes fold away when rows are short, and come back with the focus. */
function panesThatFit(model: ReviewModel, height: number, isColumn: boolean): Set<PaneName> {
  const { focus, showsBase, editing, combining } = model.state;
  const isZoomed = model.state.isZoomed || (combining && !isColumn);
  const lists: PaneName[] = isZoomed ? [] : ['list', ...(model.files.length > 0 ? (['files'] as const) : [])];
  const comparison: PaneName[] = ['sides', ...(showsBase ? (['base'] as const) : []), 'result'];
  const details: PaneName[] = model.file
    ? ['source']
    : model.selected
      ? [...comparison, ...(isZoomed ? [] : (['source'] as const))]
      : [];
  const essential = new Set<PaneName>([editing ? 'result' : focus, ...details.slice(0, 1), ...(isColumn ? lists : [])]);
  const shown = new Set(essential);
  let room =
    height -
    [...essential].reduce((sum, name) => sum + (isColumn && lists.includes(name) ? 0 : USEFUL_HEIGHT[name]), 0);
  for (const name of [...details.filter((pane) => pane !== 'source'), ...lists, ...details]) {
    if (shown.has(name) || room < USEFUL_HEIGHT[name]) continue;
    shown.add(name);
    room -= USEFUL_HEIGHT[name];
  }
  return shown;
}

function layoutOf(model: ReviewModel, { width, height }: Size, hasList: boolean): Layout {
  const isColumn = width >= WIDTH_FOR_COLUMN && !model.state.isZoomed;
  const shown = panesThatFit(model, height, isColumn);
  const only = (parts: Partial<Record<PaneName, Layout | false>>): Layout[] =>
    Object.entries(parts).flatMap(([name, part]) => (part && shown.has(name as PaneName) ? part : []));
  const listRows = clamp(
    Math.floor((height - 4 * shown.size) / 2),
    height < 10 ? 1 : 2,
    MAX_LIST_ROWS + Math.floor(height / 16),
  );
  const lists = only({
    files: { slot: 'files', size: Math.min(model.files.length, isColumn || model.file ? MAX_FILE_ROWS : 1) + 2 },
    list: hasList && { slot: 'list', size: isColumn ? undefined : listRows + 2 },
  });
  const details = only({
    sides: { row: [{ slot: 'ours' }, { slot: 'theirs' }], grow: 5 },
    base: { slot: 'base', grow: 3 },
    result: { slot: 'result', grow: 3 },
    source: { slot: 'source', grow: 5 },
  });
  if (!isColumn || details.length === 0) return { column: [...lists, ...details] };
  return { row: [{ column: lists, size: clamp(Math.floor(width / 4), 32, 48) }, { column: details }] };
}

export function reviewView(model: ReviewModel, size: Size): View {
  const { selected, state, reviews, merged } = model;
  const isColumn = size.width >= WIDTH_FOR_COLUMN;
  const focused = (name: PaneName, pane: Pane): Pane => ({
    ...pane,
    hasFocus: name === (state.editing ? 'result' : state.focus),
  });
  const slots: View['slots'] = {
    files: filesPane(model),
    list: listPane(model, isColumn),
    source: focused(
      'source',
      model.workbench.disk.sources || model.file
        ? sourcePane(model.snapshot.repo, model.sourceFile, model.scrollers.source, model.exportName)
        : { title: 'source', body: () => [] },
    ),
    ...(selected && {
      ours: focused('sides', sidePane(model, selected, 'ours')),
      theirs: focused('sides', sidePane(model, selected, 'theirs')),
      base: focused('base', basePane(model, selected)),
      result: focused('result', resultPane(model, selected)),
    }),
  };
  if (reviews.length > 0 || state.isZoomed || selected?.review) return { layout: layoutOf(model, size, true), slots };

  const { title, text } = guidance(model);
  const isAlone = merged.length === 0 && model.files.length === 0;
  const rows = Math.min(wrap(text, size.width - PANE_MARGIN).length + 2, size.height);
  const rest = layoutOf(model, { ...size, height: size.height - rows }, merged.length > 0);
  return {
    layout: isAlone ? { slot: 'guidance' } : { column: [{ slot: 'guidance', size: rows }, rest] },
    slots: { ...slots, guidance: { ...textPane(title, text, new Scroller()), hasFocus: isAlone } },
  };
}
