import type { JsonObject } from '../../base/json.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { type CodeChange, codeChangesOf } from '../../engine/annotations/freshness/code-changes.ts';
import { isCounted } from '../../engine/annotations/freshness/queue.ts';
import { linksOf } from '../../engine/annotations/reports/inspect.ts';
import { cursorAfter, cursorOn } from '../../ui/list.ts';
import { type Motion, Scroller } from '../../ui/scroller.ts';
import type { FilterState } from '../filter.ts';
import type { Workbench } from '../screen.ts';
import { type ListName, type Row, rowsOf } from './rows.ts';

export const PANES = ['list', 'note', 'code', 'links'] as const;
export type PaneName = (typeof PANES)[number];

export interface AnnotationsState extends FilterState {
  list: ListName;
  focus: PaneName;
  cursor: number;
  linkCursor: number;
  collapsed: ReadonlySet<string>;
  /** In place of a stale note's diff. */
  showsSource: boolean;
}

/** An edit that was refused, exactly as it was typed, and the note that it started from. */
export interface Draft {
  text: string;
  base: JsonObject;
}

/** Holding `j` down must not start a search of git for every row passed. */
const SEARCH_DELAY_MS = 60;

/** The Annotations screen's state, with what follows from it and from the catalog. */
export class AnnotationsModel {
  readonly workbench: Workbench;
  readonly scrollers: Record<PaneName, Scroller> = {
    list: new Scroller(),
    note: new Scroller(),
    code: new Scroller(),
    links: new Scroller(),
  };
  /** By node id. */
  readonly drafts = new Map<string, Draft>();
  state: AnnotationsState = {
    list: 'tree',
    focus: 'list',
    cursor: 0,
    linkCursor: 0,
    collapsed: new Set(),
    showsSource: false,
    filter: '',
  };
  catalog: Catalog | undefined;
  rows: Row[] = [];
  private search: { key: string; changes?: CodeChange[] } | undefined;

  constructor(workbench: Workbench) {
    this.workbench = workbench;
  }

  get row(): Row | undefined {
    return this.rows[this.state.cursor];
  }

  get selected(): NodeStatus | undefined {
    return this.row?.standing;
  }

  get links(): ReturnType<typeof linksOf> {
    return linksOf(this.selected?.node);
  }

  /** The id of the note that waits to move from, or to, the selected node. */
  get moving(): string | undefined {
    return [...this.workbench.disk.code.moves].find((pair) => pair.includes(this.selected?.id ?? ''))?.[0];
  }

  /** What made the selected note stale. Undefined while git is being searched. */
  codeChanges(standing: NodeStatus): CodeChange[] | undefined {
    const { id, entry, hashes, triggers } = standing;
    const key = JSON.stringify([
      id,
      entry?.contentHash,
      entry?.importBaseline,
      hashes,
      triggers.map((node) => node.hashes),
    ]);
    if (this.search?.key === key) return this.search.changes;
    const search: { key: string; changes?: CodeChange[] } = { key };
    this.search = search;
    const find = async (): Promise<void> => {
      if (this.search === search) search.changes = await codeChangesOf(this.workbench.disk.snapshot.repo, standing);
    };
    setTimeout(() => this.workbench.inBackground(find()), SEARCH_DELAY_MS);
    return undefined;
  }

  follow(): void {
    const { catalog } = this.workbench.disk.code;
    if (catalog === this.catalog) return;
    const isFirst = !this.catalog;
    this.catalog = catalog;
    this.update({}, true);
    if (isFirst)
      this.update({
        cursor: cursorOn(this.rows, ({ standing }) => standing),
      });
  }

  update(changes: Partial<AnnotationsState>, isNewCatalog = false): void {
    const [before, shown] = [this.state, this.row?.id];
    const state = { ...before, ...changes };
    if (
      isNewCatalog ||
      state.list !== before.list ||
      state.filter !== before.filter ||
      state.collapsed !== before.collapsed
    ) {
      const rows = this.catalog ? rowsOf(this.catalog, state.list, state.filter, state.collapsed) : [];
      const startsOver = state.list !== before.list || (state.filter !== before.filter && state.filter !== '');
      state.cursor = startsOver
        ? cursorOn(rows, ({ standing }) => standing)
        : cursorAfter(before.cursor, this.rows, rows);
      this.rows = rows;
    }
    this.state = state;
    if (!this.selected) state.focus = 'list';
    if (this.row?.id === shown && state.showsSource === before.showsSource) return;
    state.linkCursor = 0;
    for (const name of ['note', 'code'] as const) this.scrollers[name].reset();
  }

  move(motion: Motion): void {
    const { focus, cursor, linkCursor } = this.state;
    if (focus === 'list')
      this.update({ cursor: this.scrollers[focus].cursorAfterMotion(cursor, motion, this.rows.length) });
    else if (focus === 'links')
      this.update({ linkCursor: this.scrollers[focus].cursorAfterMotion(linkCursor, motion, this.links.length) });
    else this.scrollers[focus].move(motion);
  }

  /** Shows a node in the tree, whatever hid it. */
  reveal({ id, file }: NodeStatus): void {
    const collapsed = new Set([...this.state.collapsed].filter((folder) => !file?.startsWith(folder)));
    this.update({ list: 'tree', filter: '', collapsed, focus: 'list' });
    this.update({
      cursor: cursorOn(this.rows, (row) => row.id === id),
    });
  }

  /** The row after the cursor, going round, whose note is stale or else missing. */
  nextNeedingWork(): number | undefined {
    const { cursor } = this.state;
    const order = [...this.rows.keys()].map((at) => (cursor + 1 + at) % this.rows.length);
    const next = (state: string): number | undefined =>
      order.find((at) => {
        const standing = this.rows[at]?.standing;
        return standing?.state === state && isCounted(standing);
      });
    return next('stale') ?? next('unannotated');
  }
}
