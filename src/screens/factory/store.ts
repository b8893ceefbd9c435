import type { Destination } from '../../base/inbox-item.ts';
import type { FactorySnapshot } from '../../factory/inbox.ts';
import { type IssueStatus, stageName } from '../../factory/issue-status.ts';
import { postsOf, type Spec } from '../../factory/thread/spec.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import type { PaneStore } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { ScreenStore } from '../screen-store.ts';
import type { Copyable, Workbench } from '../workbench.ts';
import { PullDiffs } from './pull-diffs.ts';

export const VIEWS = ['Spec', 'Changes', 'Thread', 'Pull request', 'Runs'] as const;
export type ViewName = (typeof VIEWS)[number];

/** While the screen is shown, the forge is asked more often than the inbox needs. */
const ASK_EVERY_MS = { working: 1500, idle: 5000 };

const numberOf = ({ thread }: IssueStatus): number => thread.issue.number;
const isAtWork = ({ stage }: IssueStatus): boolean => stage === 'planning' || stage === 'building';

function textOfIssue(status: IssueStatus): string {
  const { thread, summary } = status;
  const posts = postsOf(thread).flatMap(({ user, body }) => [user.login, body]);
  return [`#${numberOf(status)}`, stageName(status), thread.issue.title, summary, ...posts].join('\n');
}

export class FactoryStore extends ScreenStore<'list' | 'detail'> {
  override readonly actsElsewhere = true;
  /** This is undefined until the forge has answered. */
  snapshot: FactorySnapshot | undefined;
  readonly detail = new Scroller();
  readonly diffs = new PullDiffs(this);
  /** These texts were written and not sent. Each is kept by its issue and kind, and the next edit starts from it. */
  readonly unsaved = new Map<string, { text: string; base: string }>();
  /** For each issue, this is the spec that was seen before the current one. The forge keeps no text that was edited. */
  readonly replaced = new Map<number, Spec>();
  readonly list: ListStore<IssueStatus> = new ListStore(this, {
    items: () => this.snapshot?.statuses ?? [],
    idOf: (status) => String(numberOf(status)),
    textOf: textOfIssue,
    nameOf: (status) => `#${numberOf(status)} ${status.thread.issue.title}`,
    onSelect: () => this.showDetail(),
  });
  /** Until the person chooses a view, each issue shows the one that its stage calls for. */
  private chosenView: ViewName | undefined;
  /** This issue is selected as soon as the forge has answered. */
  private wanted: number | undefined;
  private shown = '';
  private askedAt = 0;

  constructor(workbench: Workbench) {
    super(workbench, 'list');
    this.ask();
  }

  get selected(): IssueStatus | undefined {
    return this.list.selected;
  }

  get view(): ViewName {
    const { chosenView, selected } = this;
    if (chosenView || !selected) return chosenView ?? 'Thread';
    if (selected.stage === 'review') return 'Pull request';
    if (isAtWork(selected)) return 'Runs';
    return selected.stage === 'spec' && selected.specSearch.spec?.block ? 'Spec' : 'Thread';
  }

  paneOrder(): FactoryStore['focus'][] {
    return this.snapshot?.statuses.length ? ['list', 'detail'] : [];
  }

  paneStore(name: FactoryStore['focus']): PaneStore {
    return this[name];
  }

  chooseView(view: ViewName | undefined): void {
    this.chosenView = view;
    this.showDetail();
  }

  /** Asks the forge now. No key waits for the answer. */
  ask(doneMessage?: string): void {
    this.askedAt = Infinity;
    const answered = this.workbench.disk.factory.fresh().finally(() => {
      this.askedAt = Date.now();
      this.follow();
      const problem = this.snapshot?.problem;
      if (doneMessage) this.workbench.notify(problem?.message ?? doneMessage, problem ? 'bad' : 'dim');
    });
    this.workbench.inBackground(answered);
  }

  override arrive(destination: Destination): void {
    if (destination.to !== 'factory') return;
    this.wanted = destination.issue;
    this.list.setQuery('');
    this.setFocus('list');
    this.selectWanted();
    this.chooseView(undefined);
  }

  override tick(): void {
    const { board, problem, statuses = [] } = this.snapshot ?? {};
    const pause = ASK_EVERY_MS[statuses.some(isAtWork) ? 'working' : 'idle'];
    if (board && !problem && Date.now() - this.askedAt > pause) this.ask();
    super.tick();
  }

  override copyables(): Copyable[] {
    const { selected } = this;
    return [
      { label: 'Address', text: selected?.thread.issue.html_url },
      { label: 'Command', text: selected && `tend factory spec ${numberOf(selected)}` },
    ];
  }

  override hasUnsavedWork(): boolean {
    return this.unsaved.size > 0;
  }

  /** The liveStamp follows the clock of a run that is under way. */
  protected override liveStamp(): string {
    return this.selected?.activity ? String(Math.floor(Date.now() / 1000)) : '';
  }

  protected inputs(): unknown[] {
    return [this.workbench.disk.factory.snapshot];
  }

  protected reload(): void {
    const earlierSpecs = new Map(this.snapshot?.statuses.map((status) => [numberOf(status), status.specSearch.spec]));
    this.snapshot = this.workbench.disk.factory.snapshot;
    for (const status of this.snapshot?.statuses ?? []) {
      const old = earlierSpecs.get(numberOf(status));
      const { spec } = status.specSearch;
      if (old && spec && old.sha256 !== spec.sha256) this.replaced.set(numberOf(status), old);
    }
    this.list.reload();
    this.selectWanted();
    this.showDetail();
  }

  protected summary(): Line {
    const { snapshot, selected } = this;
    if (snapshot?.isSample) return prose('Sample threads: no forge is set. Press `C` to connect one.', 'strong');
    if (snapshot?.problem && snapshot.statuses.length > 0)
      return [span(`Not up to date: ${snapshot.problem.message}`, 'bad')];
    return selected ? [span(selected.summary, 'dim')] : [];
  }

  private selectWanted(): void {
    this.list.selectWhere((status) => numberOf(status) === this.wanted);
    if (this.snapshot) this.wanted = undefined;
  }

  private showDetail(): void {
    const { selected, view } = this;
    const shown = `${selected && numberOf(selected)} ${view}`;
    if (shown !== this.shown) this.detail.reset();
    this.shown = shown;
    if (selected && view === 'Pull request') this.diffs.load(selected);
    this.changed();
  }
}
