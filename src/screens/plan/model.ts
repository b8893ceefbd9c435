import type { PlanSnapshot } from '../../engine/planning/inbox.ts';
import type { DocumentName } from '../../engine/planning/models.ts';
import { cursorAfter, cursorOn } from '../../ui/list.ts';
import { type Motion, Scroller } from '../../ui/scroller.ts';
import { matches } from '../../ui/text-field.ts';
import type { FilterState } from '../filter.ts';
import type { Workbench } from '../screen.ts';
import { type Board, boardOf, type Row, type ViewName } from './rows.ts';

export interface PlanState extends FilterState {
  /** Of the project on show. By default that is the active one. */
  folder: string | undefined;
  view: ViewName;
  focus: 'list' | 'detail';
  cursor: number;
}

/** The Plan screen's state, with what follows from it and from the latest reading. */
export class PlanModel {
  readonly workbench: Workbench;
  readonly scrollers = { list: new Scroller(), detail: new Scroller() };
  /** Texts that were edited and not committed, by their files, each with what it began as. The next edit starts from them. */
  readonly unsaved = new Map<string, { text: string; base: string }>();
  state: PlanState = { folder: undefined, view: 'roadmap', focus: 'list', cursor: 0, filter: '' };
  reading: PlanSnapshot;
  board: Board | undefined;
  rows: Row[] = [];

  constructor(workbench: Workbench, reading: PlanSnapshot) {
    this.workbench = workbench;
    this.reading = reading;
    this.update({});
    this.state.cursor = cursorOn(this.rows, (row) => row.kind === 'phase' && row.phase.status === 'in_progress');
  }

  get row(): Row | undefined {
    return this.rows[this.state.cursor];
  }

  /** The one that the view or the row is about. */
  get document(): DocumentName | undefined {
    const { row, state, board } = this;
    if (row?.kind === 'document') return row.name;
    if (state.view === 'roadmap' || state.view === 'requirements') return state.view;
    const [name] =
      Object.entries(board?.planning.sources ?? {}).find(
        ([, { file }]) => row?.kind === 'finding' && file === row.finding.file,
      ) ?? [];
    return name as DocumentName | undefined;
  }

  follow(): void {
    this.reading = this.workbench.disk.plan.reading ?? this.reading;
    this.update({});
  }

  update(changes: Partial<PlanState>): void {
    const before = this.state;
    const state = { ...before, ...changes };
    const { plannings, registry, findings } = this.reading;
    const planning =
      plannings.find(({ project }) => project.folder === state.folder) ??
      plannings.find(({ project }) => project.slug === registry.active) ??
      plannings[0];
    if (planning !== this.board?.planning) this.board = planning && boardOf(planning, findings);
    const all = this.board?.rows[state.view] ?? [];
    const rows = state.filter ? all.filter(({ words }) => matches(words, state.filter)) : all;
    const isOtherList = state.view !== before.view || state.folder !== before.folder;
    state.cursor = changes.cursor ?? (isOtherList ? 0 : cursorAfter(before.cursor, this.rows, rows));
    if (rows[state.cursor]?.id !== this.row?.id) this.scrollers.detail.reset();
    Object.assign(this, { state, rows });
  }

  move(motion: Motion): void {
    if (this.state.focus === 'detail') this.scrollers.detail.move(motion);
    else
      this.update({
        cursor: this.scrollers.list.cursorAfterMotion(this.state.cursor, motion, this.rows.length),
      });
  }
}
