import { isExpected } from '../../base/errors.ts';
import { formatFinding } from '../../base/findings.ts';
import { type Commit, listCommits, shortId } from '../../base/git/objects.ts';
import type { InboxItem } from '../../base/inbox-item.ts';
import { plural, shellQuote } from '../../base/text.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import type { Motion, PaneStore } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { ScreenStore } from '../screen-store.ts';
import type { Copyable, Workbench } from '../workbench.ts';

const RECENT_COMMITS = 60;
export const SETTINGS_ITEM = 'settings';

export class InboxStore extends ScreenStore<'items' | 'details' | 'commits'> {
  readonly details = new Scroller();
  readonly list: ListStore<InboxItem> = new ListStore(this, {
    items: () => [...this.settingsItems(), ...(this.workbench.disk.inbox ?? [])],
    // The title is left out, because the count in it may change.
    idOf: ({ system, command, destination }) => `${system} ${command} ${JSON.stringify(destination)}`,
    textOf: ({ system, title, command, details }) => [system, title, command, ...details].join('\n'),
    nameOf: ({ title }) => title,
    onSelect: () => this.details.reset(),
  });
  /** This is undefined until git has answered. */
  recentCommits: Commit[] | undefined;
  commitsProblem: string | undefined;
  readonly commits: ListStore<Commit> = new ListStore(this, {
    items: () => this.recentCommits ?? [],
    idOf: ({ id }) => id,
    textOf: ({ id, author, subject }) => `${shortId(id)} ${author} ${subject}`,
    nameOf: ({ id }) => id,
  });
  private commitsStamp: string | undefined;
  private hasMoved = false;

  constructor(workbench: Workbench) {
    super(workbench, 'items');
  }

  get isEmpty(): boolean {
    return this.list.items.length === 0 && !this.list.query;
  }

  paneOrder(): InboxStore['focus'][] {
    return this.list.selected ? ['items', 'details', 'commits'] : ['items', 'commits'];
  }

  paneStore(name: InboxStore['focus']): PaneStore {
    return { items: this.list, details: this.details, commits: this.commits }[name];
  }

  override move(motion: Motion): void {
    this.hasMoved = true;
    super.move(motion);
  }

  override copyables(): Copyable[] {
    const { command, destination } = this.list.selected ?? {};
    return [
      { label: 'Command', text: command },
      { label: 'Path', text: destination?.to === 'file' ? destination.file : undefined },
    ];
  }

  protected inputs(): unknown[] {
    const { disk, settingsFindings } = this.workbench;
    return [
      disk.inbox,
      disk.isInboxComplete,
      disk.factory.isLoading,
      disk.code.progress,
      disk.snapshot.stamp,
      settingsFindings,
    ];
  }

  protected reload(): void {
    const wasShown = this.list.items.length > 0;
    const wasAtTop = !this.hasMoved && this.list.cursor === 0;
    this.list.reload();
    // While the systems report in, the cursor keeps to the top. A live fault never moves it under someone's eyes.
    if (wasAtTop && !(wasShown && this.list.items[0]?.system === 'faults')) this.list.select(0);
    if (!this.paneOrder().includes(this.focus)) this.focus = 'items';
    const { stamp } = this.workbench.disk.snapshot;
    if (stamp !== this.commitsStamp) this.workbench.inBackground(this.loadCommits());
    this.commitsStamp = stamp;
  }

  protected summary(): Line {
    const { isInboxComplete, code } = this.workbench.disk;
    if (code.progress) return [span(`Reading the code: ${code.progress.label}`, 'dim')];
    return [span(isInboxComplete ? plural(this.list.items.length, 'item') : 'Loading…', 'dim')];
  }

  private async loadCommits(): Promise<void> {
    try {
      this.recentCommits = await listCommits(this.workbench.disk.snapshot.repo, [`-${RECENT_COMMITS}`, 'HEAD', '--']);
      this.commitsProblem = undefined;
    } catch (error) {
      if (!isExpected(error)) throw error;
      this.commitsProblem = error.message;
    }
    this.commits.reload();
  }

  private settingsItems(): InboxItem[] {
    const { settingsFindings: findings } = this.workbench;
    const [first] = findings;
    if (!first) return [];
    return [
      {
        system: SETTINGS_ITEM,
        urgency: 'normal',
        title: `${plural(findings.length, 'line')} of your settings ${findings.length > 1 ? 'are' : 'is'} ignored`,
        command: `$EDITOR ${shellQuote(first.file)}`,
        details: [...findings.map(formatFinding), '', 'The settings are read when tend starts.'],
        destination: { to: 'file', file: first.file, line: first.line },
      },
    ];
  }
}
