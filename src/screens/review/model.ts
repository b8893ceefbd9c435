import type { Review } from '../../engine/annotations/review/review.ts';
import { splitPath } from '../../engine/annotations/store/field-path.ts';
import { cycleItem } from '../../ui/bindings.ts';
import { cursorAfter } from '../../ui/list.ts';
import { clamp, type Motion, Scroller } from '../../ui/scroller.ts';
import { otherConflicts, type Snapshot } from '../../workspace/snapshot.ts';
import type { Workbench } from '../screen.ts';
import { type Item, idOf, mergedItems, reviewItem } from './items.ts';
import { filtered, INITIAL_STATE, type PaneName, type ReviewState } from './state.ts';

/** The Review screen's state, with the lists that follow from it and from the disk. Keys and view both work on this. */
export class ReviewModel {
  readonly workbench: Workbench;
  readonly scrollers = {
    files: new Scroller(),
    list: new Scroller(),
    ours: new Scroller(),
    theirs: new Scroller(),
    base: new Scroller(),
    result: new Scroller(),
    source: new Scroller(),
  };
  state = INITIAL_STATE;
  reviews: Item[] = [];
  merged: Item[] = [];
  /** The rows of the list: reviews or merged notes, filtered. */
  items: Item[] = [];
  /** Other files in conflict. */
  files: string[] = [];
  private followed: Snapshot | undefined;

  constructor(workbench: Workbench) {
    this.workbench = workbench;
  }

  get snapshot(): Snapshot {
    return this.workbench.disk.snapshot;
  }

  get listsMerged(): boolean {
    return this.state.showsMerged || this.reviews.length === 0;
  }

  get selected(): Item | undefined {
    const held = (this.state.editing ?? this.state.combining)?.review;
    const item = this.items[this.state.cursor];
    return held && held !== item?.review ? reviewItem(held) : item;
  }

  get review(): Review | undefined {
    return this.state.focus === 'files' ? undefined : this.selected?.review;
  }

  get file(): string | undefined {
    return this.state.focus === 'files' ? this.files[this.state.fileCursor] : undefined;
  }

  /** The file in conflict that is selected, or the file of the selected note. */
  get sourceFile(): string | undefined {
    return this.file ?? (this.selected && this.workbench.disk.sources?.fileOf(this.selected.nodeId));
  }

  /** The export that the selected review is about. */
  get exportName(): string | undefined {
    return splitPath(this.review?.field ?? '')[1];
  }

  /** In the order of Tab. */
  get panes(): PaneName[] {
    const { isZoomed, showsBase } = this.state;
    const comparison: PaneName[] = this.selected ? ['sides', ...(showsBase ? (['base'] as const) : []), 'result'] : [];
    if (isZoomed || this.state.combining) return comparison;
    return [
      ...(this.files.length > 0 ? (['files'] as const) : []),
      'list',
      ...comparison,
      ...(this.selected ? (['source'] as const) : []),
    ];
  }

  update(changes: Partial<ReviewState>): void {
    const [before, shownBefore] = [this.state, this.shown()];
    this.state = { ...before, ...changes };
    if (this.state.filter !== before.filter || this.state.showsMerged !== before.showsMerged) this.relist();
    if (before.combining && !this.state.combining && !this.state.isZoomed)
      this.state = { ...this.state, focus: 'list' };
    if (!this.selected) this.state = { ...this.state, isZoomed: false };
    if (!this.panes.includes(this.state.focus))
      this.state = { ...this.state, focus: this.state.isZoomed ? 'sides' : 'list' };
    if (this.shown() !== shownBefore) this.rewind();
  }

  follow(): void {
    const { snapshot, followed } = this;
    if (snapshot === followed) return;
    const [known, shownBefore] = [new Set(this.reviews.map(({ id }) => id)), this.shown()];
    this.followed = snapshot;
    this.files = otherConflicts(snapshot);
    this.reviews = snapshot.reviews.map(reviewItem);
    if (snapshot.working !== followed?.working) this.merged = mergedItems(snapshot.working);
    const combined = this.state.combining?.review;
    if (combined && !snapshot.reviews.some(({ key }) => key === combined.key)) this.update({ combining: undefined });
    this.relist();
    // An undo shows the review that it brought back. A review that someone else caused moves nothing.
    const returned = this.items.findIndex(({ id, review }) => review && !known.has(id));
    const showsReturned = returned >= 0 && (this.workbench.isUndoing || known.size === 0);
    this.update({
      cursor: showsReturned ? returned : this.state.cursor,
      fileCursor: clamp(this.state.fileCursor, 0, this.files.length - 1),
    });
    if (this.shown() !== shownBefore) this.rewind();
  }

  move(motion: Motion): void {
    const { focus, cursor, fileCursor, combining } = this.state;
    const moved = (from: number, count: number, scroller: Scroller): number =>
      scroller.cursorAfterMotion(from, motion, count);
    const { scrollers } = this;
    if (combining && focus === 'sides') {
      this.update({
        combining: {
          ...combining,
          cursor: moved(combining.cursor, combining.combination.parts.length, scrollers.ours),
        },
      });
    } else if (focus === 'list') this.update({ cursor: moved(cursor, this.items.length, scrollers.list) });
    else if (focus === 'files') this.update({ fileCursor: moved(fileCursor, this.files.length, scrollers.files) });
    else
      for (const scroller of focus === 'sides' ? [scrollers.ours, scrollers.theirs] : [scrollers[focus]])
        scroller.move(motion);
  }

  focusNext(step: number): void {
    const { panes } = this;
    this.update({ focus: cycleItem(panes, this.state.focus, step) ?? 'list' });
  }

  hasUnsavedWork(): boolean {
    return (
      this.state.editing !== undefined ||
      this.snapshot.reviews.some((review) => this.state.drafts.get(idOf(review))?.kind === 'draft')
    );
  }

  private shown(): string {
    return `${this.file ?? this.selected?.id} ${this.state.combining !== undefined} ${this.state.editing !== undefined}`;
  }

  private rewind(): void {
    for (const name of ['ours', 'theirs', 'base', 'result', 'source'] as const) this.scrollers[name].reset();
  }

  private relist(): void {
    const before = this.items;
    this.items = filtered(this.listsMerged ? this.merged : this.reviews, this.state.filter);
    const isSameList = before.length > 0 && Boolean(before[0]?.review) === Boolean(this.items[0]?.review);
    this.state = { ...this.state, cursor: isSameList ? cursorAfter(this.state.cursor, before, this.items) : 0 };
  }
}
