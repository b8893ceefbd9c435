import { Box } from 'ink';
import type { ReactElement } from 'react';
import { faultOf } from '../../fault/state/briefing.ts';
import { useArea } from '../../ui/components/contexts.ts';
import { List } from '../../ui/components/list.tsx';
import { PANE_COLUMNS, PANE_ROWS, Pane } from '../../ui/components/pane.tsx';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import { EmptyScreen } from '../../ui/components/states.tsx';
import { clamp } from '../../ui/stores/pane-store.ts';
import { useStore } from '../../ui/stores/store.ts';
import { defineScreen } from '../screen.ts';
import { ApprovalPane, approvalHeight } from './approval-pane.tsx';
import { faultsKeys } from './keys.ts';
import { LogPane } from './log-pane.tsx';
import { relayLabel, relaySentence } from './relay.ts';
import { FaultsStore } from './store.ts';
import { holdsContent, sessionLine, stepsContent } from './texts.ts';

/** From this width on, a request stands beside the log and not above it. */
const WIDTH_FOR_THREE = 130;
const MIN_APPROVAL_HEIGHT = 5;

function Sidebar({ store, width }: { store: FaultsStore; width: number }): ReactElement {
  const { height } = useArea();
  const { session, log } = store;
  const now = Date.now();
  const steps = session && stepsContent(session, log?.reader.parsed, now);
  const holds = holdsContent(store.snapshot.holds, width - PANE_COLUMNS, now);
  return (
    <Box width={width} flexShrink={0} flexDirection="column">
      <Pane title="Sessions" note={relayLabel(store.snapshot.relays, now)} {...store.focusProps('list')}>
        <List store={store.list} renderRow={({ id }, room) => sessionLine(store.sessionWith(id), room, now)} />
      </Pane>
      {holds.total > 0 && (
        <Pane title="On hold" height={Math.min(holds.total, Math.floor(height / 5)) + PANE_ROWS}>
          <ScrollView scroller={store.holds} content={() => holds} />
        </Pane>
      )}
      {session && steps && steps.total > 0 && (
        <Pane
          title={faultOf(session) || 'Workflow'}
          height={Math.min(steps.total, Math.floor(height / 2.5)) + PANE_ROWS}
        >
          <ScrollView scroller={store.steps} content={() => steps} />
        </Pane>
      )}
    </Box>
  );
}

function SessionPanes({ store, width }: { store: FaultsStore; width: number }): ReactElement {
  const area = useArea();
  const { session, briefing } = store;
  if (!session || !briefing) return <LogPane store={store} width={width} />;
  const approvalWidth = Math.floor(area.width * 0.4);
  if (area.width >= WIDTH_FOR_THREE)
    return (
      <>
        <LogPane store={store} width={width - approvalWidth} />
        <ApprovalPane store={store} session={session} briefing={briefing} width={approvalWidth} />
      </>
    );
  const most = Math.ceil(area.height * (store.focus === 'log' ? 0.4 : 0.75));
  const height = Math.max(MIN_APPROVAL_HEIGHT, Math.min(approvalHeight(briefing, width), most));
  return (
    <Box flexDirection="column" flexGrow={1}>
      <ApprovalPane store={store} session={session} briefing={briefing} height={height} />
      <LogPane store={store} width={width} />
    </Box>
  );
}

function FaultsScreen({ store }: { store: FaultsStore }): ReactElement {
  useStore(store);
  const { width } = useArea();
  if (store.isEmpty)
    return (
      <EmptyScreen
        title="Faults"
        purpose="Here you follow live repairs, and approve their commands before they reach a device."
        hint={`There have been none yet. ${relaySentence(store.snapshot.relays, Date.now())} Press \`s\` to send it an alert, or \`f\` to follow any log file.`}
      />
    );
  if (store.file || store.isZoomed || store.isShowingDiffs) return <LogPane store={store} width={width} />;
  const sidebarWidth = clamp(Math.floor(width * 0.27), 28, 52);
  return (
    <Box flexGrow={1}>
      <Sidebar store={store} width={sidebarWidth} />
      <SessionPanes store={store} width={width - sidebarWidth} />
    </Box>
  );
}

export const screen = defineScreen({
  createStore: async (workbench) => new FaultsStore(workbench, await workbench.disk.faults.current()),
  keys: faultsKeys,
  View: FaultsScreen,
});
