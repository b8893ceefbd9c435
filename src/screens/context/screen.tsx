import { Box } from 'ink';
import { type ReactElement, useMemo } from 'react';
import { useArea } from '../../ui/components/contexts.ts';
import { List } from '../../ui/components/list.tsx';
import { PANE_COLUMNS, PANE_ROWS, Pane } from '../../ui/components/pane.tsx';
import { TextView } from '../../ui/components/scroll-view.tsx';
import { Empty, EmptyScreen, Failure } from '../../ui/components/states.tsx';
import { clamp } from '../../ui/stores/pane-store.ts';
import { useStore } from '../../ui/stores/store.ts';
import { heightOf } from '../../ui/text/content.ts';
import { defineScreen } from '../screen.ts';
import { MarkdownView } from '../shared/markdown-view.tsx';
import { detailOf, HOW_TO_START, PURPOSE } from './detail.ts';
import { contextKeys } from './keys.ts';
import { RefreshView } from './refresh-view.tsx';
import { rowLine } from './rows.ts';
import { ContextStore } from './store.ts';

/** In a narrower terminal, the table of agents needs the whole width. */
const WIDTH_FOR_TABLE = 110;
const STACKED_LIST_HEIGHT = 5;
const MIN_PREVIEW_HEIGHT = 5;

function Details({ store, width }: { store: ContextStore; width: number }): ReactElement {
  const { height } = useArea();
  const { row, snapshot, previewedFile: previewed } = store;
  const detail = useMemo(() => row && detailOf(row, snapshot), [row, snapshot]);
  if (!detail)
    return (
      <Pane title="Details">
        <Empty text="Nothing is selected." />
      </Pane>
    );
  const needed = heightOf(detail.text, width - PANE_COLUMNS) + PANE_ROWS;
  const showsPreview = previewed && (height - needed >= MIN_PREVIEW_HEIGHT || store.focus === 'preview');
  const ownHeight = showsPreview ? Math.min(needed, Math.max(3, height - MIN_PREVIEW_HEIGHT)) : undefined;
  return (
    <Box flexDirection="column" flexGrow={1} flexBasis={0}>
      <Pane title={{ text: detail.title, isPath: true }} height={ownHeight} {...store.focusProps('detail')}>
        {detail.markdown === undefined ? (
          <TextView scroller={store.detail} text={detail.text} />
        ) : (
          <MarkdownView scroller={store.detail} text={detail.markdown} above={detail.text} />
        )}
      </Pane>
      {showsPreview && (
        <Pane title="What agents read first" note={previewed.path} {...store.focusProps('preview')}>
          <MarkdownView scroller={store.preview} text={previewed.text ?? ''} />
        </Pane>
      )}
    </Box>
  );
}

function Browser({ store }: { store: ContextStore }): ReactElement {
  const { width } = useArea();
  const isStacked = store.row?.kind === 'agents' && width < WIDTH_FOR_TABLE;
  const listWidth = Math.min(width - 8, clamp(Math.floor(width * 0.3), 37, 56));
  return (
    <Box flexGrow={1} flexDirection={isStacked ? 'column' : 'row'}>
      <Pane
        title="Context"
        {...(isStacked ? { height: STACKED_LIST_HEIGHT } : { width: listWidth })}
        {...store.focusProps('list')}
      >
        <List store={store.list} renderRow={(row, room) => rowLine(row, room, store.snapshot)} />
      </Pane>
      <Details store={store} width={isStacked ? width : width - listWidth} />
    </Box>
  );
}

function ContextScreen({ store }: { store: ContextStore }): ReactElement {
  useStore(store);
  const { refresh, snapshot } = store;
  if (refresh) return <RefreshView refresh={refresh} scroller={store.detail} />;
  if (store.isInUse) return <Browser store={store} />;
  if (store.contextStatus) return <EmptyScreen title="Context" purpose={PURPOSE} hint={HOW_TO_START} />;
  return (
    <Pane title="Context" hasFocus>
      <Failure reason={snapshot.findings[0]?.message ?? ''} />
    </Pane>
  );
}

export const screen = defineScreen({
  createStore: async (workbench) => new ContextStore(workbench, await workbench.disk.context.current()),
  keys: contextKeys,
  View: ContextScreen,
});
