import { Box } from 'ink';
import type { ReactElement } from 'react';
import { type Commit, shortId } from '../../base/git/objects.ts';
import { ago } from '../../base/times.ts';
import { useArea } from '../../ui/components/contexts.ts';
import { List } from '../../ui/components/list.tsx';
import { Pane } from '../../ui/components/pane.tsx';
import { Failure, Loading, Message } from '../../ui/components/states.tsx';
import { type Line, span, withRightLabel } from '../../ui/text/line.ts';
import type { ScreenTab } from '../workbench.ts';
import type { InboxStore } from './store.ts';

const SCREENS_WIDTH = 52;
const MIN_COMMITS_WIDTH = 56;
const TITLE_WIDTH = 13;

function commitRow({ id, author, subject, time }: Commit, width: number): Line {
  return withRightLabel([span(`${shortId(id)} `, 'dim'), span(subject)], `${author} · ${ago(time, Date.now())}`, width);
}

function screensText(tabs: ScreenTab[]): Line {
  return tabs.flatMap(({ key, title, purpose }) => [
    span(`${key} `, 'title'),
    span(title.padEnd(TITLE_WIDTH)),
    span(`${purpose}\n`, 'dim'),
  ]);
}

function Commits({ store }: { store: InboxStore }): ReactElement {
  if (store.commitsProblem) return <Failure reason={store.commitsProblem} />;
  if (!store.recentCommits) return <Loading label="Asking git" />;
  return <List store={store.commits} renderRow={commitRow} emptyText="There are no commits yet." hidesIdleCursor />;
}

/** Fills the room that the items leave with what has happened lately and, if it is wide enough, what each screen is for. */
export function Overview({ store, height }: { store: InboxStore; height: number }): ReactElement {
  const { width } = useArea();
  return (
    <Box height={height} flexShrink={0}>
      <Pane title="Recent commits" {...store.focusProps('commits')}>
        <Commits store={store} />
      </Pane>
      {width >= SCREENS_WIDTH + MIN_COMMITS_WIDTH && (
        <Pane title="Screens" width={SCREENS_WIDTH}>
          <Message text={screensText(store.workbench.tabs())} />
        </Pane>
      )}
    </Box>
  );
}
