import { type RemainingStep, remainingSteps } from '../../base/git/remaining.ts';
import type { Destination } from '../../base/inbox-item.ts';
import { LeftReviews } from '../../engine/annotations/review/left.ts';
import type { Review } from '../../engine/annotations/review/review.ts';
import { idOf } from '../../engine/annotations/review/review.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import { clamp, type Motion, type PaneStore, stepOf } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import type { Line } from '../../ui/text/line.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { ScreenStore } from '../screen-store.ts';
import { stampOfSource } from '../shared/source.ts';
import type { Copyable, Offer, Typing, Workbench } from '../workbench.ts';
import { AnswerList } from './answer-list.ts';
import { Authors } from './authors.ts';
import { isPickingOf } from './code/picking.ts';
import { inlineEditing, overtakenReview, typedTexts } from './fields/editing.ts';
import { ForecastList } from './forecast-list.ts';
import { summaryOf } from './guidance.ts';
import type { Actions, ItemView } from './item-view.ts';
import { conflictItems, type Item, itemsOfPair, mergedItems, reviewItem, textOfItem } from './items.ts';
import { actionsOf, viewOf } from './kinds.ts';
import { SideEdits } from './side-edits.ts';
import { FIRST_STATE, type ListName, type ReviewState } from './state.ts';

export type PaneName = 'list' | 'sides' | 'base' | 'result' | 'source';

/** What git is asked about a review is asked for this many on either side of the cursor at once. */
const NEARBY = 40;

export class ReviewStore extends ScreenStore<PaneName> {
  state = FIRST_STATE;
  /** These wait for an answer: the conflicts in files first, then the reviews, and last those that are left for their owners. */
  open: Item[] = [];
  merged: Item[] = [];
  remaining: RemainingStep[] = [];
  readonly answers = new AnswerList();
  readonly forecast = new ForecastList();
  readonly sideEdits = new SideEdits();
  readonly authors = new Authors();
  readonly left: LeftReviews;
  readonly scrollers = {
    ours: new Scroller(),
    theirs: new Scroller(),
    base: new Scroller(),
    result: new Scroller(),
    source: new Scroller(),
    remaining: new Scroller(),
  };
  readonly list: ListStore<Item> = new ListStore(this, {
    items: () => this.listedItems(),
    idOf: ({ id }) => id,
    textOf: (item) => textOfItem(item, this.snapshot.working),
    nameOf: (item) => (item.kind === 'field' ? item.nodeId : item.subject),
    onSelect: () => this.update({}),
  });
  protected override readonly keepsSummary = true;
  private loaded: Snapshot | undefined;
  private shownList = '';
  private shownItem = '';
  private current: { version: number; item: Item | undefined; view?: ItemView; actions?: Actions } | undefined;

  constructor(workbench: Workbench) {
    super(workbench, 'list');
    this.left = new LeftReviews(workbench.disk.snapshot.repo);
    this.scrollers.ours.linkWith(this.scrollers.theirs);
  }

  get snapshot(): Snapshot {
    return this.workbench.disk.snapshot;
  }

  get isMerging(): boolean {
    const { git, working } = this.snapshot;
    return git.operation !== undefined || git.unmerged.length > 0 || working?.unwritten !== undefined;
  }

  /** With nothing open, a merge shows its answers, and a repository that is at rest shows its forecast. */
  get listName(): ListName {
    const { wantedList } = this.state;
    if (wantedList !== 'open' || this.open.length > 0) return wantedList;
    return this.isMerging ? 'answers' : 'forecast';
  }

  get selected(): Item | undefined {
    const held = (this.state.editing ?? this.state.combining)?.review;
    const item = this.list.selected;
    return held && (item?.kind !== 'field' || held !== item.review) ? reviewItem(held) : item;
  }

  /** This is the selected review, if it is open. */
  get review(): Review | undefined {
    const item = this.selected;
    return item?.kind === 'field' && item.standing === 'open' ? item.review : undefined;
  }

  get isPicking(): boolean {
    return Boolean(this.state.combining ?? this.state.picking);
  }

  get view(): ItemView | undefined {
    const current = this.currentSelection();
    current.view ??= current.item && viewOf(this, current.item);
    return current.view;
  }

  get actions(): Actions {
    const current = this.currentSelection();
    current.actions ??= current.item ? actionsOf(this, current.item) : {};
    return current.actions;
  }

  paneOrder(): PaneName[] {
    const { sides, base, result, source } = this.view ?? {};
    const shown = { list: true, sides, base: this.state.showsBase && base, result, source };
    const names: PaneName[] =
      this.state.isZoomed || this.isPicking
        ? ['sides', 'base', 'result']
        : ['list', 'sides', 'base', 'result', 'source'];
    return names.filter((name) => shown[name]);
  }

  paneStore(name: PaneName): PaneStore {
    return name === 'list' ? this.list : this.scrollers[name === 'sides' ? 'ours' : name];
  }

  update(changes: Partial<ReviewState>, focus = this.focus): void {
    const wasPicking = this.isPicking;
    const before = this.state;
    this.state = { ...before, ...changes };
    if (this.state.overtaken !== before.overtaken) this.relistOpen();
    else if (this.state.wantedList !== before.wantedList || this.state.pair !== before.pair) this.relist();
    if (this.state.picking && !isPickingOf(this.state.picking, this.selected))
      this.state = { ...this.state, picking: undefined };
    this.changed();
    if (this.state.isZoomed && !this.view?.sides) this.state = { ...this.state, isZoomed: false };
    const hasStoppedPicking = wasPicking && !this.isPicking && !this.state.isZoomed;
    const fallback = this.state.isZoomed ? 'sides' : 'list';
    this.focus = hasStoppedPicking || (focus !== fallback && !this.paneOrder().includes(focus)) ? fallback : focus;
    this.rewindIfOtherShown();
  }

  override setFocus(name: PaneName): void {
    this.update({}, name);
  }

  /** Shows the whole list of what is open, at the first wanted item, and nothing else that the person had opened. */
  showOpen(isWanted?: (item: Item) => unknown): void {
    this.list.setQuery('');
    this.update({ wantedList: 'open', pair: undefined, isZoomed: false }, 'list');
    if (isWanted) this.list.selectWhere(isWanted);
  }

  async showList(wantedList: ListName): Promise<void> {
    if (wantedList === 'answers') await this.answers.load(this.snapshot);
    this.update({ wantedList, pair: undefined, isZoomed: false }, 'list');
  }

  /** Finishes a key that answered something, so that its frame already has the list that follows. */
  async afterAnswer(): Promise<void> {
    if (this.list.items.length === 0) this.list.setQuery('');
    await this.loadList();
  }

  async loadForecast(): Promise<void> {
    if (await this.forecast.load(this.snapshot.repo)) this.relist();
  }

  relistOpen(): void {
    const { conflicts, git, working, reviews } = this.snapshot;
    const { overtaken } = this.state;
    const askedAgain = working ? [...overtaken.values()].map((edit) => overtakenReview(working, edit)) : [];
    const others = reviews.filter((review) => !overtaken.has(idOf(review)));
    const isLeft = (review: Review): number => Number(this.left.has(review));
    this.open = [
      ...conflictItems(
        conflicts.filter(({ state }) => state !== 'done'),
        'open',
        git.operation,
      ),
      ...[...askedAgain, ...others.sort((a, b) => isLeft(a) - isLeft(b))].map((review) => reviewItem(review)),
    ];
    this.relist();
  }

  override arrive({ to }: Destination): void {
    this.showOpen(({ kind }) => (kind === 'field') === (to === 'review'));
  }

  override move(motion: Motion): void {
    const { combining, picking } = this.state;
    const count = combining?.combination.parts.length ?? picking?.lines.length;
    if (count === undefined || this.focus !== 'sides') {
      super.move(motion);
      return;
    }
    const { ours, theirs } = this.scrollers;
    const cursor = clamp(((combining ?? picking)?.cursor ?? 0) + stepOf(motion, ours.shown.height), 0, count - 1);
    for (const side of [ours, theirs]) side.followCursor();
    this.update({ combining: combining && { ...combining, cursor }, picking: picking && { ...picking, cursor } });
  }

  override whyNoQuery(): string | undefined {
    return this.isPicking ? 'Save or leave the combination first' : undefined;
  }

  /** Looks up who wrote the sides and what they changed, and works out the marks of the items on either side, so that moving to one does not have to. */
  override prepare(): void {
    const { workbench, snapshot, selected, authors } = this;
    if (selected && authors.isPending(selected) && !authors.isLoading)
      workbench.inBackground(authors.load(snapshot, selected, this.nearbyItems()).finally(() => this.changed()));
    this.loadSideEdits();
    if (this.isPicking || this.state.editing) return;
    const { items, cursor } = this.list;
    for (const item of [1, -1].flatMap((step) => items[cursor + step] ?? [])) viewOf(this, item).prepare?.();
  }

  override tick(): void {
    super.tick();
    const { workbench, snapshot, listName } = this;
    if (listName === 'answers' && this.answers.isDue(snapshot)) workbench.inBackground(this.loadList());
    if (listName === 'forecast' && this.forecast.isDue) workbench.inBackground(this.loadForecast());
  }

  override isFillingIn(): boolean {
    const { selected, authors, listName, forecast } = this;
    return (
      this.sideEdits.isLoading ||
      (selected !== undefined && authors.isPending(selected)) ||
      (listName === 'forecast' && !forecast.hasLoaded)
    );
  }

  override offers(): Offer[] {
    const { review, workbench } = this;
    if (!review || review.hasNoMarker) return [];
    const task = async () =>
      (await import('../../agents/help/annotation-tasks.ts')).reviewTask(review, () => workbench.disk.freshStore());
    return [{ label: 'Propose one text for both sides', task }];
  }

  override copyables(): Copyable[] {
    return this.view?.copyables() ?? [];
  }

  override typedTexts(): string[] {
    return typedTexts(this);
  }

  override hasUnsavedWork(): boolean {
    const { editing, drafts, overtaken } = this.state;
    const hasDraft = this.snapshot.reviews.some((review) => drafts.get(idOf(review))?.kind === 'draft');
    return editing !== undefined || overtaken.size > 0 || hasDraft;
  }

  protected override ownTyping(): Typing | undefined {
    return inlineEditing(this);
  }

  protected override liveStamp(): string {
    return stampOfSource(this.snapshot.repo, this.view?.source?.file);
  }

  protected inputs(): unknown[] {
    const { snapshot, sources, canStage, isSearchingHistory } = this.workbench.disk;
    return [snapshot, sources, canStage, isSearchingHistory];
  }

  protected reload(): void {
    if (this.snapshot !== this.loaded) this.adopt(this.snapshot, this.loaded);
  }

  protected summary(): Line {
    return summaryOf(this);
  }

  private adopt(snapshot: Snapshot, previous: Snapshot | undefined): void {
    const { repo, git, working, reviews } = snapshot;
    const known = new Set(this.open.map(({ id }) => id));
    this.loaded = snapshot;
    this.remaining = git.operation ? remainingSteps(repo, git.operation) : [];
    if (working !== previous?.working) this.merged = mergedItems(working);
    if (git.position !== previous?.git.position) this.answers.items = [];
    this.relistOpen();
    // An undo shows the question that it brought back. One that someone else caused moves nothing.
    if (this.workbench.isUndoing || known.size === 0)
      this.list.selectWhere(({ id, standing }) => standing === 'open' && !known.has(id));
    const combined = this.state.combining?.review;
    const isCombinedGone = combined && !combined.hasNoMarker && !reviews.some(({ key }) => key === combined.key);
    this.update(isCombinedGone ? { combining: undefined } : {});
  }

  private nearbyItems(): Item[] {
    const { items, cursor } = this.list;
    return items.slice(Math.max(0, cursor - NEARBY), cursor + NEARBY);
  }

  private loadSideEdits(): void {
    const { workbench, snapshot, list, sideEdits } = this;
    const { sources } = workbench.disk;
    if (!sources || !sideEdits.isDue(sources, list.items.slice(list.cursor, list.cursor + 2))) return;
    workbench.inBackground(
      sideEdits.load(snapshot.repo, sources, this.nearbyItems()).then((hasFound) => hasFound && this.changed()),
    );
  }

  private async loadList(): Promise<void> {
    if (this.listName !== 'answers') return;
    await this.answers.load(this.snapshot);
    const isFirst = this.list.cursor === 0;
    this.relist();
    if (isFirst && this.listName === 'answers') this.list.select(0);
  }

  private listedItems(): Item[] {
    const { listName, state } = this;
    if (listName === 'open') return this.open;
    if (listName === 'answers') return [...this.answers.items, ...this.merged];
    return state.pair ? itemsOfPair(state.pair) : this.forecast.items;
  }

  private relist(): void {
    const shown = `${this.listName} ${this.state.pair !== undefined}`;
    const isOtherList = shown !== this.shownList;
    this.shownList = shown;
    this.list.reload();
    if (isOtherList) this.list.select(0);
  }

  /** The view and the actions are asked for many times in each frame, so they are kept until the store changes. */
  private currentSelection(): NonNullable<ReviewStore['current']> {
    if (this.current?.version !== this.version) this.current = { version: this.version, item: this.selected };
    return this.current;
  }

  private rewindIfOtherShown(): void {
    const shown = `${this.listName} ${this.selected?.id} ${this.isPicking} ${this.state.editing !== undefined}`;
    if (shown !== this.shownItem) for (const scroller of Object.values(this.scrollers)) scroller.reset();
    this.shownItem = shown;
  }
}
