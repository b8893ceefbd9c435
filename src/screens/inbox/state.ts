import type { InboxItem } from '../../base/inbox-item.ts';
import type { Motion } from '../../ui/scroller.ts';
import type { Workbench } from '../screen.ts';

export interface InboxState {
  cursor: number;
  focus: 'items' | 'details';
}

/** What the Inbox's keys act on. */
export interface InboxContext {
  readonly workbench: Workbench;
  readonly selected: InboxItem | undefined;
  move(motion: Motion): void;
  switchPane(): void;
}

/** The cursor stays on its item when others come and go, although the count in a title may change. */
export function cursorAfter(cursor: number, before: InboxItem[], after: InboxItem[]): number {
  const kindOf = (item: InboxItem | undefined): string => `${item?.system} ${item?.command}`;
  const found = after.findIndex((item) => kindOf(item) === kindOf(before[cursor]));
  return found >= 0 ? found : Math.max(0, Math.min(cursor, after.length - 1));
}
