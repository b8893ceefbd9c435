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
import { type Line, type Size, span } from '../../ui/text/line.ts';
import { defineScreen } from '../screen.ts';
import { ApprovalPane, approvalHeights } from './approval-pane.tsx';
import { faultsKeys } from './keys.ts';
import { LogPane } from './log-pane.tsx';
import { relayLabel, relaySentence } from './relay.ts';
import { sessionTable } from './session-rows.ts';
import { FaultsStore } from './store.ts';
import { holdsContent, notesContent, stepsContent } from './texts.ts';

/** From this width on, a request stands beside the log and not above it. */
const WIDTH_FOR_THREE = 130;
/** From this width on, the steps, holds and notes stand beside the log. */
const WIDTH_FOR_STEPS = 90;
const STEPS_WIDTH = 28;
const MIN_LIST_HEIGHT = 1 + PANE_ROWS;
const MIN_LOG_HEIGHT = 3 + PANE_ROWS;

interface Props extends Size {
  store: FaultsStore;
}

function SessionList({ store, width, height }: Props): ReactElement {
  const { items, cursor } = store.list;
  const now = Date.now();
  // Only the sessions near the cursor are read, and the columns are made to suit them.
  const near = items
    .slice(Math.max(0, cursor - height), cursor + height)
    .flatMap(({ id }) => store.sessionWith(id) ?? []);
  let table: ReturnType<typeof sessionTable> | undefined;
  const renderRow = ({ id }: { id: string }, room: number): Line => {
    const session = store.sessionWith(id);
    table ??= sessionTable(near, room, now);
    return session ? table(session, store.readMarks.firstUnread(session) !== undefined) : [span('gone', 'dim')];
  };
  const position = items.length > height - PANE_ROWS ? ` · ${cursor + 1} of ${items.length}` : '';
  const note = relayLabel(store.snapshot.relays, now);
  return (
    <Pane title={`Sessions${position}`} note={note} width={width} height={height} {...store.focusProps('list')}>
      <List store={store.list} renderRow={renderRow} />
    </Pane>
  );
}

/** Shows the holds and the session's notes, if there are any. */
function Remarks({ store, width, height }: Props): ReactElement {
  const now = Date.now();
  const panes = [
    ['On hold', store.holds, holdsContent(store.snapshot.holds, width - PANE_COLUMNS, now)],
    ['Notes', store.notes, notesContent(store.session?.notes ?? [], width - PANE_COLUMNS, now)],
  ] as const;
  return (
    <>
      {panes
        .filter(([, , content]) => content.total > 0)
        .map(([title, scroller, content]) => (
          <Pane key={title} title={title} height={clamp(Math.floor(height / 5), 1, content.total) + PANE_ROWS}>
            <ScrollView scroller={scroller} content={() => content} />
          </Pane>
        ))}
    </>
  );
}

function LogAndSteps({ store, width, height }: Props): ReactElement {
  const { session, log, briefing } = store;
  if (width < WIDTH_FOR_STEPS)
    return (
      <Box flexDirection="column" flexGrow={1}>
        {!briefing && <Remarks store={store} width={width} height={height} />}
        <LogPane store={store} width={width} />
      </Box>
    );
  const steps = session && stepsContent(session, log?.looks[0]?.session?.parsed, Date.now());
  return (
    <Box flexGrow={1}>
      <Box width={STEPS_WIDTH} flexShrink={0} flexDirection="column">
        <Pane title={(session && faultOf(session)) || 'Workflow'}>
          {steps && <ScrollView scroller={store.steps} content={() => steps} />}
        </Pane>
        {height > 3 * MIN_LOG_HEIGHT || !briefing ? (
          <Remarks store={store} width={STEPS_WIDTH} height={height} />
        ) : undefined}
      </Box>
      <LogPane store={store} width={width - STEPS_WIDTH} />
    </Box>
  );
}

function Sessions({ store, width, height }: Props): ReactElement {
  const { session, briefing, focus } = store;
  const wanted = clamp(store.list.items.length + PANE_ROWS, MIN_LIST_HEIGHT, Math.floor(height * 0.4));
  const isStacked = width < WIDTH_FOR_THREE;
  const approvalWidth = isStacked ? width : Math.floor(width * 0.42);
  const { needed = 0, whole = 0 } = briefing ? approvalHeights(briefing, approvalWidth) : {};
  // What must be read before an answer comes first. The list, the request's facts and the log share the rest, in that order.
  const showsRequest =
    session && briefing && !(isStacked && focus === 'log' && height - wanted - needed < MIN_LOG_HEIGHT);
  const room = showsRequest ? height - needed : height;
  const listHeight = room < MIN_LIST_HEIGHT && focus === 'approval' ? 0 : clamp(room, MIN_LIST_HEIGHT, wanted);
  const rest = height - listHeight;
  const approvalHeight = !isStacked || rest - whole < MIN_LOG_HEIGHT ? rest : whole;
  const stacked = focus === 'log' ? needed : approvalHeight;
  const logSize = showsRequest
    ? { width: isStacked ? width : width - approvalWidth, height: isStacked ? rest - stacked : rest }
    : { width, height: rest };
  return (
    <Box flexDirection="column" flexGrow={1}>
      {listHeight > 0 && <SessionList store={store} width={width} height={listHeight} />}
      <Box flexGrow={1} flexDirection={isStacked ? 'column' : 'row-reverse'}>
        {showsRequest && (
          <ApprovalPane
            store={store}
            session={session}
            briefing={briefing}
            width={approvalWidth}
            height={isStacked ? stacked : rest}
          />
        )}
        {logSize.height > 0 && <LogAndSteps store={store} {...logSize} />}
      </Box>
    </Box>
  );
}

function FaultsScreen({ store }: { store: FaultsStore }): ReactElement {
  useStore(store);
  const { width, height } = useArea();
  if (store.isEmpty)
    return (
      <EmptyScreen
        title="Faults"
        purpose="Here you follow live repairs, and approve their commands before they reach a device."
        hint={`There have been none yet. ${relaySentence(store.snapshot.relays, Date.now())} Press \`s\` to send it an alert, or \`f\` to follow any log file.`}
      />
    );
  if (store.files || store.isZoomed || store.isShowingDiffs) return <LogPane store={store} width={width} />;
  return <Sessions store={store} width={width} height={height} />;
}

export const screen = defineScreen({
  async createStore(workbench) {
    const { faults, kb, artifacts } = workbench.disk;
    const store = new FaultsStore(workbench, await faults.current());
    // A request must not wait for these, which only add links and marks.
    for (const system of [kb, artifacts]) workbench.inBackground(system.load());
    return store;
  },
  keys: faultsKeys,
  View: FaultsScreen,
});
