import { groupBy } from '../../base/groups.ts';
import type { KbSnapshot } from '../../kb/inbox.ts';
import type { KbFinding } from '../../kb/lint/finding.ts';
import { folderOf, type Page } from '../../kb/pages/page.ts';
import { HOT } from '../../kb/places.ts';
import { parseQuery, search } from '../../kb/search/search.ts';
import { snippetOf } from '../../kb/search/snippets.ts';
import { isContent, isFolderIndex } from '../../kb/vault/layout.ts';
import type { Backlink, Vault } from '../../kb/vault/vault.ts';
import { cursorAfter, cursorOn } from '../../ui/list.ts';
import { clamp, type Motion, Scroller, stepOf } from '../../ui/scroller.ts';
import type { FilterState } from '../filter.ts';
import type { Workbench } from '../screen.ts';
import { type Row, treeRows } from './rows.ts';
import { Visit } from './visit.ts';

export const PANES = ['list', 'page', 'backlinks'] as const;

export interface KbState extends FilterState {
  focus: (typeof PANES)[number];
  cursor: number;
  backlinkCursor: number;
  /** The ids of the rows that are unfolded. */
  open: ReadonlySet<string>;
}

/** The KB screen's state, with what follows from it and from the latest reading. */
export class KbModel {
  readonly workbench: Workbench;
  readonly scrollers = { list: new Scroller(), detail: new Scroller(), backlinks: new Scroller() };
  state: KbState = { focus: 'list', cursor: 0, backlinkCursor: 0, filter: '', open: new Set() };
  reading: KbSnapshot;
  /** The pages that were reached by links from the selected row, the latest last. */
  trail: Visit[] = [];
  /** A text that was written and not saved. The next save starts from it. */
  unsaved: { title: string; type: string; text: string } | undefined;
  private own: Visit | undefined;
  /** Undefined until a new search is first looked at, so that keys which arrive together cost one search. */
  private listed: Row[] | undefined;
  private inbound: { vault: Vault; path: string; links: Backlink[] } | undefined;

  constructor(workbench: Workbench, reading: KbSnapshot) {
    this.workbench = workbench;
    this.reading = reading;
    this.listed = this.list();
    this.selectRow(({ id, kind }) => (reading.vault.hasLayout ? id === HOT : kind === 'folder' || kind === 'page'));
  }

  get vault(): Vault {
    return this.reading.vault;
  }

  get terms(): string[] {
    return parseQuery(this.state.filter).terms;
  }

  get rows(): Row[] {
    if (this.listed) return this.listed;
    this.listed = this.list();
    this.showRow(false);
    return this.listed;
  }

  get row(): Row | undefined {
    return this.rows[this.state.cursor];
  }

  get visit(): Visit | undefined {
    return this.row && (this.trail.at(-1) ?? this.own);
  }

  get page(): Page | undefined {
    return this.vault.page(this.visit?.path);
  }

  /** The selected finding, unless a link or an answer has led away from it. */
  get finding(): KbFinding | undefined {
    const { row, trail } = this;
    if (row?.kind !== 'finding' || trail.length > 1) return undefined;
    return trail.every(({ path }) => path === row.finding.path) ? row.finding : undefined;
  }

  /** The first link from each page. */
  get backlinks(): Backlink[] {
    const { vault, visit: { path = '' } = {} } = this;
    if (this.inbound?.vault !== vault || this.inbound.path !== path) {
      const all = path ? vault.backlinks(path) : [];
      const inText = all.toSorted(
        (a, b) => Number(a.link.start < a.page.bodyStart) - Number(b.link.start < b.page.bodyStart),
      );
      const links = [...groupBy(inText, ({ page }) => page).values()].flatMap((ofPage) => ofPage.slice(0, 1));
      const isListing = ({ page }: Backlink): number => Number(!isContent(vault, page.path));
      this.inbound = { vault, path, links: links.sort((a, b) => isListing(a) - isListing(b)) };
    }
    return this.inbound.links;
  }

  follow(): void {
    const { reading = this.reading } = this.workbench.disk.kb;
    if (reading === this.reading) return;
    this.reading = reading;
    this.trail = this.trail.filter(({ path }) => reading.vault.page(path));
    this.update({}, true);
  }

  update(changes: Partial<KbState>, isNewReading = false): void {
    if (changes.filter && changes.filter !== this.state.filter) {
      this.state = { ...this.state, ...changes, cursor: 0, focus: 'list' };
      this.listed = undefined;
      return;
    }
    const { state: before, rows, row } = this;
    this.state = { ...before, ...changes };
    const isSearchOver = this.state.filter !== before.filter;
    if (isSearchOver && row?.kind === 'page') this.reveal(row.id);
    else if (isNewReading || isSearchOver || this.state.open !== before.open) {
      this.listed = this.list();
      this.state.cursor = isSearchOver ? 0 : cursorAfter(before.cursor, rows, this.listed);
    }
    if (this.row?.id !== row?.id) this.showRow(isNewReading);
    if (this.state.focus === 'backlinks' && this.backlinks.length === 0) this.state.focus = 'page';
  }

  move(motion: Motion): void {
    const { focus, cursor, backlinkCursor, filter } = this.state;
    if (focus === 'page') (this.visit?.scroller ?? this.scrollers.detail).move(motion);
    else if (focus === 'list')
      this.update({
        cursor: clamp(cursor + stepOf(motion, this.scrollers.list.height >> (filter ? 1 : 0)), 0, this.rows.length - 1),
      });
    else
      this.update({
        backlinkCursor: this.scrollers.backlinks.cursorAfterMotion(backlinkCursor, motion, this.backlinks.length),
      });
  }

  fold(id: string, isOpen: boolean): void {
    this.update({
      open: new Set(isOpen ? [...this.state.open, id] : [...this.state.open].filter((other) => other !== id)),
    });
  }

  /** Unfolds the lint list or the sources, and goes to the first of them. */
  showGroup(id: string): void {
    this.update({ filter: '' });
    this.fold(id, true);
    const at = this.rows.findIndex((row) => row.id === id);
    this.trail = [];
    if (at >= 0) this.update({ cursor: at + (this.rows[at + 1]?.depth ?? 0), focus: 'list' });
  }

  /** Selects a page in the tree, whatever hid it. */
  reveal(path: string): void {
    const steps = folderOf(path).split('/');
    const folders = steps.map((_, at) => `${steps.slice(0, at + 1).join('/')}/`);
    this.state = { ...this.state, filter: '', open: new Set([...this.state.open, ...folders]) };
    this.listed = this.list();
    this.selectRow(({ id }) => id === (isFolderIndex(path) ? folders.at(-1) : path));
  }

  goTo(path: string, line?: number): void {
    this.trail.push(new Visit(path, line));
    this.update({ focus: 'page', backlinkCursor: 0 });
  }

  goBack(): void {
    this.trail.pop();
    this.update({ focus: this.visit ? 'page' : 'list', backlinkCursor: 0 });
  }

  private list(): Row[] {
    const { filter, open } = this.state;
    if (!filter) return treeRows(this.reading, open);
    return search(this.vault, parseQuery(filter)).map(({ page }) => ({ id: page.path, depth: 0, kind: 'page', page }));
  }

  private selectRow(isWanted: (row: Row) => boolean): void {
    this.state.cursor = cursorOn(this.rows, isWanted);
    this.showRow(false);
  }

  private showRow(keepsTrail: boolean): void {
    const { row, terms } = this;
    const page = row && 'page' in row ? row.page : undefined;
    this.own = page && new Visit(page.path, terms.length > 0 ? snippetOf(page, terms).line : undefined);
    if (!keepsTrail) this.trail = [];
    this.state.backlinkCursor = 0;
    this.scrollers.detail.reset();
  }
}
