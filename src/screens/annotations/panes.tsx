import { type ReactElement, useMemo } from 'react';
import { plural } from '../../base/text.ts';
import type { CauseGroup } from '../../engine/annotations/editing/confirm.ts';
import { contradictionOf } from '../../engine/annotations/editing/consistency.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { List } from '../../ui/components/list.tsx';
import { Pane } from '../../ui/components/pane.tsx';
import { TextView } from '../../ui/components/scroll-view.tsx';
import { Empty, Loading } from '../../ui/components/states.tsx';
import { SourcePane } from '../shared/source-pane.tsx';
import type { AnnotationsStore } from './store.ts';
import { annotationText, changesText, groupText, linkLine } from './texts.ts';

interface Props {
  store: AnnotationsStore;
  catalog: Catalog;
  status: NodeStatus;
}

export function AnnotationPane({ store, catalog, status, width }: Props & { width: number }): ReactElement {
  const { moving } = store;
  const text = useMemo(() => annotationText(catalog, status, moving), [catalog, status, moving]);
  const state = status.state === 'not-comparable' ? 'no code to compare' : status.state;
  return (
    <Pane
      title={{
        text: shortName(status.id),
        suffix: ` · ${state}${contradictionOf(status) ? ', contradicted' : ''}`,
        isPath: true,
      }}
      note={status.entry && `written ${status.entry.updatedAt.slice(0, 10)}`}
      width={width}
      {...store.focusProps('annotation')}
    >
      <TextView scroller={store.annotation} text={text} />
    </Pane>
  );
}

/** Shows what made an annotation stale, or else its source. */
export function CodePane({ store, catalog, status }: Props): ReactElement {
  const { workbench, codeChanges: changes, code: scroller } = store;
  const text = useMemo(() => changes && changesText(changes), [changes]);
  const focus = store.focusProps('code');
  const source = { repo: workbench.disk.snapshot.repo, scroller, ...focus };
  if (status.state === 'orphan') {
    const file = catalog.statuses.get(workbench.disk.code.moves.get(status.id) ?? '')?.file;
    if (file) return <SourcePane {...source} file={file} titlePrefix="renamed to " />;
    return (
      <Pane title="its file is gone" {...focus}>
        <Empty text="Git knows no new name for it." />
      </Pane>
    );
  }
  if (status.state !== 'stale' || store.showsSource) return <SourcePane {...source} file={status.file} />;
  if (changes?.every(({ isKnown }) => !isKnown))
    return <SourcePane {...source} file={status.file} note="git does not have the older code" />;
  return (
    <Pane
      title={
        status.reason === 'propagation' || (store.group && store.group.file !== status.file)
          ? 'imports changed since then'
          : 'changed since then'
      }
      {...focus}
    >
      {text ? <TextView scroller={scroller} text={text} /> : <Loading label="Looking in git" />}
    </Pane>
  );
}

/** Shows one change beside the annotations that it affects. */
export function GroupPanes({
  store,
  group,
  width,
}: {
  store: AnnotationsStore;
  group: CauseGroup;
  width: number;
}): ReactElement {
  const { codeChanges: changes } = store;
  const members = useMemo(() => groupText(group), [group]);
  const diff = useMemo(() => changes && changesText(changes), [changes]);
  return (
    <>
      <Pane
        title={`affects ${plural(group.members.length, 'annotation')}`}
        width={width}
        {...store.focusProps('annotation')}
      >
        <TextView scroller={store.annotation} text={members} />
      </Pane>
      <Pane title="changed since then" {...store.focusProps('code')}>
        {diff ? <TextView scroller={store.code} text={diff} /> : <Loading label="Looking in git" />}
      </Pane>
    </>
  );
}

export function LinksPane({ store, catalog, height }: Omit<Props, 'status'> & { height: number }): ReactElement {
  const { items } = store.links;
  const importers = items.filter(({ relation }) => relation.endsWith('-by')).length;
  const title = store.impact
    ? `${plural(items.length, 'module depends', 'modules depend')} on ${store.impact.exportName ?? 'it'}`
    : `${plural(items.length - importers, 'import')} · ${plural(importers, 'importer')}`;
  return (
    <Pane title={title} height={height} {...store.focusProps('links')}>
      <List
        store={store.links}
        renderRow={(link) => linkLine(catalog, link)}
        emptyText={
          store.impact
            ? 'Nothing in this repository depends on it.'
            : 'It is linked to no other module of this repository.'
        }
        hidesIdleCursor
      />
    </Pane>
  );
}
