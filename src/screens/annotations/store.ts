import type { Destination } from '../../base/inbox-item.ts';
import type { JsonObject } from '../../base/json.ts';
import { shellQuote } from '../../base/text.ts';
import type { CauseGroup } from '../../engine/annotations/editing/confirm.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import type { Cause } from '../../engine/annotations/freshness/causes.ts';
import { type CodeChange, diffsOf, reasonsFirst } from '../../engine/annotations/freshness/code-changes.ts';
import { isCounted } from '../../engine/annotations/freshness/queue.ts';
import { linksOf } from '../../engine/annotations/reports/inspect.ts';
import { dependentsOf } from '../../engine/graph/impact.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import type { PaneStore } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import type { Line } from '../../ui/text/line.ts';
import { ScreenStore } from '../screen-store.ts';
import { stampOfSource } from '../shared/source.ts';
import type { Copyable, Offer, Workbench } from '../workbench.ts';
import { totalsLine } from './coverage.ts';
import { annotationOffers } from './offers.ts';
import { type ListName, type Row, rowsOf } from './rows.ts';

export type PaneName = 'list' | 'annotation' | 'code' | 'links';
export type Link = ReturnType<typeof linksOf>[number];

/** A draft is an edit that was refused, exactly as it was typed, with the annotation that it started from. */
export interface Draft {
  text: string;
  base: JsonObject;
}

/** Holding `j` down must not start a search of git for every row that passes. */
const SEARCH_DELAY_MS = 60;

const isNode = ({ status }: Row): boolean => status !== undefined;

export class AnnotationsStore extends ScreenStore<PaneName> {
  override readonly needsCode = true;
  catalog: Catalog | undefined;
  listName: ListName = 'tree';
  /** A stale annotation's source is shown in place of its diff. */
  showsSource = false;
  /** These changes made the selected annotation stale. They are undefined while git is being searched. */
  codeChanges: CodeChange[] | undefined;
  /** While this is set, the links are everything that depends on the selected module, or on this export of it. */
  impact: { exportName: string | undefined } | undefined;
  readonly collapsed = new Set<string>();
  /** The drafts are kept by the ids of their nodes. */
  readonly drafts = new Map<string, Draft>();
  readonly annotation = new Scroller();
  readonly code = new Scroller();
  readonly list: ListStore<Row> = new ListStore(this, {
    items: (filter) => (this.catalog ? rowsOf(this.catalog, this.listName, filter, this.collapsed) : []),
    idOf: ({ id }) => id,
    nameOf: ({ id, status, group }) => status?.id ?? group?.file ?? id,
    isFirstMatch: isNode,
    onSelect: () => this.showSelection(),
  });
  readonly links: ListStore<Link> = new ListStore(this, {
    items: () => this.listedLinks(),
    idOf: ({ relation, target }) => `${relation} ${target.id}`,
    textOf: ({ relation, target }) =>
      `${relation} ${target.file} ${this.catalog?.statusOf(target).entry?.annotation.summary ?? ''}`,
    nameOf: ({ target }) => target.file,
  });
  private searchedKey: string | undefined;
  private totals: Line = [];

  constructor(workbench: Workbench) {
    super(workbench, 'list');
  }

  get selected(): NodeStatus | undefined {
    return this.list.selected?.status;
  }

  /** This is the cause that is selected, or under which the selected annotation is listed. */
  get group(): CauseGroup | undefined {
    return this.list.selected?.group;
  }

  /** This is the id of the annotation that waits to move from, or to, the selected node. */
  get moving(): string | undefined {
    return [...this.workbench.disk.code.moves].find((pair) => pair.includes(this.selected?.id ?? ''))?.[0];
  }

  paneOrder(): PaneName[] {
    if (!this.catalog) return [];
    if (this.selected) return ['list', 'annotation', 'code', 'links'];
    return this.group ? ['list', 'annotation', 'code'] : ['list'];
  }

  paneStore(name: PaneName): PaneStore {
    return this[name];
  }

  showList(name: ListName): void {
    this.listName = name;
    this.list.restart(name === 'causes' ? undefined : isNode);
    this.setFocus('list');
  }

  showImpact(exportName: string | undefined): void {
    this.impact = { exportName };
    this.links.restart();
    this.setFocus('links');
  }

  toggleFolder(id: string): void {
    if (!this.collapsed.delete(id)) this.collapsed.add(id);
    this.list.reload();
  }

  toggleSource(): void {
    this.showsSource = !this.showsSource;
    this.code.reset();
    this.changed();
  }

  /** Shows a node in the tree, whatever hid it. */
  reveal({ id, file }: NodeStatus): void {
    for (const folder of this.collapsed) if (file?.startsWith(folder)) this.collapsed.delete(folder);
    this.showList('tree');
    this.list.selectWhere((row) => row.id === id);
  }

  /** Selects the next stale annotation, or else the next missing one, going round the end. Returns whether there is one. */
  selectNextToDo(): boolean {
    const { items, cursor } = this.list;
    const ahead = [...items.slice(cursor + 1), ...items.slice(0, cursor + 1)];
    const next = (state: string): Row | undefined =>
      ahead.find(({ status }) => status?.state === state && isCounted(status));
    const found = next('stale') ?? next('unannotated');
    if (found) this.setFocus('list');
    return this.list.selectWhere((row) => row === found);
  }

  override arrive({ to }: Destination): void {
    this.showList(to === 'orphans' ? 'orphans' : 'queue');
  }

  override offers(): Offer[] {
    return annotationOffers(this);
  }

  override copyables(): Copyable[] {
    const { selected } = this;
    return [
      { label: 'Path', text: selected?.file },
      { label: 'Command', text: selected && `tend annotations show ${shellQuote(selected.id)}` },
    ];
  }

  override hasUnsavedWork(): boolean {
    return this.drafts.size > 0;
  }

  protected override liveStamp(): string {
    return stampOfSource(this.workbench.disk.snapshot.repo, this.selected?.file);
  }

  protected inputs(): unknown[] {
    const { code, snapshot } = this.workbench.disk;
    return [code.catalog, code.moves, code.problem, code.progress, snapshot];
  }

  protected reload(): void {
    const { catalog } = this.workbench.disk.code;
    if (catalog === this.catalog) return;
    const isFirst = !this.catalog;
    this.catalog = catalog;
    this.totals = catalog ? totalsLine(catalog) : [];
    this.list.reload();
    if (isFirst) this.list.selectWhere(isNode);
    if (!this.paneOrder().includes(this.focus)) this.focus = 'list';
    this.links.reload();
    this.searchForChanges();
  }

  protected summary(): Line {
    return this.totals;
  }

  private listedLinks(): Link[] {
    const { catalog, impact } = this;
    const node = this.selected?.node;
    if (!catalog || !node || !impact) return linksOf(node);
    return dependentsOf(catalog.graph, node, impact).map(({ node: target, depth }) => ({
      relation: depth === 1 ? 'directly' : `in ${depth} steps`,
      target,
    }));
  }

  private showSelection(): void {
    if (!this.selected) this.focus = 'list';
    this.impact = undefined;
    this.annotation.reset();
    this.code.reset();
    this.links.restart();
    this.searchForChanges();
  }

  private shownCauses(): Cause[] {
    const { selected, group } = this;
    if (group) return group.members.flatMap(({ status, cause }) => (!selected || status === selected ? cause : []));
    return selected?.reason === 'propagation' ? selected.causes : (selected?.causes.slice(0, 1) ?? []);
  }

  private searchForChanges(): void {
    const causes = this.shownCauses();
    const key = JSON.stringify([
      this.selected?.hashes,
      causes.map(({ file, hash, node }) => [file, hash, node?.hashes]),
    ]);
    if (key === this.searchedKey) return;
    this.searchedKey = key;
    this.codeChanges = undefined;
    const search = async (): Promise<void> => {
      if (key !== this.searchedKey) return;
      const changes = await diffsOf(this.workbench.disk.snapshot.repo, causes);
      if (key !== this.searchedKey) return;
      this.codeChanges = reasonsFirst(changes, causes);
      this.changed();
    };
    if (causes.length > 0) setTimeout(() => this.workbench.inBackground(search()), SEARCH_DELAY_MS);
  }
}
