import type { Destination } from '../../base/inbox-item.ts';
import { shellQuote } from '../../base/text.ts';
import type { Review } from '../../engine/annotations/review/review.ts';
import { splitPath } from '../../engine/annotations/store/field-path.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import { clamp, type Motion, type PaneStore, stepOf } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import type { Line } from '../../ui/text/line.ts';
import { otherConflicts, type Snapshot } from '../../workspace/snapshot.ts';
import { ScreenStore } from '../screen-store.ts';
import { stampOfSource } from '../shared/source.ts';
import type { Copyable, Offer, Typing, Workbench } from '../workbench.ts';
import { copyablesOf, prepareNeighbours } from './comparison.ts';
import { inlineEditing, typedTexts } from './editing.ts';
import { summaryOf } from './guidance.ts';
import { type Item, idOf, mergedItems, reviewItem, textOfItem } from './items.ts';
import type { ReviewState } from './results.ts';

export type PaneName = 'files' | 'list' | 'sides' | 'base' | 'result' | 'source';

export class ReviewStore extends ScreenStore<PaneName> {
  state: ReviewState = { showsMerged: false, showsBase: false, isZoomed: false, drafts: new Map() };
  reviews: Item[] = [];
  merged: Item[] = [];
  readonly scrollers = {
    ours: new Scroller(),
    theirs: new Scroller(),
    base: new Scroller(),
    result: new Scroller(),
    source: new Scroller(),
  };
  /** This lists the reviews, or the annotations that were merged without one. */
  readonly list: ListStore<Item> = new ListStore(this, {
    items: () => (this.listsMerged ? this.merged : this.reviews),
    idOf: ({ id }) => id,
    textOf: (item) => textOfItem(item, this.snapshot.working),
    nameOf: ({ nodeId }) => nodeId,
    onSelect: () => this.rewindIfOtherShown(),
  });
  /** This lists the other files that are in conflict. */
  readonly files: ListStore<{ path: string }> = new ListStore(this, {
    items: () => otherConflicts(this.snapshot).map((path) => ({ path })),
    idOf: ({ path }) => path,
    textOf: ({ path }) => path,
    nameOf: ({ path }) => path,
    onSelect: () => this.rewindIfOtherShown(),
  });
  protected override readonly keepsSummary = true;
  private loaded: Snapshot | undefined;
  private shown = '';

  constructor(workbench: Workbench) {
    super(workbench, 'list');
    this.scrollers.ours.linkWith(this.scrollers.theirs);
  }

  get snapshot(): Snapshot {
    return this.workbench.disk.snapshot;
  }

  get listsMerged(): boolean {
    return this.state.showsMerged || this.reviews.length === 0;
  }

  get hasFiles(): boolean {
    return this.files.items.length > 0 || this.files.query !== '';
  }

  get selected(): Item | undefined {
    const held = (this.state.editing ?? this.state.combining)?.review;
    const item = this.list.selected;
    return held && held !== item?.review ? reviewItem(held) : item;
  }

  get review(): Review | undefined {
    return this.focus === 'files' ? undefined : this.selected?.review;
  }

  get file(): string | undefined {
    return this.focus === 'files' ? this.files.selected?.path : undefined;
  }

  /** This is the selected file in conflict, or else the file of the selected annotation. */
  get sourceFile(): string | undefined {
    return this.file ?? (this.selected && this.workbench.disk.sources?.fileOf(this.selected.nodeId));
  }

  /** This is the export that the selected review is about. */
  get exportName(): string | undefined {
    return splitPath(this.review?.field ?? '')[1];
  }

  paneOrder(): PaneName[] {
    const { isZoomed, showsBase, combining } = this.state;
    const base: PaneName[] = showsBase ? ['base'] : [];
    const comparison: PaneName[] = this.selected ? ['sides', ...base, 'result'] : [];
    if (isZoomed || combining) return comparison;
    const files: PaneName[] = this.hasFiles ? ['files'] : [];
    const source: PaneName[] = this.selected ? ['source'] : [];
    return [...files, 'list', ...comparison, ...source];
  }

  paneStore(name: PaneName): PaneStore {
    if (name === 'list' || name === 'files') return this[name];
    return this.scrollers[name === 'sides' ? 'ours' : name];
  }

  update(changes: Partial<ReviewState>, focus = this.focus): void {
    const before = this.state;
    this.state = { ...before, ...changes };
    if (this.state.showsMerged !== before.showsMerged) this.relist();
    if (!this.selected) this.state.isZoomed = false;
    const hasStoppedCombining = before.combining && !this.state.combining && !this.state.isZoomed;
    const fallback = this.state.isZoomed ? 'sides' : 'list';
    this.focus = hasStoppedCombining || !this.paneOrder().includes(focus) ? fallback : focus;
    this.rewindIfOtherShown();
    this.changed();
  }

  override setFocus(name: PaneName): void {
    this.update({}, name);
  }

  /** Shows the whole list of reviews, and nothing else that the person had opened. */
  startOver(focus: PaneName = 'list'): void {
    this.list.setQuery('');
    this.update({ showsMerged: false, isZoomed: false }, focus);
  }

  override arrive({ to }: Destination): void {
    this.startOver(to === 'conflicts' ? 'files' : 'list');
  }

  override move(motion: Motion): void {
    const { combining } = this.state;
    if (!combining || this.focus !== 'sides') {
      super.move(motion);
      return;
    }
    const { ours, theirs } = this.scrollers;
    const cursor = clamp(
      combining.cursor + stepOf(motion, ours.shown.height),
      0,
      combining.combination.parts.length - 1,
    );
    for (const side of [ours, theirs]) side.followCursor();
    this.update({ combining: { ...combining, cursor } });
  }

  override whyNoQuery(): string | undefined {
    return this.state.combining && 'Save or leave the combination first';
  }

  override prepare(): void {
    prepareNeighbours(this);
  }

  override offers(): Offer[] {
    const { review, workbench } = this;
    if (!review) return [];
    const task = async () =>
      (await import('../../agents/help/annotation-tasks.ts')).reviewTask(review, () => workbench.disk.freshStore());
    return [{ label: 'Propose one text for both sides', task }];
  }

  override copyables(): Copyable[] {
    const { review, selected, sourceFile, file } = this;
    const command = review && `tend annotations resolve ${shellQuote(review.nodeId)} ${shellQuote(review.field)}`;
    return [
      ...(selected && !file ? copyablesOf(this, selected) : []),
      { label: 'Path', text: sourceFile },
      { label: 'Command', text: command },
    ];
  }

  override typedTexts(): string[] {
    return typedTexts(this);
  }

  override hasUnsavedWork(): boolean {
    const { editing, drafts } = this.state;
    return editing !== undefined || this.snapshot.reviews.some((review) => drafts.get(idOf(review))?.kind === 'draft');
  }

  protected override ownTyping(): Typing | undefined {
    return inlineEditing(this);
  }

  protected override liveStamp(): string {
    return stampOfSource(this.snapshot.repo, this.sourceFile);
  }

  protected inputs(): unknown[] {
    const { snapshot, sources, canStage, isSearchingHistory } = this.workbench.disk;
    return [snapshot, sources, canStage, isSearchingHistory];
  }

  protected reload(): void {
    const { snapshot, loaded } = this;
    if (snapshot === loaded) return;
    const known = new Set(this.reviews.map(({ id }) => id));
    this.loaded = snapshot;
    this.reviews = snapshot.reviews.map(reviewItem);
    if (snapshot.working !== loaded?.working) this.merged = mergedItems(snapshot.working);
    this.files.reload();
    this.relist();
    // An undo shows the review that it brought back. A review that someone else caused moves nothing.
    if (this.workbench.isUndoing || known.size === 0)
      this.list.selectWhere(({ id, review }) => review && !known.has(id));
    const combined = this.state.combining?.review;
    const isCombinedGone = combined && !snapshot.reviews.some(({ key }) => key === combined.key);
    this.update(isCombinedGone ? { combining: undefined } : {});
  }

  protected summary(): Line {
    return summaryOf(this);
  }

  private relist(): void {
    const listedReviews = (): boolean => Boolean(this.list.items[0]?.review);
    const before = listedReviews();
    this.list.reload();
    if (listedReviews() !== before) this.list.select(0);
  }

  private rewindIfOtherShown(): void {
    const { combining, editing } = this.state;
    const shown = `${this.file ?? this.selected?.id} ${combining !== undefined} ${editing !== undefined}`;
    if (shown !== this.shown) for (const scroller of Object.values(this.scrollers)) scroller.reset();
    this.shown = shown;
  }
}
