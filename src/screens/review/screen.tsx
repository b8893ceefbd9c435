import { Box } from 'ink';
import type { ReactElement } from 'react';
import { SIDES } from '../../engine/annotations/store/markers.ts';
import { useArea } from '../../ui/components/contexts.ts';
import { PANE_COLUMNS, PANE_ROWS, Pane } from '../../ui/components/pane.tsx';
import { Message } from '../../ui/components/states.tsx';
import { useStore } from '../../ui/stores/store.ts';
import { heightOf } from '../../ui/text/content.ts';
import type { Size } from '../../ui/text/line.ts';
import { defineScreen } from '../screen.ts';
import { guidanceOf } from './guidance.ts';
import { reviewKeys } from './keys.ts';
import { layoutOf } from './layout.ts';
import { FilesPane, ItemsPane } from './lists.tsx';
import { BasePane, ResultPane, ReviewSourcePane, SidePane } from './panes.tsx';
import { ReviewStore } from './store.ts';

function Panes({ store, size, hasList }: { store: ReviewStore; size: Size; hasList: boolean }): ReactElement {
  const { columnWidth, sideWidths, heights } = layoutOf(store, size, hasList);
  const item = store.selected;
  const isColumn = columnWidth > 0;
  return (
    <Box {...size} flexShrink={0} flexDirection={isColumn ? 'row' : 'column'}>
      <Box flexDirection="column" flexShrink={0} width={isColumn ? columnWidth : undefined}>
        {heights.files ? <FilesPane store={store} height={heights.files} /> : undefined}
        {heights.list ? <ItemsPane store={store} isColumn={isColumn} height={heights.list} /> : undefined}
      </Box>
      <Box flexDirection="column" flexGrow={1}>
        {item && heights.sides ? (
          <Box height={heights.sides} flexShrink={0}>
            {SIDES.map((side) => (
              <SidePane key={side} store={store} item={item} side={side} width={sideWidths[side]} />
            ))}
          </Box>
        ) : undefined}
        {item && heights.base ? <BasePane store={store} item={item} height={heights.base} /> : undefined}
        {item && heights.result ? <ResultPane store={store} item={item} height={heights.result} /> : undefined}
        {heights.source ? <ReviewSourcePane store={store} height={heights.source} /> : undefined}
      </Box>
    </Box>
  );
}

function ReviewScreen({ store }: { store: ReviewStore }): ReactElement {
  useStore(store);
  const area = useArea();
  const { reviews, merged, state, selected } = store;
  if (reviews.length > 0 || state.isZoomed || selected?.review) return <Panes store={store} size={area} hasList />;

  const { title, text } = guidanceOf(store);
  const isAlone = merged.length === 0 && !store.hasFiles;
  const height = isAlone ? area.height : Math.min(heightOf(text, area.width - PANE_COLUMNS) + PANE_ROWS, area.height);
  return (
    <Box flexDirection="column" flexGrow={1}>
      <Pane title={title} height={height} hasFocus={isAlone}>
        <Message text={text} />
      </Pane>
      {!isAlone && <Panes store={store} size={{ ...area, height: area.height - height }} hasList={merged.length > 0} />}
    </Box>
  );
}

export const screen = defineScreen({
  createStore: (workbench) => new ReviewStore(workbench),
  keys: reviewKeys,
  View: ReviewScreen,
});
