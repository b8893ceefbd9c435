import type { InboxItem } from '../../base/inbox-item.ts';
import { plural } from '../../base/text.ts';
import { bind, type Command } from '../../ui/bindings.ts';
import { type Line, type Size, span } from '../../ui/line.ts';
import { type Motion, Scroller } from '../../ui/scroller.ts';
import type { View } from '../../ui/surface.tsx';
import { hasStore } from '../../workspace/snapshot.ts';
import type { Screen, Workbench } from '../screen.ts';
import { inboxKeys } from './keys.ts';
import { cursorAfter, type InboxContext, type InboxState } from './state.ts';
import { inboxView } from './view.ts';

export class InboxScreen implements Screen, InboxContext {
  readonly name = 'inbox';
  readonly title = 'Inbox';
  readonly workbench: Workbench;
  private readonly state: InboxState = { cursor: 0, focus: 'items' };
  private readonly scrollers = { items: new Scroller(), details: new Scroller() };
  private items: InboxItem[] = [];
  private wasShown = false;
  private hasMoved = false;

  constructor(workbench: Workbench) {
    this.workbench = workbench;
  }

  get selected(): InboxItem | undefined {
    return this.items[this.state.cursor];
  }

  count(): number {
    return this.items.length;
  }

  follow(): void {
    const items = this.workbench.disk.inbox ?? [];
    // While the systems report in, the cursor keeps to the top. A live fault never moves it under someone's eyes.
    const keepsTop = !this.hasMoved && !(this.wasShown && items[0]?.system === 'faults');
    this.state.cursor = keepsTop ? 0 : cursorAfter(this.state.cursor, this.items, items);
    this.items = items;
  }

  move(motion: Motion): void {
    this.hasMoved = true;
    if (this.state.focus === 'details') this.scrollers.details.move(motion);
    else {
      this.state.cursor = this.scrollers.items.cursorAfterMotion(this.state.cursor, motion, this.items.length);
      this.scrollers.details.reset();
    }
  }

  switchPane(): void {
    this.state.focus = this.state.focus === 'items' ? 'details' : 'items';
  }

  view({ height }: Size): View {
    this.wasShown = true;
    const { inbox, snapshot } = this.workbench.disk;
    return inboxView(inbox, hasStore(snapshot), this.state, this.scrollers, height);
  }

  status(): Line {
    const { inbox, code } = this.workbench.disk;
    const { progress } = code;
    return [
      span(progress ? `Reading the code: ${progress}` : inbox ? plural(this.items.length, 'item') : 'Reading…', 'dim'),
    ];
  }

  commands(): Command[] {
    return bind(inboxKeys, this);
  }
}
