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
import { ItemsPane, RemainingPane } from './lists.tsx';
import { ReviewSourcePane, SidePane, TextPane } from './panes.tsx';
import { ReviewStore } from './store.ts';

function Panes({ store, size }: { store: ReviewStore; size: Size }): ReactElement {
  const { columnWidth, sideWidths, heights } = layoutOf(store, size);
  const { sides, base, result, source } = store.view ?? {};
  const isColumn = columnWidth > 0;
  const textWidth = sideWidths.theirs - PANE_COLUMNS;
  return (
    <Box {...size} flexShrink={0} flexDirection={isColumn ? 'row' : 'column'}>
      <Box flexDirection="column" flexShrink={0} width={isColumn ? columnWidth : undefined}>
        {heights.list ? <ItemsPane store={store} isColumn={isColumn} height={heights.list} /> : undefined}
        {heights.remaining ? <RemainingPane store={store} height={heights.remaining} /> : undefined}
      </Box>
      <Box flexDirection="column" flexGrow={1}>
        {sides && heights.sides ? (
          <Box height={heights.sides} flexShrink={0}>
            {SIDES.map((side) => (
              <SidePane
                key={side}
                store={store}
                side={side}
                text={sides[side]}
                width={sideWidths[side]}
                textWidth={textWidth}
              />
            ))}
          </Box>
        ) : undefined}
        {base && heights.base ? (
          <TextPane
            store={store}
            name="base"
            text={{ ...base, title: 'base · before either side' }}
            height={heights.base}
          />
        ) : undefined}
        {result && heights.result ? (
          <TextPane store={store} name="result" text={result} height={heights.result} />
        ) : undefined}
        {source && heights.source ? (
          <ReviewSourcePane store={store} source={source} height={heights.source} />
        ) : undefined}
      </Box>
    </Box>
  );
}

function ReviewScreen({ store }: { store: ReviewStore }): ReactElement {
  useStore(store);
  const area = useArea();
  const { list, state, selected } = store;
  const guidance = state.isZoomed || state.pair || selected?.standing === 'open' ? undefined : guidanceOf(store);
  if (!guidance) return <Panes store={store} size={area} />;

  const { title, text } = guidance;
  const isAlone = list.items.length === 0 && list.query === '';
  const height = isAlone ? area.height : Math.min(heightOf(text, area.width - PANE_COLUMNS) + PANE_ROWS, area.height);
  return (
    <Box flexDirection="column" flexGrow={1}>
      <Pane title={title} height={height} hasFocus={isAlone}>
        <Message text={text} />
      </Pane>
      {!isAlone && <Panes store={store} size={{ ...area, height: area.height - height }} />}
    </Box>
  );
}

export const screen = defineScreen({
  createStore: (workbench) => new ReviewStore(workbench),
  keys: reviewKeys,
  View: ReviewScreen,
});
