import type { GroupStatus } from '../../ia/catalog/status.ts';
import { memberOf } from '../../ia/files/library.ts';
import type { ArtifactsSnapshot } from '../../ia/inbox.ts';
import type { Line } from '../../ui/line.ts';
import { cursorAfter, cursorOn } from '../../ui/list.ts';
import { type Motion, Scroller } from '../../ui/scroller.ts';
import { matches } from '../../ui/text-field.ts';
import type { FilterState } from '../filter.ts';
import type { Workbench } from '../screen.ts';
import { type BenchInput, benchText } from './bench.ts';
import { findingItems, type Item, isProblem, outlineOf } from './outline.ts';

export const PANES = ['catalogue', 'outline', 'detail'] as const;
export type PaneName = (typeof PANES)[number];

/** A group or, without one, the findings that belong to none. */
export interface Row {
  id: string;
  status?: GroupStatus;
}

export interface ArtifactsState extends FilterState {
  focus: PaneName;
  cursor: number;
  itemCursor: number;
  /** It stays while the cursor moves to other groups. */
  bench?: BenchInput;
}

function rowsOf({ statuses, otherFindings }: ArtifactsSnapshot, filter: string): Row[] {
  const wordsOf = ({ id, name, state, group }: GroupStatus): string => {
    const { metadata, conditions } = memberOf(group, 'FS')?.signature ?? {};
    return [
      id,
      name,
      state,
      group.folder,
      metadata?.severity,
      metadata?.component,
      metadata?.tags,
      conditions?.events.map(({ event }) => event.message_type),
    ].join(' ');
  };
  const groups = statuses
    .filter((status) => matches(wordsOf(status), filter))
    .map((status) => ({ id: status.group.folder, status }));
  return otherFindings.length > 0 && filter === '' ? [...groups, { id: 'repository' }] : groups;
}

/** The Artifacts screen's state, with what follows from it and from the latest reading. */
export class ArtifactsModel {
  readonly workbench: Workbench;
  readonly scrollers: Record<PaneName, Scroller> = {
    catalogue: new Scroller(),
    outline: new Scroller(),
    detail: new Scroller(),
  };
  state: ArtifactsState = { focus: 'catalogue', cursor: 0, itemCursor: 0, filter: '' };
  reading: ArtifactsSnapshot;
  rows: Row[] = [];
  items: Item[] = [];
  /** For each row of a rendered guide, its line. */
  guideLines: number[] = [];
  private benchRun: { status: GroupStatus; input: BenchInput; text?: Line } | undefined;

  constructor(workbench: Workbench, reading: ArtifactsSnapshot) {
    this.workbench = workbench;
    this.reading = reading;
    this.update({}, true);
  }

  get selected(): GroupStatus | undefined {
    return this.rows[this.state.cursor]?.status;
  }

  get item(): Item | undefined {
    return this.items[this.state.itemCursor];
  }

  follow(): void {
    const { reading = this.reading } = this.workbench.disk.artifacts;
    if (reading === this.reading) return;
    this.reading = reading;
    this.update({}, true);
  }

  update(changes: Partial<ArtifactsState>, isNewReading = false): void {
    const [before, row, item] = [this.state, this.rows[this.state.cursor], this.item];
    const state = { ...before, ...changes };
    this.state = state;
    if (isNewReading || state.filter !== before.filter) {
      const rows = rowsOf(this.reading, state.filter);
      state.cursor = cursorAfter(before.cursor, this.rows, rows);
      this.rows = rows;
    }
    const current = this.rows[state.cursor];
    if (current !== row) {
      const items = current?.status
        ? outlineOf(current.status)
        : current
          ? findingItems(this.reading.otherFindings)
          : [];
      const isSameGroup = current?.id === row?.id;
      // Between groups the outline keeps its section, so that all can be seen on one bench.
      const kept = items.findIndex(
        ({ id }) => id === item?.id && (isSameGroup || ['bench', 'workflow', 'guide', 'tests'].includes(id)),
      );
      state.itemCursor = kept >= 0 ? kept : cursorOn(items, isProblem);
      this.items = items;
    }
    if (current?.id !== row?.id || this.item?.id !== item?.id) this.scrollers.detail.reset();
  }

  move(motion: Motion): void {
    const { focus, cursor, itemCursor } = this.state;
    if (focus === 'catalogue')
      this.update({ cursor: this.scrollers[focus].cursorAfterMotion(cursor, motion, this.rows.length) });
    else if (focus === 'outline')
      this.update({ itemCursor: this.scrollers[focus].cursorAfterMotion(itemCursor, motion, this.items.length) });
    else this.scrollers.detail.move(motion);
  }

  /** Shows a group, whatever hid it. Without a folder, the findings of the repository. */
  select(folder = 'repository'): void {
    this.update({ filter: '' });
    const cursor = this.rows.findIndex(({ id }) => id === folder);
    if (cursor >= 0) this.update({ cursor });
  }

  /** Goes to the first such item of the outline, if there is one. */
  show(isWanted: (item: Item) => boolean): boolean {
    const itemCursor = this.items.findIndex(isWanted);
    if (itemCursor >= 0) this.update({ itemCursor, focus: 'outline' });
    return itemCursor >= 0;
  }

  /** Undefined while it runs. It runs again after each save. */
  benchResult(status: GroupStatus, input: BenchInput): Line | undefined {
    if (this.benchRun?.status === status && this.benchRun.input === input) return this.benchRun.text;
    const run: NonNullable<typeof this.benchRun> = { status, input };
    this.benchRun = run;
    const work = async (): Promise<void> => {
      run.text = await benchText(this.reading.library, status.group, input, () => this.benchRun !== run);
    };
    this.workbench.inBackground(work());
    return undefined;
  }
}
