import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Catalog } from '../../engine/annotations/freshness/catalog.ts';
import { useArea } from '../../ui/components/contexts.ts';
import { List } from '../../ui/components/list.tsx';
import { PANE_ROWS, Pane } from '../../ui/components/pane.tsx';
import { EmptyScreen, Failure, Loading, Message } from '../../ui/components/states.tsx';
import { clamp } from '../../ui/stores/pane-store.ts';
import { useStore } from '../../ui/stores/store.ts';
import { hasStore } from '../../workspace/snapshot.ts';
import { defineScreen } from '../screen.ts';
import { coverageText } from './coverage.ts';
import { annotationsKeys } from './keys.ts';
import { AnnotationPane, CodePane, GroupPanes, LinksPane } from './panes.tsx';
import type { ListName } from './rows.ts';
import { AnnotationsStore } from './store.ts';
import { rowLine } from './texts.ts';

const WIDTH_FOR_COLUMN = 130;
const HEIGHT_FOR_LINKS = 27;
const MAX_LINK_ROWS = 6;
const TITLES: Record<ListName, string> = {
  tree: 'Modules',
  queue: 'Queue',
  orphans: 'Orphans',
  causes: 'Stale, by cause',
};
const EMPTY_TEXTS: Record<ListName, string> = {
  tree: 'No module was found. Any text file can still have an annotation: tend annotations write PATH.',
  queue: 'Every module has a fresh annotation.',
  orphans: 'Every annotation has its file.',
  causes: 'No annotation is stale.',
};

function ListPane({ store, ...size }: { store: AnnotationsStore; width?: number; height?: number }): ReactElement {
  const { list, listName } = store;
  const position = listName !== 'tree' && list.selected ? ` · ${list.cursor + 1} of ${list.items.length}` : '';
  return (
    <Pane title={TITLES[listName] + position} {...size} {...store.focusProps('list')}>
      <List store={list} renderRow={(row, width) => rowLine(store, row, width)} emptyText={EMPTY_TEXTS[listName]} />
    </Pane>
  );
}

/** The links fold away when rows are short, and come back in the list's place with the focus. */
function Browser({ store, catalog }: { store: AnnotationsStore; catalog: Catalog }): ReactElement {
  const { width, height } = useArea();
  const { list, links, focus, selected: status } = store;
  const row = list.selected;
  if (!row) return <ListPane store={store} />;
  const isColumn = width >= WIDTH_FOR_COLUMN;
  const isTall = height >= HEIGHT_FOR_LINKS;
  const columnWidth = isColumn ? clamp(Math.floor(width / 4), 36, 52) : 0;
  const listHeight = clamp(list.items.length + PANE_ROWS, 3, Math.floor(height * 0.4));
  const linksHeight = Math.min(
    clamp(links.items.length, 1, store.impact ? height : MAX_LINK_ROWS) + PANE_ROWS,
    Math.max(3, height >> 1),
  );
  const leftWidth = Math.floor((width - columnWidth) * 0.45);
  return (
    <Box flexGrow={1} flexDirection={isColumn ? 'row' : 'column'}>
      {isColumn && <ListPane store={store} width={columnWidth} />}
      {!isColumn && (focus === 'list' || isTall) && <ListPane store={store} height={listHeight} />}
      <Box flexGrow={1} flexBasis={0} flexDirection="column">
        <Box flexGrow={1} flexBasis={0}>
          {status && <AnnotationPane store={store} catalog={catalog} status={status} width={leftWidth} />}
          {status && <CodePane store={store} catalog={catalog} status={status} />}
          {!status && row.group && <GroupPanes store={store} group={row.group} width={leftWidth} />}
          {row.members && (
            <Pane title={{ text: row.id, isPath: true }}>
              <Message text={coverageText(row.members)} />
            </Pane>
          )}
        </Box>
        {status && (isTall || focus === 'links') && <LinksPane store={store} catalog={catalog} height={linksHeight} />}
      </Box>
    </Box>
  );
}

function AnnotationsScreen({ store }: { store: AnnotationsStore }): ReactElement {
  useStore(store);
  const { snapshot, code } = store.workbench.disk;
  const problem = snapshot.problem ?? code.problem;
  if (store.catalog) return <Browser store={store} catalog={store.catalog} />;
  if (!problem && !hasStore(snapshot))
    return (
      <EmptyScreen
        title="Annotations"
        purpose="Agents keep an annotation on each module, and this screen shows which of them can still be trusted."
        hint="This repository has none yet. Press `I` to start."
      />
    );
  const label = `Reading the code${code.progress ? `: ${code.progress.label}` : ''}`;
  return (
    <Pane title="Annotations" hasFocus>
      {problem ? <Failure reason={problem.message} /> : <Loading label={label} share={code.progress?.share} />}
    </Pane>
  );
}

export const screen = defineScreen({
  createStore: (workbench) => new AnnotationsStore(workbench),
  keys: annotationsKeys,
  View: AnnotationsScreen,
});
