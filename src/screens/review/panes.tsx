import type { ReactElement } from 'react';
import { describeSide } from '../../base/git/operation.ts';
import type { Side } from '../../engine/annotations/store/markers.ts';
import { Pane, type Title } from '../../ui/components/pane.tsx';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import { Loading } from '../../ui/components/states.tsx';
import { prose } from '../../ui/text/prose.ts';
import { SourcePane } from '../shared/source-pane.tsx';
import type { ItemView, PaneText } from './item-view.ts';
import type { PaneName, ReviewStore } from './store.ts';

const SHARED_START = 4;

/** While a result is edited in place, its pane has the keyboard, wherever the focus was. */
export function focusProps(store: ReviewStore, name: PaneName): ReturnType<ReviewStore['focusProps']> {
  return store.state.editing ? { hasFocus: name === 'result' } : store.focusProps(name);
}

function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

interface SideProps {
  store: ReviewStore;
  side: Side;
  text: PaneText;
  width: number;
  /** Both sides wrap at this width, so that the lines which they share stay level. */
  textWidth: number;
}

export function SidePane({ store, side, text, width, textWidth }: SideProps): ReactElement {
  const item = store.selected;
  const label = item?.origin?.[side];
  const isSearching = item?.kind === 'field' && store.workbench.disk.isSearchingHistory;
  // The role says whose side this is, so a long branch name gives way to it.
  const title: Title = {
    prefix: `${side} · `,
    text: label?.name ?? (isSearching ? 'looking in git…' : describeSide(undefined)),
    suffix: label && ` (${label.role})`,
    // Agents' branches often differ only at the end.
    isPath:
      item?.origin?.ours.name.slice(0, SHARED_START) === item?.origin?.theirs.name.slice(0, SHARED_START) &&
      label !== undefined,
    tone: side,
  };
  const authorship = item && store.authors.of(item, side);
  return (
    <Pane
      title={title}
      note={authorship && `${localTime(authorship.time)} · ${authorship.author}`}
      width={width}
      {...focusProps(store, 'sides')}
    >
      <ScrollView
        scroller={store.scrollers[side]}
        content={({ height }) => text.content({ width: textWidth, height })}
      />
    </Pane>
  );
}

interface TextProps {
  store: ReviewStore;
  name: 'base' | 'result';
  text: PaneText & { title: string; note?: string };
  height: number;
}

export function TextPane({ store, name, text, height }: TextProps): ReactElement {
  return (
    <Pane title={text.title} note={text.note && prose(text.note, 'dim')} height={height} {...focusProps(store, name)}>
      <ScrollView scroller={store.scrollers[name]} content={(size) => text.content(size)} />
    </Pane>
  );
}

interface SourceProps {
  store: ReviewStore;
  source: NonNullable<ItemView['source']>;
  height: number;
}

export function ReviewSourcePane({ store, source, height }: SourceProps): ReactElement {
  if (!store.workbench.disk.sources && source.file === undefined)
    return (
      <Pane title="source" height={height}>
        <Loading label="Looking for the file" />
      </Pane>
    );
  return (
    <SourcePane
      {...source}
      repo={store.snapshot.repo}
      scroller={store.scrollers.source}
      height={height}
      {...focusProps(store, 'source')}
    />
  );
}
