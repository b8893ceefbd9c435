import type { InboxItem } from '../../base/inbox-item.ts';
import { type Line, span } from '../../ui/line.ts';
import { listPane } from '../../ui/list.ts';
import { textPane } from '../../ui/pane.ts';
import { clamp, type Scroller } from '../../ui/scroller.ts';
import { onlyPane, type View } from '../../ui/surface.tsx';
import type { InboxState } from './state.ts';

/** The list may take all but this. */
const MIN_DETAIL_ROWS = 7;

function rowOf({ urgency, system, title }: InboxItem): Line {
  return [span(urgency === 'high' ? '! ' : '  ', 'bad'), span(system.padEnd(13), 'dim'), span(title)];
}

function emptyText(hasStore: boolean): Line {
  const why = hasStore
    ? 'When a merge stops on the annotation store, or a note goes stale or waits for review, it appears here.'
    : 'Merges, stale notes, drafts and failed checks appear here. To see tend at work, run: tend demo';
  return [span('Nothing needs you.\n\n', 'strong'), span(why, 'dim')];
}

export function inboxView(
  items: InboxItem[] | undefined,
  hasStore: boolean,
  { cursor, focus }: InboxState,
  scrollers: Record<InboxState['focus'], Scroller>,
  height: number,
): View {
  const selected = items?.[cursor];
  if (!items || !selected) {
    const text = items ? emptyText(hasStore) : [span('Reading the repository…', 'dim')];
    return onlyPane(textPane('Inbox', text, scrollers.details));
  }
  const details = [span(`${selected.title}\n\n`, 'strong'), span(selected.details.join('\n'))];
  return {
    layout: {
      column: [{ slot: 'items', size: clamp(height - MIN_DETAIL_ROWS, 3, items.length + 2) }, { slot: 'details' }],
    },
    slots: {
      items: listPane('Inbox', items, rowOf, cursor, scrollers.items, focus === 'items'),
      details: {
        ...textPane('Details', details, scrollers.details),
        note: selected.command,
        hasFocus: focus === 'details',
      },
    },
  };
}
