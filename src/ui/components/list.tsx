import { type ReactElement, useContext, useMemo } from 'react';
import type { ListStore } from '../stores/list-store.ts';
import { type Content, contentOf } from '../text/content.ts';
import { fit, type Line, span } from '../text/line.ts';
import { prose } from '../text/prose.ts';
import { wrap } from '../text/wrap.ts';
import { PaneContext } from './contexts.ts';
import { ScrollView } from './scroll-view.tsx';

const CURSOR_WIDTH = 2;

interface ListProps<Item extends object> {
  store: ListStore<Item>;
  renderRow(item: Item, width: number): Line;
  /** This row stays above the items. */
  renderHeader?(width: number): Line;
  /** Items that follow each other and have the same group stand under one heading. */
  groups?: { of(item: Item): string; renderHeading(item: Item, width: number): Line };
  /** Each item gets this second row. */
  renderSubRow?(item: Item): Line;
  /** This is shown when there are no items and no filter. */
  emptyText?: string;
  /** The cursor shows only while the pane has the focus, because no other pane depends on it. */
  hidesIdleCursor?: boolean;
}

/** Each place is one row of the list: an item's own row, the heading above it, or the row beneath it. */
interface Place {
  index: number;
  part: 'item' | 'heading' | 'subRow';
}

/** The cursor is an arrow as well as a highlight, and stays visible without the focus. */
function rowWithCursor(row: Line, width: number, hasFocus: boolean): Line {
  const tone = hasFocus ? 'selected' : 'strong';
  const spans = [span('› '), ...row].map(({ text }) => span(text, tone));
  return fit(spans, width, span(' ', tone));
}

function placesOf<Item>(
  items: Item[],
  groupOf: ((item: Item) => string) | undefined,
  hasSubRows: boolean,
): Place[] | undefined {
  if (!groupOf && !hasSubRows) return undefined;
  return items.flatMap((item, index) => {
    const previous = items[index - 1];
    const places: Place[] = [{ index, part: 'item' }];
    if (groupOf && (!previous || groupOf(previous) !== groupOf(item))) places.unshift({ index, part: 'heading' });
    if (hasSubRows) places.push({ index, part: 'subRow' });
    return places;
  });
}

/** Shows a list with its cursor. A click selects an item, and the wheel scrolls without moving the cursor. */
export function List<Item extends object>(props: ListProps<Item>): ReactElement {
  const { store, renderRow, renderHeader, groups, renderSubRow, emptyText = '', hidesIdleCursor } = props;
  const { items, cursor, query } = store;
  const { hasFocus, focus } = useContext(PaneContext);
  const groupOf = groups?.of;
  const hasSubRows = renderSubRow !== undefined;
  const places = useMemo(() => placesOf(items, groupOf, hasSubRows), [items, groupOf, hasSubRows]);
  const placeAt = (row: number): Place => places?.[row] ?? { index: places ? -1 : row, part: 'item' };

  const rowAt = (row: number, width: number): Line => {
    const { index, part } = placeAt(row);
    const item = items[index];
    if (!item) return [];
    if (part === 'heading') return groups?.renderHeading(item, width) ?? [];
    if (part === 'subRow') return renderSubRow?.(item) ?? [];
    const own = renderRow(item, width - CURSOR_WIDTH);
    const hasCursor = index === cursor && (hasFocus || !hidesIdleCursor);
    return hasCursor ? rowWithCursor(own, width, hasFocus) : [span(' '.repeat(CURSOR_WIDTH)), ...own];
  };

  const contentAt = ({ width }: { width: number }): Content => {
    const header = renderHeader && [span(' '.repeat(CURSOR_WIDTH)), ...renderHeader(width - CURSOR_WIDTH)];
    if (items.length === 0) {
      const message = query ? [span(`Nothing matches "${query}".`, 'dim')] : prose(emptyText, 'dim');
      return contentOf(wrap(message, width), { header });
    }
    const first = places?.findIndex(({ index, part }) => index === cursor && part === 'item') ?? cursor;
    return {
      total: places?.length ?? items.length,
      rowAt: (row) => rowAt(row, width),
      header,
      cursor: { first, last: renderSubRow ? first + 1 : first },
    };
  };

  const click = (row: number): void => {
    const { index } = placeAt(row);
    if (focus?.() !== false && items[index]) store.select(index);
  };
  return <ScrollView scroller={store.scroller} content={contentAt} onClickRow={click} />;
}
