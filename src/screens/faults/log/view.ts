import { type Conditions, choosesAll, type Filters, NO_FILTERS } from '../../../fault/viewer/conditions.ts';
import { UNKNOWN } from '../../../fault/viewer/log-index.ts';
import { nameLogs } from '../../../fault/viewer/log-names.ts';
import { OpenLog } from '../../../fault/viewer/open-log.ts';
import { isPlace, isSamePlace, offsetOf, type Place, Selection } from '../../../fault/viewer/selection.ts';
import { type Motion, type PaneStore, stepOf } from '../../../ui/stores/pane-store.ts';
import type { Viewport } from '../../../ui/stores/scroller.ts';
import { Store } from '../../../ui/stores/store.ts';
import { type Line, lineWidth, plainOf, type Size } from '../../../ui/text/line.ts';
import { LogLooks } from './looks.ts';
import { Marks } from './marks.ts';
import { LogRows } from './rows.ts';
import { Highlighter, Hops } from './search.ts';
import { type InView, type Lines, LogWindow } from './window.ts';

/** These say how the person likes logs shown, whichever log that is. */
export interface LogOptions {
  wraps: boolean;
  isFolded: boolean;
  search: string;
  /** Unless the person has chosen, files have line numbers and sessions do not. */
  hasNumbers?: boolean;
}

export interface LogOwner {
  readonly options: LogOptions;
  /** Returns the name of the fault whose published signature matches the line. */
  faultIn?(line: string): string | undefined;
  /** This is called when what the status row says has changed in the background. */
  changed(): void;
  /** This is told of a filter or a search that had to be stopped. */
  onStopped(message: string): void;
}

const isMatch = ({ tone }: Line[number]): boolean => tone === 'match' || tone === 'currentMatch';

/** Shows one log, or several merged by time. It follows the end until it is moved back, and then stays where it is. */
export class LogView extends Store implements PaneStore, Lines {
  readonly logs: OpenLog[];
  readonly looks: LogLooks[];
  readonly options: LogOptions;
  readonly window = new LogWindow(this);
  readonly marks = new Marks();
  filters = NO_FILTERS;
  /** These are all lines, for their numbers. */
  all: Selection;
  shown: Selection;
  private readonly owner: LogOwner;
  private readonly rows = new LogRows(this);
  private earlierFilters = NO_FILTERS;
  private highlighter: Highlighter;
  private matches: Hops | undefined;
  private errors: Hops | undefined;
  private countedEpoch: string;
  /** These were the ends of the logs when the view last followed them. */
  private seenEnds: number[];
  private latest: { inView: InView; viewport: Viewport } | undefined;

  constructor(paths: string[], owner: LogOwner) {
    super();
    this.owner = owner;
    this.options = owner.options;
    this.highlighter = new Highlighter(this.query);
    this.logs = nameLogs(paths).map((named) => new OpenLog(named));
    this.looks = this.logs.map((log) => new LogLooks(log));
    this.readFiles();
    this.countedEpoch = this.epoch;
    this.all = this.select(NO_FILTERS);
    this.shown = this.all;
    this.seenEnds = this.all.ends;
  }

  get paths(): string[] {
    return this.logs.map(({ path }) => path);
  }

  /** This changes when text is lost, or the files are closed. */
  get epoch(): string {
    return this.logs.map(({ epoch, file }) => `${epoch} ${file.parts.length > 0}`).join();
  }

  get query(): string {
    return this.options.search;
  }

  get showsNumbers(): boolean {
    return this.options.hasNumbers ?? !this.looks.some(({ session }) => session);
  }

  /** This is the line that keys act on. */
  get current(): Place | undefined {
    const { current } = this.window;
    return isPlace(current) ? current : undefined;
  }

  /** This counts the lines that have come since it stopped following. */
  get newLines(): number {
    const { shown, seenEnds } = this;
    if (this.window.isFollowing) return 0;
    const counts = this.looks.map(({ session }, at) => {
      const [index, seen = 0] = [shown.indexes[at], seenEnds[at]];
      if (!index || index.end <= seen) return 0;
      if (session && shown === this.all) return [...session.lines.keys()].filter((offset) => offset >= seen).length;
      return index.count - (index.countBefore(seen) ?? index.count);
    });
    return Math.max(
      0,
      counts.reduce((sum, count) => sum + count, 0),
    );
  }

  /** Looks at the files again, and takes in a change to the options. */
  refresh(): void {
    const hasChanged = this.readFiles();
    if (this.epoch !== this.countedEpoch) this.startAgain();
    this.countedEpoch = this.epoch;
    for (const selection of this.selections()) selection.refresh();
    if (this.window.isFollowing) this.seenEnds = this.all.ends;
    if (hasChanged) this.changed();
  }

  close(): void {
    for (const selection of this.selections()) selection.close();
    for (const { file } of this.logs) file.close();
  }

  heightOf(place: Place, width: number): number {
    return this.options.wraps ? this.rows.rowsOf(place, width).length : 1;
  }

  textAt(place: Place): string {
    return this.logs[place.log]?.file.lineAt(offsetOf(place)).text ?? '';
  }

  markedLineAt(place: Place): Line {
    const line = this.looks[place.log]?.lineAt(offsetOf(place)) ?? [];
    return this.highlighter.mark(line, isSamePlace(place, this.matches?.latest) ? 'currentMatch' : 'match');
  }

  faultAt(place: Place): string | undefined {
    return this.logs[place.log]?.layout === 'session' ? undefined : this.owner.faultIn?.(this.textAt(place));
  }

  /** Returns the line's number in its file, or undefined while the lines above it are being counted. */
  numberOf(place: Place): number | undefined {
    const [index, offset] = [this.all.indexes[place.log], offsetOf(place)];
    const parts = this.logs[place.log]?.file.parts ?? [];
    const part = parts.findLast(({ start }) => start <= offset);
    const earlier = part && part !== parts[0] ? index?.countBefore(part.start) : 0;
    const before = index?.countBefore(offset);
    return before === undefined || earlier === undefined ? undefined : before - earlier + 1;
  }

  /** While the lines at the cursor are being filtered, the rows of before stay. */
  viewOf(size: Size, hasFocus: boolean): Viewport {
    const inView = this.window.inView(size);
    if (inView !== UNKNOWN) this.latest = { inView, viewport: this.rows.viewport(inView, size, hasFocus) };
    return this.latest?.viewport ?? { rows: [], top: 0, total: 0 };
  }

  noteShown(size: Size): void {
    if (this.latest) this.window.noteShown(size, this.latest.inView);
  }

  /** Returns whether all lines of the first log from this offset on were on the screen when it was last drawn. */
  isInView(offset: number): boolean {
    const { spots = [] } = this.latest?.inView ?? {};
    const [first, last] = [spots[0], spots.at(-1)];
    if (!first || !last || this.shown.neighbour(last.place, 1)) return false;
    const above = this.shown.neighbour(first.place, -1);
    return !isPlace(above) || offsetOf(above) < offset;
  }

  move(motion: Motion): void {
    const { window } = this;
    if (motion === 'first') window.show({ log: -1, offsets: this.all.starts });
    else if (motion === 'last') window.follow();
    else if (motion === 'up' || motion === 'down') window.step(motion === 'up' ? -1 : 1);
    else window.scrollBy(stepOf(motion, window.size.height));
    if (motion === 'last') this.refresh();
    this.moved();
  }

  scrollBy(rows: number): void {
    this.window.scrollBy(rows);
    this.moved();
  }

  moveSideways(step: 1 | -1): void {
    const { rows, window, latest } = this;
    const isCut = latest?.viewport.rows.some((row) => lineWidth(row) > window.size.width);
    if (step < 0 || isCut) rows.column = Math.max(0, rows.column + step * Math.ceil(window.size.width / 2));
    this.changed();
  }

  /** Puts the cursor on the line, and brings a match in it into view. */
  show(place: Place): void {
    const { rows, window } = this;
    const { width } = window.size;
    this.changed();
    const line = this.markedLineAt(place);
    const at = line.findIndex(isMatch);
    const room = rows.textWidth(width);
    const lead = lineWidth(line.slice(0, Math.max(0, at)));
    rows.column = lineWidth(line.slice(0, at + 1)) < room ? 0 : Math.max(0, lead - Math.floor(room / 3));
    const row = rows.rowsOf(place, width).findIndex((each) => each.some(isMatch));
    window.show(place, Math.max(0, row));
    this.moved();
  }

  /** Takes over the filters, the marks and the place of a view whose logs are the first of this one's. */
  continueFrom({ filters, marks, logs }: LogView, current: Place | undefined): void {
    this.setFilters(filters);
    // A log that was rotated has been opened anew, with other offsets.
    const isValid = ({ log }: Place): boolean => logs[log]?.file.hasRotated === false;
    const moved = (place: Place): Place => this.all.placeOf(place.log, offsetOf(place));
    for (const mark of marks.inOrder.filter(isValid)) this.marks.toggle(moved(mark));
    if (current && isValid(current)) this.show(moved(current));
  }

  setFilters(filters: Filters): void {
    if (this.shown !== this.all) this.shown.close();
    // Filters that have not got through any text yet may be about to be stopped, so they are nothing to go back to.
    if (this.shown.progress > 0 && !this.shown.problem) this.earlierFilters = this.filters;
    this.filters = filters;
    this.shown = choosesAll(filters) ? this.all : this.select(filters);
    this.errors?.lines.close();
    this.errors = undefined;
    const wasCounting = this.matches !== undefined;
    this.setQuery(this.query);
    if (wasCounting) this.startSearch();
  }

  setQuery(query: string): void {
    if (this.query && !query) this.rows.column = 0;
    this.options.search = query;
    this.highlighter = new Highlighter(query);
    this.matches?.lines.close();
    this.matches = undefined;
    this.changed();
  }

  /** Goes to the next line that matches, round the end if need be. What is folded away is searched too. */
  async findNext(wantedStep: 1 | -1): Promise<boolean> {
    const isFirst = !this.matches?.latest;
    const matches = this.matches ?? this.startSearch();
    // From the end of a log, the nearest match is the latest.
    const step = isFirst && this.window.isFollowing ? -1 : wantedStep;
    const found = await this.hop(matches, step, { wraps: true, includesStart: isFirst });
    return found || matches !== this.matches || matches.lines.problem !== undefined;
  }

  /** Goes to the next error, and returns whether there is one. */
  findError(step: 1 | -1): Promise<boolean> {
    this.errors ??= new Hops(this.select({ ...this.filters, level: 'error', onlyFirstLines: true }, true));
    const { anchor, isFollowing } = this.window;
    // After a jump to a time or to the top, the cursor's own line may be the first error.
    return this.hop(this.errors, step, { includesStart: step > 0 ? anchor?.log === -1 : isFollowing });
  }

  matchPosition(): string | undefined {
    return this.matches?.position(this.current);
  }

  /** A log may be of any size, so only the lines in view are copied. */
  textToCopy(): string {
    const places = new Set(this.latest?.inView.spots.map(({ place }) => place));
    return Array.from(places, (place) => plainOf(this.looks[place.log]?.lineAt(offsetOf(place)) ?? [])).join('\n');
  }

  private readFiles(): boolean {
    try {
      for (const log of this.logs) log.refresh();
    } catch (error) {
      for (const { file } of this.logs) file.close();
      throw error;
    }
    return this.looks.filter((looks) => looks.refresh(this.options.isFolded)).length > 0;
  }

  private selections(): Selection[] {
    return [...new Set([this.all, this.shown, this.matches?.lines ?? [], this.errors?.lines ?? []].flat())];
  }

  private select(conditions: Conditions, isLazy = false): Selection {
    const selection: Selection = new Selection(this.logs, conditions, {
      isLazy,
      hides: (log, offset) => !conditions.search && Boolean(this.looks[log]?.hides(offset)),
      onProgress: () => this.noteProgress(selection),
    });
    return selection;
  }

  private noteProgress(selection: Selection): void {
    const { problem } = selection;
    if (problem && selection === this.shown) {
      this.setFilters(this.earlierFilters);
      this.earlierFilters = NO_FILTERS;
      this.owner.onStopped(`The filter was stopped: ${problem}`);
    } else if (problem && selection === this.matches?.lines) {
      this.setQuery('');
      this.owner.onStopped(`The search was stopped: ${problem}`);
    }
    this.changed();
    this.owner.changed();
  }

  private startSearch(): Hops {
    this.matches = new Hops(this.select({ ...this.filters, search: this.query }));
    return this.matches;
  }

  private async hop(hops: Hops, step: 1 | -1, how: Parameters<Hops['next']>[2]): Promise<boolean> {
    const { anchor } = this.window;
    const from = await this.shown.known(() => this.window.current).catch(() => undefined);
    const found = from && (await hops.next(from, step, how));
    // A person who has moved on meanwhile is not pulled back.
    if (!found || this.window.anchor !== anchor) return found !== undefined;
    const place = this.shown.placeOf(found.log, offsetOf(found));
    if (hops === this.matches && !this.markedLineAt(place).some(isMatch)) {
      this.options.isFolded = false;
      this.refresh();
    }
    this.show(place);
    return true;
  }

  private moved(): void {
    const { anchor } = this.window;
    for (const [at, { file }] of this.logs.entries()) file.keepAround(anchor?.offsets[at]);
    this.changed();
  }

  /** Text has been lost, so all that was counted is void. A paused view stays, on the text that was kept around it. */
  private startAgain(): void {
    if (this.shown !== this.all) this.all.close();
    this.shown.close();
    this.all = this.select(NO_FILTERS);
    this.setFilters(this.filters);
    this.marks.keepOnly((place) => {
      const file = this.logs[place.log]?.file;
      const isKept = file && offsetOf(place) >= file.start && offsetOf(place) < (file.parts.at(-1)?.start ?? 0);
      return isKept || file?.generation === 0;
    });
    this.seenEnds = this.logs.map(({ file }, at) => Math.min(this.seenEnds[at] ?? 0, file.parts.at(-1)?.start ?? 0));
  }
}
