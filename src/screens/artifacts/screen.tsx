import { Box } from 'ink';
import { type ReactElement, useMemo } from 'react';
import { useArea } from '../../ui/components/contexts.ts';
import { List } from '../../ui/components/list.tsx';
import { PANE_ROWS, Pane } from '../../ui/components/pane.tsx';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import { Empty, EmptyScreen, Loading } from '../../ui/components/states.tsx';
import { clamp } from '../../ui/stores/pane-store.ts';
import { useStore } from '../../ui/stores/store.ts';
import { type ContentAt, textContent } from '../../ui/text/content.ts';
import { defineScreen } from '../screen.ts';
import { headerLine, rowLine } from './catalogue.ts';
import { detailContent, detailTitle } from './detail.ts';
import { artifactsKeys } from './keys.ts';
import { templateHeader, templateLine, templateText } from './mining.ts';
import { outcomeMarks } from './outcomes.ts';
import type { Item } from './outline.ts';
import { ArtifactsStore } from './store.ts';

/** With fewer rows, the catalogue and the panes below it take turns. */
const MIN_STACKED_HEIGHT = 10;
/** In a narrower terminal, the detail pane takes the outline's place while it has the focus. */
const WIDTH_FOR_BOTH = 100;

function Catalogue({ store, height }: { store: ArtifactsStore; height?: number }): ReactElement {
  return (
    <Pane title="Artifacts" height={height} {...store.focusProps('catalogue')}>
      <List
        store={store.catalogue}
        renderHeader={headerLine}
        renderRow={(row, width) =>
          rowLine(row, store.snapshot, width, () => (row.status ? outcomeMarks(store.workbench, row.status) : []))
        }
      />
    </Pane>
  );
}

function Detail({ store, item }: { store: ArtifactsStore; item: Item }): ReactElement {
  const { benchInput, benchResult } = store;
  // biome-ignore lint/correctness/useExhaustiveDependencies: Items are made anew for each snapshot, and only the bench changes without one.
  const content = useMemo((): ContentAt => {
    const contentAt = detailContent(store, item);
    return ({ width }) => contentAt(width);
  }, [item, benchResult]);
  const isRunning = item.kind === 'bench' && benchInput && !benchResult;
  return (
    <Pane title={detailTitle(store, item)} {...store.focusProps('detail')}>
      {isRunning ? <Loading label="Running" /> : <ScrollView scroller={store.detail} content={content} />}
    </Pane>
  );
}

function Templates({ store }: { store: ArtifactsStore }): ReactElement {
  const { templates, mined, detail } = store;
  const { selected } = templates;
  return (
    <Box flexDirection="column" flexGrow={1}>
      <Pane
        title={{ prefix: 'Templates · ', text: mined?.name ?? '', isPath: true }}
        flexGrow={2}
        {...store.focusProps('templates')}
      >
        <List
          store={templates}
          renderHeader={templateHeader}
          renderRow={templateLine}
          emptyText="The log has no lines."
        />
      </Pane>
      <Pane title="Template" flexGrow={1}>
        <ScrollView
          scroller={detail}
          content={({ width }) => textContent(selected ? templateText(selected) : [], width)}
        />
      </Pane>
    </Box>
  );
}

function ArtifactsScreen({ store }: { store: ArtifactsStore }): ReactElement {
  useStore(store);
  const { width, height } = useArea();
  const { catalogue, item, focus } = store;
  if (focus === 'templates') return <Templates store={store} />;
  if (store.isEmpty)
    return (
      <EmptyScreen
        title="Artifacts"
        purpose="A signature spots a known fault in the logs, a workflow repairs it, and a guide explains both."
        hint="This repository has none yet. Press `n` to draft them from a log line, or `m` to mine a log for faults."
      />
    );
  const isLow = height < MIN_STACKED_HEIGHT;
  if (!catalogue.selected || (isLow && focus === 'catalogue')) return <Catalogue store={store} />;
  // The catalogue gives up rows while the focus is below it.
  const listed = clamp(Math.floor(height / (focus === 'catalogue' ? 3 : 7)), 1, catalogue.items.length);
  return (
    <Box flexDirection="column" flexGrow={1}>
      {!isLow && <Catalogue store={store} height={listed + 1 + PANE_ROWS} />}
      <Box flexGrow={1} flexBasis={0}>
        {(width >= WIDTH_FOR_BOTH || focus !== 'detail') && (
          <Pane
            title={store.selected?.name ?? 'Findings'}
            width={clamp(Math.floor(width / 3.2), 26, 48)}
            {...store.focusProps('outline')}
          >
            <List store={store.outline} renderRow={({ label }) => label} />
          </Pane>
        )}
        {item ? (
          <Detail store={store} item={item} />
        ) : (
          <Pane title="Details" {...store.focusProps('detail')}>
            <Empty text="Nothing is selected." />
          </Pane>
        )}
      </Box>
    </Box>
  );
}

export const screen = defineScreen({
  async createStore(workbench) {
    const store = new ArtifactsStore(workbench, await workbench.disk.artifacts.current());
    workbench.inBackground(workbench.disk.kb.load());
    return store;
  },
  keys: artifactsKeys,
  View: ArtifactsScreen,
});
