import { Box } from 'ink';
import { type ReactElement, useMemo } from 'react';
import { capitalized } from '../../base/text.ts';
import { DOCUMENTS } from '../../engine/planning/models.ts';
import { useArea } from '../../ui/components/contexts.ts';
import { List } from '../../ui/components/list.tsx';
import { Pane } from '../../ui/components/pane.tsx';
import { TextView } from '../../ui/components/scroll-view.tsx';
import { EmptyScreen, Failure } from '../../ui/components/states.tsx';
import { Tabs } from '../../ui/components/tabs.tsx';
import { clamp } from '../../ui/stores/pane-store.ts';
import { useStore } from '../../ui/stores/store.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { defineScreen } from '../screen.ts';
import { viewTab } from '../shared/browsing.ts';
import { findingsCell } from '../shared/findings.ts';
import { MarkdownView } from '../shared/markdown-view.tsx';
import { type Board, isPending, VIEWS, type ViewName } from './board.ts';
import { detailOf } from './detail.ts';
import { planKeys } from './keys.ts';
import { rowLine } from './rows.ts';
import { PlanStore } from './store.ts';

const DOCUMENTS_WIDTH = 24;
const EMPTY_TEXTS: Record<ViewName, string> = {
  roadmap: 'The roadmap has no phases yet. Press `a` to add one.',
  requirements: 'There are no requirements yet. Press `a` to add one.',
  timeline: 'Nothing is recorded in the log yet. Press `r` to record a decision.',
  documents: '',
  checks: 'No problems found.',
};

interface Props {
  store: PlanStore;
  board: Board;
}

function badgeOf({ store, board }: Props, view: ViewName): Line {
  const { findings } = store.snapshot;
  const pending = board.rows.timeline.filter((row) => row.kind === 'event' && isPending(row.event)).length;
  if (view === 'timeline' && pending > 0) return [span(`!${pending}`, 'bad')];
  return view === 'checks' && findings.some(({ severity }) => severity !== 'note') ? findingsCell(findings) : [];
}

function Detail({ store, board }: Props): ReactElement {
  const { row, view, detail: scroller } = store;
  const detail = useMemo(() => row && row.kind !== 'document' && detailOf(board, row), [board, row]);
  if (detail)
    return (
      <Pane title={detail.title} {...store.focusProps('detail')}>
        <TextView scroller={scroller} text={detail.text} />
      </Pane>
    );
  // A document in which no phase or requirement was found is still shown.
  const name = row || !store.list.query ? store.document : undefined;
  const source = name && board.planning.sources[name];
  const absence = name && (source?.error?.message ?? `There is no ${DOCUMENTS[name]}. Press \`e\` to start it.`);
  const above = row && source?.text === undefined ? prose(absence ?? '') : [];
  return (
    <Pane title={{ text: source?.file ?? `Details of the ${view}`, isPath: true }} {...store.focusProps('detail')}>
      <MarkdownView scroller={scroller} text={source?.text ?? ''} above={above} />
    </Pane>
  );
}

function Project({ store, board }: Props): ReactElement {
  const { width } = useArea();
  const { plannings } = store.snapshot;
  const position = ` · project ${plannings.indexOf(board.planning) + 1} of ${plannings.length}`;
  const tabs = VIEWS.map((view) => viewTab(capitalized(view), view === store.view, badgeOf({ store, board }, view)));
  return (
    <Box flexDirection="column" flexGrow={1}>
      <Tabs tabs={tabs} width={width} onSelect={(id) => store.show(id.toLowerCase() as ViewName)} />
      <Box flexGrow={1}>
        <Pane
          title={{ text: board.planning.project.name, suffix: plannings.length > 1 ? position : '' }}
          width={Math.min(
            width - 8,
            store.view === 'documents' ? DOCUMENTS_WIDTH : clamp(Math.floor(width * 0.45), 34, 80),
          )}
          {...store.focusProps('list')}
        >
          <List
            store={store.list}
            renderRow={(row, room) => rowLine(board, row, room)}
            emptyText={EMPTY_TEXTS[store.view]}
          />
        </Pane>
        <Detail store={store} board={board} />
      </Box>
    </Box>
  );
}

function PlanScreen({ store }: { store: PlanStore }): ReactElement {
  useStore(store);
  const [problem] = store.snapshot.findings;
  if (store.board) return <Project store={store} board={store.board} />;
  if (problem)
    return (
      <Pane title="Plan" hasFocus>
        <Failure reason={`${problem.file}: ${problem.message}`} />
      </Pane>
    );
  return (
    <EmptyScreen
      title="Plan"
      purpose="The files in .ciagent/ hold a project's roadmap and requirements, and its commits hold the decisions."
      hint="There are none yet. Press `I` to start a project."
    />
  );
}

export const screen = defineScreen({
  createStore: async (workbench) => new PlanStore(workbench, await workbench.disk.plan.current()),
  keys: planKeys,
  View: PlanScreen,
});
