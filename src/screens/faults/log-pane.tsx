import type { ReactElement } from 'react';
import { plural } from '../../base/text.ts';
import { isOver } from '../../fault/state/session.ts';
import { Pane, type Title } from '../../ui/components/pane.tsx';
import { Rows } from '../../ui/components/rows.tsx';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import { Empty, Failure } from '../../ui/components/states.tsx';
import { useValue } from '../../ui/stores/store.ts';
import { diffsContent } from './diffs.ts';
import type { LogView } from './log-view.ts';
import type { FaultsStore } from './store.ts';
import { sessionLabel } from './texts.ts';

const FOLLOWING = 'following';

interface Props {
  store: FaultsStore;
  width: number;
}

function paceOf({ reader, isFollowing, newLines }: LogView): string {
  if (reader.file.isGone) return 'no such file now';
  if (isFollowing) return FOLLOWING;
  return newLines > 0 ? `paused, ${plural(newLines, 'new line')}` : 'paused';
}

/** A growing log is painted without React. Only a change of pace renders this again. */
function OpenLog({ store, log, width }: Props & { log: LogView }): ReactElement {
  const pace = useValue(log, paceOf);
  const { file, session, sessionState } = store;
  const isDone = pace === FOLLOWING && sessionState && isOver(sessionState);
  const title: Title = { text: file ?? 'Log', suffix: isDone ? '' : ` · ${pace}`, isPath: true };
  return (
    <Pane title={title} width={width} flexGrow={1} note={session && sessionLabel(session)} {...store.focusProps('log')}>
      <Rows
        store={log}
        view={(size) => log.viewOf(size)}
        onShown={(_, size) => log.noteShown(size)}
        onScroll={(rows) => log.scrollBy(rows)}
      />
    </Pane>
  );
}

export function LogPane({ store, width }: Props): ReactElement {
  const { log, logProblem, session } = store;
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
  if (log) return <OpenLog store={store} log={log} width={width} />;
  return (
    <Pane title="Log" {...store.focusProps('log')}>
      {logProblem ? <Failure reason={logProblem} /> : <Empty text="No session is selected." />}
    </Pane>
  );
}
