import type { ReactElement } from 'react';
import { plural } from '../../base/text.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { List } from '../../ui/components/list.tsx';
import { Pane } from '../../ui/components/pane.tsx';
import { clipStart, fit, type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import type { Item } from './items.ts';
import { focusProps } from './panes.tsx';
import type { ReviewStore } from './store.ts';

const BY_NODE = {
  of: ({ nodeId }: Item): string => nodeId,
  renderHeading: ({ nodeId }: Item, width: number): Line => [span(clipStart(shortName(nodeId), width), 'dim')],
};

function otherListNote({ listsMerged, reviews, merged }: ReviewStore): Line | undefined {
  if (listsMerged) return reviews.length > 0 ? prose('`m` goes back to the reviews', 'dim') : undefined;
  return merged.length > 0 ? prose(`\`m\` lists ${merged.length} merged for you`, 'dim') : undefined;
}

/** In a side column, each node heads the rows of its fields. Otherwise each row names its node. */
export function ItemsPane({
  store,
  isColumn,
  height,
}: {
  store: ReviewStore;
  isColumn: boolean;
  height?: number;
}): ReactElement {
  const { list, state, listsMerged } = store;
  const labelOf = ({ id, label }: Item): Line => [
    span(label),
    span(state.drafts.get(id)?.kind === 'draft' ? ' (draft)' : '', 'accent'),
  ];
  const longestName = list.items.reduce((longest, { nodeId }) => Math.max(longest, nodeId.length), 0);
  const namedRow = (item: Item, width: number): Line => {
    const nameWidth = Math.min(Math.floor(width * 0.6), longestName);
    return [...fit([span(clipStart(shortName(item.nodeId), nameWidth))], nameWidth), span('  '), ...labelOf(item)];
  };
  const position = list.selected ? ` · ${list.cursor + 1} of ${list.items.length}` : '';
  return (
    <Pane
      title={`${listsMerged ? 'Merged for you' : 'To review'}${position}`}
      note={otherListNote(store)}
      height={height}
      {...focusProps(store, 'list')}
    >
      <List store={list} renderRow={isColumn ? labelOf : namedRow} groups={isColumn ? BY_NODE : undefined} />
    </Pane>
  );
}

export function FilesPane({ store, height }: { store: ReviewStore; height?: number }): ReactElement {
  const note = store.focus === 'files' ? '`e` edits · `s` stages' : '`f` goes there';
  return (
    <Pane
      title={`Resolve first: ${plural(store.files.items.length, 'file')}`}
      note={prose(note, 'dim')}
      height={height}
      {...focusProps(store, 'files')}
    >
      <List
        store={store.files}
        renderRow={({ path }, width) => [span(clipStart(path, width), 'bad')]}
        hidesIdleCursor
      />
    </Pane>
  );
}
