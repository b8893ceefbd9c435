import { groupBy } from '../../base/groups.ts';
import type { Destination } from '../../base/inbox-item.ts';
import { plural } from '../../base/text.ts';
import type { KbSnapshot } from '../../kb/inbox.ts';
import type { KbFinding } from '../../kb/lint/finding.ts';
import { folderOf, type Page } from '../../kb/pages/page.ts';
import { HOT } from '../../kb/places.ts';
import { parseQuery, search } from '../../kb/search/search.ts';
import { snippetOf } from '../../kb/search/snippets.ts';
import { isContent, isFolderIndex } from '../../kb/vault/layout.ts';
import type { Backlink, Vault } from '../../kb/vault/vault.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import type { PaneStore } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import { type Line, plainOf, span } from '../../ui/text/line.ts';
import { ScreenStore } from '../screen-store.ts';
import type { Copyable, Offer, Workbench } from '../workbench.ts';
import { kbOffers } from './offers.ts';
import { backlinkLine, type Row, treeRows } from './rows.ts';
import { Visit } from './visit.ts';

type PaneName = 'list' | 'page' | 'backlinks';

/** Returns the first link from each page. Links in a text come before those in properties, and listings come last. */
function backlinksTo(vault: Vault, path: string): Backlink[] {
  const isInProperties = ({ page, link }: Backlink): number => Number(link.start < page.bodyStart);
  const isListing = ({ page }: Backlink): number => Number(!isContent(vault, page.path));
  const all = vault.backlinks(path).toSorted((a, b) => isInProperties(a) - isInProperties(b));
  const firsts = [...groupBy(all, ({ page }) => page).values()].flatMap((ofPage) => ofPage.slice(0, 1));
  return firsts.sort((a, b) => isListing(a) - isListing(b));
}

export class KbStore extends ScreenStore<PaneName> {
  snapshot: KbSnapshot;
  /** These pages were reached by links from the selected row. The latest is last. */
  trail: Visit[] = [];
  /** This text was written and not saved. The next save starts from it. */
  unsaved: { title: string; type: string; text: string } | undefined;
  /** These are the ids of the rows that are unfolded. */
  readonly unfolded = new Set<string>();
  /** This scrolls the pane beside a row that is no page. */
  readonly detail = new Scroller();
  /** This is the tree of the vault or, with a filter, the results of a search. */
  readonly list: ListStore<Row> = new ListStore(this, {
    items: (filter) => this.rowsFor(filter),
    idOf: ({ id }) => id,
    nameOf: (row) => (row.kind === 'finding' ? row.finding.message : row.id),
    isFirstMatch: () => true,
    rowsPerItem: () => (this.list.query ? 2 : 1),
    onSelect: () => this.showRow(),
  });
  readonly backlinks: ListStore<Backlink> = new ListStore(this, {
    items: () => (this.visit ? backlinksTo(this.vault, this.visit.path) : []),
    idOf: ({ page }) => page.path,
    textOf: (backlink) => plainOf(backlinkLine(backlink)),
    nameOf: ({ page }) => page.name,
  });
  private own: Visit | undefined;

  constructor(workbench: Workbench, snapshot: KbSnapshot) {
    super(workbench, 'list');
    this.snapshot = snapshot;
    this.list.restart(({ id, kind }) => (snapshot.vault.hasLayout ? id === HOT : kind === 'folder' || kind === 'page'));
  }

  get vault(): Vault {
    return this.snapshot.vault;
  }

  get terms(): string[] {
    return parseQuery(this.list.query).terms;
  }

  get row(): Row | undefined {
    return this.list.selected;
  }

  get visit(): Visit | undefined {
    return this.row && (this.trail.at(-1) ?? this.own);
  }

  get page(): Page | undefined {
    return this.vault.page(this.visit?.path);
  }

  /** This is the selected finding, unless a link or an answer has led away from it. */
  get finding(): KbFinding | undefined {
    const { row, trail } = this;
    if (row?.kind !== 'finding' || trail.length > 1) return undefined;
    return trail.every(({ path }) => path === row.finding.path) ? row.finding : undefined;
  }

  get hasBacklinks(): boolean {
    return this.backlinks.items.length > 0 || this.backlinks.query !== '';
  }

  paneOrder(): PaneName[] {
    if (this.vault.files.length === 0) return [];
    return this.hasBacklinks ? ['list', 'page', 'backlinks'] : ['list', 'page'];
  }

  paneStore(name: PaneName): PaneStore {
    return name === 'page' ? (this.visit?.scroller ?? this.detail) : this[name];
  }

  /** When a search ends, the tree opens at the page that was found. */
  override setQuery(pane: PaneStore, query: string): void {
    const { row, list } = this;
    if (pane !== list || query === list.query) pane.setQuery(query);
    else if (query === '' && row?.kind === 'page') this.reveal(row.id);
    else {
      list.setQuery(query);
      // The same page may stay on top, with another line that matches best.
      this.showRow();
    }
  }

  fold(id: string, isOpen: boolean): void {
    if (isOpen) this.unfolded.add(id);
    else this.unfolded.delete(id);
    this.list.reload();
  }

  /** Unfolds the lint list or the sources, and goes to the first of them. */
  showGroup(id: string): void {
    const { list } = this;
    this.unfolded.add(id);
    list.restart((row) => row.id === id);
    if (list.items[list.cursor + 1]?.depth) list.move('down');
    this.showRow();
    this.setFocus('list');
  }

  /** Selects a page in the tree, whatever hid it. */
  reveal(path: string): void {
    const steps = folderOf(path).split('/');
    const folders = steps.map((_, index) => `${steps.slice(0, index + 1).join('/')}/`);
    for (const folder of folders) this.unfolded.add(folder);
    this.list.restart(({ id }) => id === (isFolderIndex(path) ? folders.at(-1) : path));
    this.showRow();
  }

  goTo(path: string, line?: number): void {
    this.trail.push(new Visit(path, line));
    this.backlinks.restart();
    this.setFocus('page');
  }

  goBack(): void {
    this.trail.pop();
    this.backlinks.restart();
    this.setFocus(this.visit ? 'page' : 'list');
  }

  override arrive(destination: Destination): void {
    if (destination.to !== 'kb') return;
    if (destination.place) this.showGroup(destination.place);
    if (destination.page) this.reveal(destination.page);
  }

  /** The list's query searches the whole vault. */
  override queryNameOf(pane: PaneStore | undefined): 'search' | 'filter' {
    return pane === this.list ? 'search' : super.queryNameOf(pane);
  }

  override offers(): Offer[] {
    return kbOffers(this);
  }

  override copyables(): Copyable[] {
    const { page, finding, vault, visit } = this;
    return [
      { label: 'Link', text: visit?.href ?? (page && `[[${page.name}]]`) },
      { label: 'Path', text: finding?.file ?? (page && vault.fileOf(page.path)) },
    ];
  }

  override hasUnsavedWork(): boolean {
    return this.unsaved !== undefined;
  }

  protected inputs(): unknown[] {
    return [this.workbench.disk.kb.snapshot];
  }

  protected reload(): void {
    this.snapshot = this.workbench.disk.kb.snapshot ?? this.snapshot;
    // The pages that the person went on to stay open, even if the selected row is gone.
    const trail = this.trail.filter(({ path }) => this.vault.page(path));
    this.list.reload();
    this.trail = trail;
    this.backlinks.reload();
    if (this.focus === 'backlinks' && !this.hasBacklinks) this.focus = 'page';
  }

  protected summary(): Line {
    const { files, pages } = this.vault;
    return files.length > 0 ? [span(plural(pages.length, 'page'), 'dim')] : [];
  }

  private rowsFor(filter: string): Row[] {
    if (!filter) return treeRows(this.snapshot, this.unfolded);
    return search(this.vault, parseQuery(filter)).map(({ page }) => ({ id: page.path, depth: 0, kind: 'page', page }));
  }

  private showRow(): void {
    const { row, terms } = this;
    const page = row && 'page' in row ? row.page : undefined;
    this.own = page && new Visit(page.path, terms.length > 0 ? snippetOf(page, terms).line : undefined);
    this.trail = [];
    this.backlinks.restart();
    this.detail.reset();
    if (this.focus === 'backlinks' && !this.hasBacklinks) this.focus = 'page';
  }
}
