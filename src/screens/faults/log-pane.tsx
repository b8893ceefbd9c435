import type { ReactElement } from 'react';
import { isOver } from '../../fault/state/session.ts';
import { Pane } from '../../ui/components/pane.tsx';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import { Empty, Failure } from '../../ui/components/states.tsx';
import { diffsContent } from './diffs.ts';
import { LogViewPane, nameOfFiles } from './log/pane.tsx';
import type { FaultsStore } from './store.ts';
import { sessionLabel } from './texts.ts';

interface Props {
  store: FaultsStore;
  width: number;
}

export function LogPane({ store, width }: Props): ReactElement {
  const { log, logProblem, session, sessionState, files } = store;
  if (store.isShowingDiffs)
    return (
      <Pane
        title="Configuration"
        width={width}
        flexGrow={1}
        note={session && sessionLabel(session)}
        {...store.focusProps('log')}
      >
        <ScrollView
          scroller={store.diffs}
          content={(size) => diffsContent(session?.history?.diffs ?? [], size.width)}
        />
      </Pane>
    );
  if (log)
    return (
      <LogViewPane
        log={log}
        width={width}
        name={files ? nameOfFiles(log) : 'Log'}
        note={session && sessionLabel(session)}
        isDone={sessionState && isOver(sessionState)}
        {...store.focusProps('log')}
      />
    );
  return (
    <Pane title="Log" {...store.focusProps('log')}>
      {logProblem ? <Failure reason={logProblem} /> : <Empty text="No session is selected." />}
    </Pane>
  );
}
