import { shortId } from '../../base/git/objects.ts';
import type { Destination } from '../../base/inbox-item.ts';
import type { PlanSnapshot } from '../../engine/planning/inbox.ts';
import type { DocumentName } from '../../engine/planning/models.ts';
import { DOCUMENT_NAMES } from '../../engine/planning/reading.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import type { PaneStore } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import { type Line, plainOf, UNCUT_WIDTH } from '../../ui/text/line.ts';
import { ScreenStore } from '../screen-store.ts';
import type { Copyable, Workbench } from '../workbench.ts';
import { type Board, boardOf, type Row, type ViewName } from './board.ts';
import { detailOf } from './detail.ts';
import { progressLine, rowLine } from './rows.ts';

export class PlanStore extends ScreenStore<'list' | 'detail'> {
  /** These issues were written and not sent. */
  readonly issueDrafts = new Map<string, { text: string; base: string }>();
  snapshot: PlanSnapshot;
  /** This is the project that is shown. */
  board: Board | undefined;
  view: ViewName = 'roadmap';
  readonly detail = new Scroller();
  readonly list: ListStore<Row> = new ListStore(this, {
    items: () => this.board?.rows[this.view] ?? [],
    idOf: ({ id }) => id,
    textOf: (row) => this.textOf(row),
    nameOf: (row) => (this.board ? plainOf(rowLine(this.board, row, UNCUT_WIDTH)).replace(/ {2,}.*/, '') : ''),
    onSelect: () => this.detail.reset(),
  });
  /** These texts were edited and not committed. Each is kept by its file, with the text that it began as. */
  readonly unsaved = new Map<string, { text: string; base: string }>();
  /** This is the folder of the project that the person chose. Without one, the active project is shown. */
  private folder: string | undefined;

  constructor(workbench: Workbench, snapshot: PlanSnapshot) {
    super(workbench, 'list');
    this.snapshot = snapshot;
    this.follow();
    this.list.selectWhere((row) => row.kind === 'phase' && row.phase.status === 'in_progress');
  }

  get row(): Row | undefined {
    return this.list.selected;
  }

  /** This is the document that the view or the row is about. */
  get document(): DocumentName | undefined {
    const { row, view, board } = this;
    if (row?.kind === 'document') return row.name;
    if (view === 'roadmap' || view === 'requirements') return view;
    return DOCUMENT_NAMES.find(
      (name) => row?.kind === 'finding' && board?.planning.sources[name].file === row.finding.file,
    );
  }

  paneOrder(): PlanStore['focus'][] {
    return this.board ? ['list', 'detail'] : [];
  }

  paneStore(name: PlanStore['focus']): PaneStore {
    return this[name];
  }

  /** Shows a view from its first row, of the same project unless another folder is given. */
  show(view: ViewName, folder = this.folder): void {
    this.view = view;
    this.folder = folder;
    this.chooseBoard();
    this.list.restart();
    this.detail.reset();
    this.setFocus('list');
  }

  override arrive(destination: Destination): void {
    if (destination.to === 'plan') this.show(destination.view, destination.place);
  }

  override copyables(): Copyable[] {
    const { row, document, board } = this;
    return [
      { label: 'Path', text: document && board?.planning.sources[document].file },
      { label: 'Command', text: row?.kind === 'event' ? `git show ${shortId(row.event.commit)}` : undefined },
    ];
  }

  override hasUnsavedWork(): boolean {
    return this.unsaved.size + this.issueDrafts.size > 0;
  }

  protected inputs(): unknown[] {
    return [this.workbench.disk.plan.snapshot];
  }

  protected reload(): void {
    this.snapshot = this.workbench.disk.plan.snapshot ?? this.snapshot;
    this.chooseBoard();
    this.list.reload();
  }

  protected summary(): Line {
    return this.board ? progressLine(this.board) : [];
  }

  private chooseBoard(): void {
    const { plannings, registry, findings } = this.snapshot;
    const planning =
      plannings.find(({ project }) => project.folder === this.folder) ??
      plannings.find(({ project }) => project.slug === registry.active) ??
      plannings[0];
    if (planning !== this.board?.planning) this.board = planning && boardOf(planning, findings);
  }

  private textOf(row: Row): string {
    if (!this.board) return '';
    const line = plainOf(rowLine(this.board, row, UNCUT_WIDTH));
    if (row.kind === 'document') return `${line}\n${this.board.planning.sources[row.name].text ?? ''}`;
    const { title, text } = detailOf(this.board, row);
    return [line, title, plainOf(text)].join('\n');
  }
}
