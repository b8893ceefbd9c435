import { type ReactElement, useCallback, useMemo } from 'react';
import { TendError } from '../../base/errors.ts';
import type { IssueStatus } from '../../factory/issue-status.ts';
import { Pane } from '../../ui/components/pane.tsx';
import { ScrollView, TextView } from '../../ui/components/scroll-view.tsx';
import { Empty, Failure, Loading } from '../../ui/components/states.tsx';
import { type Content, contentOf } from '../../ui/text/content.ts';
import type { Size } from '../../ui/text/line.ts';
import { ComparisonView } from '../shared/comparison-view.tsx';
import { pullRows } from './pull-rows.ts';
import type { FactoryStore, ViewName } from './store.ts';
import { runsText, specComparison, specNote, specText, threadRows } from './texts.ts';

interface Props {
  store: FactoryStore;
  status: IssueStatus;
}

function SpecView({ store, status }: Props): ReactElement {
  return <TextView scroller={store.detail} text={useMemo(() => specText(status), [status])} />;
}

function ChangesView({ store, status }: Props): ReactElement {
  const replaced = store.replaced.get(status.thread.issue.number);
  const comparison = useMemo(() => specComparison(status, replaced), [status, replaced]);
  if (!comparison) return <Empty text="There is no earlier spec to compare." />;
  return <ComparisonView scroller={store.detail} comparison={comparison} />;
}

/** A thread opens at its last comment. */
function ThreadView({ store, status }: Props): ReactElement {
  const content = useCallback(
    ({ width }: Size): Content => {
      const { rows, latest } = threadRows(status, width, Date.now());
      return contentOf(rows, { initialTop: latest });
    },
    [status],
  );
  return <ScrollView scroller={store.detail} content={content} />;
}

function PullView({ store, status: { pull, thread } }: Props): ReactElement {
  const diff = pull === undefined ? undefined : store.diffs.of(pull);
  const content = useCallback(
    ({ width }: Size): Content => contentOf(pullRows(thread, Array.isArray(diff) ? diff : [], width)),
    [thread, diff],
  );
  if (pull === undefined) return <Empty text="Nothing has been built yet." />;
  if (!diff) return <Loading label="Reading the diff" />;
  return diff instanceof TendError ? (
    <Failure reason={diff.message} />
  ) : (
    <ScrollView scroller={store.detail} content={content} />
  );
}

function RunsView({ store, status }: Props): ReactElement {
  return <TextView scroller={store.detail} text={runsText(status, Date.now())} />;
}

const COMPONENTS: Record<ViewName, (props: Props) => ReactElement> = {
  Spec: SpecView,
  Changes: ChangesView,
  Thread: ThreadView,
  'Pull request': PullView,
  Runs: RunsView,
};

export function DetailPane({ store, status }: Props): ReactElement {
  const { view } = store;
  const { issue } = status.thread;
  const pull = view === 'Pull request' ? status.pull : undefined;
  const notes: Partial<Record<ViewName, string>> = {
    Spec: specNote(status),
    Thread: issue.html_url,
    'Pull request': pull === undefined ? undefined : issue.html_url.replace(/issues\/\d+$/, `pulls/${pull}`),
  };
  const title = `${pull === undefined ? '' : `Pull request #${pull} for `}#${issue.number} ${issue.title}`;
  const View = COMPONENTS[view];
  return (
    <Pane title={title} note={notes[view]} {...store.focusProps('detail')}>
      <View store={store} status={status} />
    </Pane>
  );
}
