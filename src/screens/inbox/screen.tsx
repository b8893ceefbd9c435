import { Box } from 'ink';
import type { ReactElement } from 'react';
import { hasOtherWorktrees } from '../../base/git/heads.ts';
import type { InboxItem } from '../../base/inbox-item.ts';
import { useArea } from '../../ui/components/contexts.ts';
import { shareRows } from '../../ui/components/fit.ts';
import { List } from '../../ui/components/list.tsx';
import { PANE_COLUMNS, PANE_ROWS, Pane } from '../../ui/components/pane.tsx';
import { TextView } from '../../ui/components/scroll-view.tsx';
import { Loading, Message } from '../../ui/components/states.tsx';
import { useStore } from '../../ui/stores/store.ts';
import { heightOf } from '../../ui/text/content.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { hasStore } from '../../workspace/snapshot.ts';
import { defineScreen } from '../screen.ts';
import { inboxKeys } from './keys.ts';
import { Overview } from './overview.tsx';
import { InboxStore } from './store.ts';

const SYSTEM_WIDTH = 13;
const MIN_DETAILS_HEIGHT = 7;
const MIN_OVERVIEW_HEIGHT = 5;

function itemRow({ urgency, system, title }: InboxItem): Line {
  return [span(urgency === 'high' ? '! ' : '  ', 'bad'), span(system.padEnd(SYSTEM_WIDTH), 'dim'), span(title)];
}

function emptyText({ workbench }: InboxStore): Line {
  const { disk } = workbench;
  const purpose = hasStore(disk.snapshot)
    ? 'When a merge stops on the annotation store, or an annotation goes stale, it appears here.'
    : 'Merges, stale annotations, drafts and failed checks appear here. To see tend at work, run: tend demo';
  const caveat = disk.factory.isLoading ? ' The forge has not answered yet.' : '';
  const review = workbench.tabs().find(({ name }) => name === 'review');
  const forecast = hasOtherWorktrees(disk.snapshot.repo)
    ? prose(` Press \`${review?.key}\` to see whether the worktrees' branches will conflict.`)
    : [];
  return [span('Nothing needs you.', 'strong'), ...forecast, span(`${caveat}\n\n`), span(purpose, 'dim')];
}

function Items({ store }: { store: InboxStore }): ReactElement {
  const { isInboxComplete, code } = store.workbench.disk;
  if (!store.isEmpty) return <List store={store.list} renderRow={itemRow} />;
  if (isInboxComplete) return <Message text={emptyText(store)} />;
  return <Loading label="Loading the repository" share={code.progress?.share} />;
}

function InboxScreen({ store }: { store: InboxStore }): ReactElement {
  useStore(store);
  const { width, height } = useArea();
  const { selected, items } = store.list;
  const details = selected && [span(`${selected.title}\n\n`, 'strong'), span(selected.details.join('\n'))];
  const rowsFor = (text: Line): number => heightOf(text, width - PANE_COLUMNS) + PANE_ROWS;
  const itemsNeeded = store.isEmpty ? rowsFor(emptyText(store)) : Math.max(1, items.length) + PANE_ROWS;
  const detailsNeeded = details ? Math.max(rowsFor(details), MIN_DETAILS_HEIGHT) : 0;
  // The overview gets only the rows that nothing else needs, unless it has the focus.
  const spare = height - itemsNeeded - detailsNeeded;
  const overviewHeight = store.focus === 'commits' ? Math.max(spare, height >> 1) : spare;
  const showsOverview = store.focus === 'commits' || overviewHeight >= MIN_OVERVIEW_HEIGHT;
  const room = height - (showsOverview ? overviewHeight : 0);
  const itemsLeast = Math.max(3, Math.min(itemsNeeded, room - MIN_DETAILS_HEIGHT));
  const needs = [{ needed: itemsNeeded, least: itemsLeast }, ...(details ? [{ needed: detailsNeeded, least: 3 }] : [])];
  const [itemsHeight, detailsHeight] = shareRows(room, needs);
  return (
    <Box flexDirection="column" flexGrow={1}>
      <Pane title="Inbox" height={itemsHeight} {...store.focusProps('items')}>
        <Items store={store} />
      </Pane>
      {details && (
        <Pane title="Details" note={selected.command} height={detailsHeight} {...store.focusProps('details')}>
          <TextView scroller={store.details} text={details} />
        </Pane>
      )}
      {showsOverview && <Overview store={store} height={overviewHeight} />}
    </Box>
  );
}

export const screen = defineScreen({
  createStore: (workbench) => new InboxStore(workbench),
  keys: inboxKeys,
  View: InboxScreen,
});
