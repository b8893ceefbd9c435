import type { FactorySnapshot } from '../../factory/inbox.ts';
import type { IssueStatus } from '../../factory/issue-status.ts';
import { stageName } from '../../factory/issue-status.ts';
import type { Spec } from '../../factory/thread/spec.ts';
import { cursorAfter } from '../../ui/list.ts';
import { type Motion, Scroller } from '../../ui/scroller.ts';
import { matches } from '../../ui/text-field.ts';
import type { FilterState } from '../filter.ts';
import type { Workbench } from '../screen.ts';
import { PullDiffs } from './pull-diffs.ts';

export const VIEWS = ['Spec', 'Changes', 'Thread', 'Pull request', 'Runs'] as const;
export type ViewName = (typeof VIEWS)[number];

/** While the screen is on show, the forge is asked more often than the inbox needs. */
const LOOK_MS = { working: 1500, idle: 5000 };

export interface FactoryState extends FilterState {
  /** Until one is chosen, each issue shows the view that its stage calls for. */
  view: ViewName | undefined;
  focus: 'list' | 'detail';
  cursor: number;
}

const withIds = (rows: IssueStatus[]): { id: string }[] =>
  rows.map(({ thread }) => ({ id: String(thread.issue.number) }));

export class FactoryModel {
  readonly workbench: Workbench;
  readonly scrollers = { list: new Scroller(), detail: new Scroller() };
  readonly diffs = new PullDiffs(this);
  /** What was written and not sent, by issue and kind. The next edit starts from it. */
  readonly unsaved = new Map<string, { text: string; base: string }>();
  /** By issue, the spec that was seen before the current one. The forge keeps no text that was edited. */
  readonly replaced = new Map<number, Spec>();
  state: FactoryState = { view: undefined, focus: 'list', cursor: 0, filter: '' };
  /** None until the forge has answered. */
  reading: FactorySnapshot | undefined;
  rows: IssueStatus[] = [];
  /** The issue to select once it is there. */
  private wanted: number | undefined;
  private lookedAt = 0;

  constructor(workbench: Workbench) {
    this.workbench = workbench;
  }

  get standing(): IssueStatus | undefined {
    return this.rows[this.state.cursor];
  }

  get view(): ViewName {
    const { stage, specSearch } = this.standing ?? {};
    const fitting =
      stage === 'review' ? 'Pull request' : stage === 'building' || stage === 'planning' ? 'Runs' : undefined;
    return this.state.view ?? fitting ?? (stage === 'spec' && specSearch?.spec?.block ? 'Spec' : 'Thread');
  }

  follow(): void {
    const earlier = this.reading;
    this.reading = this.workbench.disk.factory.reading;
    if (earlier !== this.reading) this.noteEdits(earlier?.statuses ?? []);
    this.update({});
    const cursor = this.rows.findIndex(({ thread }) => thread.issue.number === this.wanted);
    if (cursor >= 0) this.update({ cursor });
    if (this.reading) this.wanted = undefined;
  }

  private noteEdits(before: IssueStatus[]): void {
    const specs = new Map(before.map(({ thread, specSearch }) => [thread.issue.number, specSearch.spec]));
    for (const { thread, specSearch } of this.reading?.statuses ?? []) {
      const old = specs.get(thread.issue.number);
      if (old && specSearch.spec && old.sha256 !== specSearch.spec.sha256) this.replaced.set(thread.issue.number, old);
    }
  }

  select(issue: number | undefined): void {
    this.wanted = issue;
    this.update({ view: undefined, focus: 'list', filter: '' });
    this.follow();
  }

  update(changes: Partial<FactoryState>): void {
    const shown = (): string => `${this.standing?.thread.issue.number} ${this.view}`;
    const [before, state] = [shown(), { ...this.state, ...changes }];
    const rows = (this.reading?.statuses ?? []).filter((each) =>
      matches(`#${each.thread.issue.number} ${stageName(each)} ${each.thread.issue.title}`, state.filter),
    );
    state.cursor = changes.cursor ?? cursorAfter(this.state.cursor, withIds(this.rows), withIds(rows));
    Object.assign(this, { state, rows });
    if (shown() !== before) this.scrollers.detail.reset();
  }

  move(motion: Motion): void {
    const { focus, cursor } = this.state;
    if (focus === 'detail') this.scrollers.detail.move(motion);
    else this.update({ cursor: this.scrollers.list.cursorAfterMotion(cursor, motion, this.rows.length) });
  }

  /** Asks the forge now. No key waits for it. */
  look(done?: string): void {
    this.lookedAt = Infinity;
    this.workbench.inBackground(
      this.workbench.disk.factory.fresh().finally(() => {
        this.lookedAt = Date.now();
        this.follow();
        if (done) this.workbench.notify(this.reading?.problem?.message ?? done, this.reading?.problem ? 'bad' : 'dim');
      }),
    );
  }

  /** Changes with the clock of a run that is under way. */
  pulse(): string {
    const { board, problem, statuses = [] } = this.reading ?? {};
    const isWorking = statuses.some(({ stage }) => stage === 'planning' || stage === 'building');
    if (board && !problem && Date.now() - this.lookedAt > LOOK_MS[isWorking ? 'working' : 'idle']) this.look();
    return this.standing?.activity ? String(Math.floor(Date.now() / 1000)) : '';
  }
}
