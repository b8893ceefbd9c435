import type { ReactElement } from 'react';
import type { RemainingStep } from '../../base/git/remaining.ts';
import { plural } from '../../base/text.ts';
import { List } from '../../ui/components/list.tsx';
import { Pane } from '../../ui/components/pane.tsx';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import { contentOf } from '../../ui/text/content.ts';
import { clipStart, fit, type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { firstLineOf, type Item } from './items.ts';
import { focusProps } from './panes.tsx';
import type { ReviewStore } from './store.ts';

const BY_SUBJECT = {
  of: (item: Item): string => (item.kind === 'field' ? item.nodeId : item.subject),
  renderHeading: ({ subject }: Item, width: number): Line => [span(clipStart(subject, width), 'dim')],
};

function titleOf({ listName, state, answers, merged }: ReviewStore): string {
  if (listName === 'open') return 'To review';
  if (listName === 'forecast') return state.pair ? 'Would conflict' : 'Forecast';
  if (merged.length === 0) return 'Answered';
  return answers.items.length === 0 ? 'Merged for you' : 'Answered and merged';
}

function noteOf({ listName, state, open, merged, workbench }: ReviewStore): string | undefined {
  if (listName === 'forecast') return state.pair ? '`Esc` goes back' : '`B` names other branches';
  if (listName === 'answers') return open.length > 0 ? '`m` goes back to the reviews' : undefined;
  if (merged.length > 0) return `\`m\` lists ${merged.length} merged for you`;
  return workbench.disk.canUndo ? '`m` lists your answers' : undefined;
}

function labelOf({ state, left }: ReviewStore, item: Item): Line {
  const review = item.kind === 'field' && item.standing === 'open' ? item.review : undefined;
  return [
    span(item.label),
    span(item.kind === 'hunk' ? `  ${firstLineOf(item)}` : '', 'dim'),
    span(review && state.drafts.get(item.id)?.kind === 'draft' ? ' (draft)' : '', 'accent'),
    span(review && left.has(review) ? ' (left for its owner)' : '', 'dim'),
  ];
}

/** In a side column, each file or node heads its rows. Otherwise each row names it. */
export function ItemsPane({
  store,
  isColumn,
  height,
}: {
  store: ReviewStore;
  isColumn: boolean;
  height: number;
}): ReactElement {
  const { list } = store;
  const longestName = list.items.reduce((longest, { subject }) => Math.max(longest, subject.length), 0);
  const row = (item: Item, width: number): Line => {
    const nameWidth = Math.min(Math.floor(width * 0.6), longestName);
    const name = isColumn ? [] : [...fit([span(clipStart(item.subject, nameWidth))], nameWidth), span('  ')];
    return [...name, ...labelOf(store, item)];
  };
  const position = list.selected ? ` · ${list.cursor + 1} of ${list.items.length}` : '';
  const note = noteOf(store);
  return (
    <Pane
      title={titleOf(store) + position}
      note={note && prose(note, 'dim')}
      height={height}
      {...focusProps(store, 'list')}
    >
      <List
        store={list}
        renderRow={row}
        groups={isColumn ? BY_SUBJECT : undefined}
        emptyText="Nothing has been answered or merged."
      />
    </Pane>
  );
}

export function stepLine({ action, id, subject }: RemainingStep): Line {
  return [
    span(['pick', 'apply'].includes(action) ? '' : `${action} `, 'accent'),
    span(id && `${id} `, 'dim'),
    span(subject),
  ];
}

export function RemainingPane({ store, height }: { store: ReviewStore; height: number }): ReactElement {
  const { remaining, scrollers } = store;
  return (
    <Pane title={`Still to come: ${plural(remaining.length, 'step')}`} height={height}>
      <ScrollView scroller={scrollers.remaining} content={() => contentOf(remaining.map(stepLine))} />
    </Pane>
  );
}
