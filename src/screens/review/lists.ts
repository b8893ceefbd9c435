import { plural } from '../../base/text.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { clipStart, fit, type Line, span } from '../../ui/line.ts';
import { listRow } from '../../ui/list.ts';
import type { Pane } from '../../ui/pane.ts';
import type { Item } from './items.ts';
import type { ReviewModel } from './model.ts';

/** In a side column, each node heads the rows of its fields. */
interface Row {
  item: Item;
  /** Of the item; none for a heading. */
  index?: number;
}

const groupings = new WeakMap<Item[], Row[]>();

function grouped(items: Item[]): Row[] {
  const rows =
    groupings.get(items) ??
    items.flatMap((item, index) =>
      item.nodeId === items[index - 1]?.nodeId ? [{ item, index }] : [{ item }, { item, index }],
    );
  groupings.set(items, rows);
  return rows;
}

function labelOf({ state }: ReviewModel, { id, label }: Item): Line {
  return [span(label), span(state.drafts.get(id)?.kind === 'draft' ? ' (draft)' : '', 'accent')];
}

export function listPane(model: ReviewModel, isColumn: boolean): Pane {
  const { items, merged, listsMerged, state, scrollers } = model;
  const hasFocus = state.focus === 'list' && !state.editing;
  const body: Pane['body'] = ({ width, height }) => {
    if (items.length === 0) return [[span(`Nothing matches "${state.filter}".`, 'dim')]];
    const rows = isColumn ? grouped(items) : undefined;
    const nameWidth = rows
      ? 0
      : Math.min(
          Math.floor(width * 0.6),
          items.reduce((widest, { nodeId }) => Math.max(widest, nodeId.length), 0),
        );
    const rowAt = (at: number): Line => {
      const { item, index } = rows?.[at] ?? { item: items[at], index: at };
      if (!item) return [];
      const name = shortName(item.nodeId);
      if (index === undefined) return [span(clipStart(name, width), 'dim')];
      const start = rows ? [] : [...fit([span(clipStart(name, nameWidth))], nameWidth), span('  ')];
      return listRow([...start, ...labelOf(model, item)], width, index === state.cursor, hasFocus);
    };
    const cursor = rows ? rows.findIndex(({ index }) => index === state.cursor) : state.cursor;
    return scrollers.list.viewAroundCursor(rows?.length ?? items.length, height, rowAt, cursor);
  };
  const position = items.length > 0 ? ` · ${state.cursor + 1} of ${items.length}` : '';
  const otherList = listsMerged
    ? model.reviews.length > 0 && 'm: back to the reviews'
    : merged.length > 0 && `m: ${merged.length} merged for you`;
  return {
    title: `${listsMerged ? 'Merged for you' : 'To review'}${position}`,
    note: otherList || undefined,
    hasFocus,
    body,
  };
}

export function filesPane({ files, state, scrollers }: ReviewModel): Pane {
  const hasFocus = state.focus === 'files';
  const rowAt = (width: number) => (at: number) =>
    listRow([span(clipStart(files[at] ?? '', width - 2), 'bad')], width, hasFocus && at === state.fileCursor);
  return {
    title: `Settle first: ${plural(files.length, 'file')}`,
    note: hasFocus ? 'e edits · s stages' : 'f goes there',
    hasFocus,
    body: ({ width, height }) => scrollers.files.viewAroundCursor(files.length, height, rowAt(width), state.fileCursor),
  };
}
