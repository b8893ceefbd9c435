import type { Destination } from '../base/inbox-item.ts';
import type { FocusProps } from '../ui/components/pane.tsx';
import { cycleItem } from '../ui/input/bindings.ts';
import { QueryPrompt } from '../ui/input/query-prompt.ts';
import type { Motion, PaneStore } from '../ui/stores/pane-store.ts';
import { Store } from '../ui/stores/store.ts';
import { type Line, span } from '../ui/text/line.ts';
import type { Copyable, Frame, Offer, Typing, Workbench } from './workbench.ts';

/** Holds what every screen has: its panes, the focus, and the prompt that filters or searches the focused pane. */
export abstract class ScreenStore<PaneName extends string = string, Shell extends Frame = Workbench> extends Store {
  readonly workbench: Shell;
  /** The screen shows the code graph, which is then read even in the middle of a conflict. */
  readonly needsCode: boolean = false;
  /** The screen's keys act on a device or a forge, where undo does not reach. */
  readonly actsElsewhere: boolean = false;
  focus: PaneName;
  /** This is the list whose filter the status row always names. */
  private readonly mainPane: PaneName;
  private prompt: QueryPrompt | undefined;
  private latestInputs: unknown[] | undefined;
  private latestLiveStamp = '';

  constructor(workbench: Shell, mainPane: PaneName) {
    super();
    this.workbench = workbench;
    this.mainPane = mainPane;
    this.focus = mainPane;
  }

  /** Returns the panes that can have the focus now, in the order of Tab. */
  abstract paneOrder(): PaneName[];

  abstract paneStore(name: PaneName): PaneStore | undefined;

  /** Returns what the screen shows from the disk. It is reloaded when one of these is another object. */
  protected abstract inputs(): unknown[];

  protected abstract reload(): void;

  /** Returns the screen's own part of the status row. It is hidden behind a notice, unless `keepsSummary` says otherwise. */
  protected abstract summary(): Line;

  protected readonly keepsSummary: boolean = false;

  /** Shows the place that an inbox item names. */
  arrive?(destination: Destination): void;

  /** Returns a text that changes with what no snapshot covers, such as a source file or a countdown. */
  protected liveStamp?(): string;

  /** Does work that the next key is likely to need. It is called in the pause after a key. */
  prepare?(): void;

  /** Returns whether a part of the screen is still being looked up, although keys are answered meanwhile. */
  isFillingIn?(): boolean;

  offers?(): Offer[];

  /** Returns the paths and commands that belong to the selection. */
  copyables?(): Copyable[];

  hasUnsavedWork?(): boolean;

  /** Returns what was typed on the screen itself and is not saved. The shell writes it to a file when the program ends. */
  typedTexts?(): string[];

  /** Returns the reason why `/` cannot be used just now. */
  whyNoQuery?(): string | undefined;

  /** Returns the screen's own text field, if one has the keyboard. */
  protected ownTyping?(): Typing | undefined;

  override changed(): void {
    super.changed();
    this.workbench.changed();
  }

  /** This is the store of the pane that has the focus. A screen that shows only a message has none. */
  get focused(): PaneStore | undefined {
    return this.paneOrder().includes(this.focus) ? this.paneStore(this.focus) : undefined;
  }

  /** Esc first clears the query of such a pane. The main list's filter is left to the screen's own Esc. */
  get hasSideQuery(): boolean {
    return this.focus !== this.mainPane && Boolean(this.focused?.query);
  }

  /** Takes in a new snapshot of the repository. */
  follow(): void {
    const inputs = this.inputs();
    if (this.latestInputs?.every((input, index) => input === inputs[index])) return;
    this.latestInputs = inputs;
    this.reload();
    this.changed();
  }

  /** This is called a few times a second while the screen is shown. */
  tick(): void {
    const liveStamp = this.liveStamp?.() ?? '';
    if (liveStamp !== this.latestLiveStamp) this.changed();
    this.latestLiveStamp = liveStamp;
  }

  setFocus(name: PaneName): void {
    this.focus = name;
    this.changed();
  }

  focusNext(step: 1 | -1): void {
    this.setFocus(cycleItem(this.paneOrder(), this.focus, step));
  }

  /** Returns the props that make a `<Pane>` show and take the focus. */
  focusProps(name: PaneName): FocusProps {
    return { hasFocus: this.focus === name, onFocus: () => this.paneOrder().includes(name) && this.setFocus(name) };
  }

  move(motion: Motion): void {
    this.focused?.move(motion);
  }

  setQuery(pane: PaneStore, query: string): void {
    pane.setQuery(query);
  }

  queryNameOf(pane: PaneStore | undefined): 'search' | 'filter' {
    return pane?.findNext ? 'search' : 'filter';
  }

  openPrompt(): void {
    const pane = this.focused;
    if (!pane) return;
    this.prompt = new QueryPrompt(pane, {
      setQuery: (query) => this.setQuery(pane, query),
      findFirst: () => this.findNext(1),
      close: () => {
        this.prompt = undefined;
      },
    });
  }

  async findNext(step: 1 | -1): Promise<void> {
    const pane = this.focused;
    const query = pane?.query;
    if (query && !(await pane.findNext?.(step))) this.workbench.notify(`Found no "${query}"`);
  }

  typing(): Typing | undefined {
    return this.ownTyping?.() ?? this.prompt;
  }

  status(hasNotice: boolean): Line {
    if (this.prompt) return this.prompt.line();
    const panes = new Set([this.paneStore(this.mainPane), this.focused]);
    const queries = [...panes].flatMap((pane) => {
      const position = pane?.matchPosition?.();
      return pane?.query ? `${this.queryNameOf(pane)}: ${pane.query}${position ? ` (${position})` : ''}` : [];
    });
    const summary = hasNotice && !this.keepsSummary ? [] : this.summary();
    const separator = summary.length > 0 && queries.length > 0 ? ' · ' : '';
    return [...summary, ...(queries.length > 0 ? [span(separator + queries.join(' · '), 'dim')] : [])];
  }
}
