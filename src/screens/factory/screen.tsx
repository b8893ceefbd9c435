import { Box } from 'ink';
import type { ReactElement } from 'react';
import { host } from '../../base/host.ts';
import { plural } from '../../base/text.ts';
import { NO_FORGE } from '../../factory/connection.ts';
import type { FactorySnapshot } from '../../factory/inbox.ts';
import { type IssueStatus, stageName, waitsForPerson } from '../../factory/issue-status.ts';
import { costText, totalsOf } from '../../factory/thread/records.ts';
import { useArea } from '../../ui/components/contexts.ts';
import { List } from '../../ui/components/list.tsx';
import { PANE_ROWS, Pane } from '../../ui/components/pane.tsx';
import { Empty, Loading, Message } from '../../ui/components/states.tsx';
import { Tabs } from '../../ui/components/tabs.tsx';
import { clamp } from '../../ui/stores/pane-store.ts';
import { useStore } from '../../ui/stores/store.ts';
import { type Line, span, type Tone, withRightLabel } from '../../ui/text/line.ts';
import { defineScreen } from '../screen.ts';
import { viewTab } from '../shared/browsing.ts';
import { DetailPane } from './detail.tsx';
import { factoryKeys } from './keys.ts';
import { FactoryStore, VIEWS, type ViewName } from './store.ts';
import { HOW_TO_CONNECT } from './texts.ts';

/** In a narrower terminal the list goes on top, so that two specs fit side by side. */
const WIDTH_FOR_COLUMN = 130;
const STAGE_WIDTH = 12;

function stageTone(status: IssueStatus): Tone {
  if (status.stage === 'stopped' || (status.stage === 'review' && status.problems.length > 0)) return 'bad';
  return waitsForPerson(status) ? 'accent' : 'dim';
}

function issueLine(status: IssueStatus, width: number): Line {
  const { stage, thread, totals } = status;
  const title = span(`#${thread.issue.number} ${thread.issue.title}`, stage === 'closed' ? 'dim' : undefined);
  const line = [span(stageName(status).padEnd(STAGE_WIDTH), stageTone(status)), title];
  return withRightLabel(line, totals.tokens > 0 ? costText(totals) : '', width);
}

function emptyText({ problem, board }: FactorySnapshot): Line {
  const { forge, settings } = board?.factory ?? {};
  if (!problem)
    return [
      span(
        `${forge?.name} has no open issue. Press o to open one, or open one there and label it ${settings?.labels.plan}.`,
      ),
    ];
  const isUnset = problem.rule === NO_FORGE && !host().env.TEND_FORGE_URL;
  return [...(isUnset ? [] : [span(`${problem.message}\n\n`, 'bad')]), ...HOW_TO_CONNECT];
}

function Issues({ store, snapshot }: { store: FactoryStore; snapshot: FactorySnapshot }): ReactElement {
  const { width, height } = useArea();
  const { list, selected } = store;
  const isColumn = width >= WIDTH_FOR_COLUMN;
  const columnWidth = isColumn ? clamp(Math.floor(width * 0.36), 50, 80) : 0;
  const listHeight = clamp(snapshot.statuses.length, 1, Math.floor(height / 4)) + PANE_ROWS;
  const cost = costText(totalsOf(snapshot.statuses.flatMap(({ records }) => records)));
  const tabs = VIEWS.map((view) => viewTab(view, view === store.view));
  return (
    <Box flexGrow={1} flexDirection={isColumn ? 'row' : 'column'}>
      <Pane
        title={snapshot.isSample ? 'Sample issues' : (snapshot.board?.factory.forge.name ?? '')}
        note={`${list.query ? `${list.items.length} of ` : ''}${plural(snapshot.statuses.length, 'issue')} · in all: ${cost}`}
        {...(isColumn ? { width: columnWidth } : { height: listHeight })}
        {...store.focusProps('list')}
      >
        <List store={list} renderRow={issueLine} />
      </Pane>
      <Box flexDirection="column" flexGrow={1} flexBasis={0}>
        <Tabs tabs={tabs} width={width - columnWidth} onSelect={(view) => store.chooseView(view as ViewName)} />
        {selected ? (
          <DetailPane store={store} status={selected} />
        ) : (
          <Pane title="Details" {...store.focusProps('detail')}>
            <Empty text="No issue is selected." />
          </Pane>
        )}
      </Box>
    </Box>
  );
}

function FactoryScreen({ store }: { store: FactoryStore }): ReactElement {
  useStore(store);
  const { snapshot } = store;
  if (snapshot?.statuses.length) return <Issues store={store} snapshot={snapshot} />;
  return (
    <Pane title="Factory" hasFocus>
      {snapshot ? <Message text={emptyText(snapshot)} /> : <Loading label="Asking the forge" />}
    </Pane>
  );
}

export const screen = defineScreen({
  createStore: (workbench) => new FactoryStore(workbench),
  keys: factoryKeys,
  View: FactoryScreen,
});
