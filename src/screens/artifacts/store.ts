import type { Finding } from '../../base/findings.ts';
import type { Destination } from '../../base/inbox-item.ts';
import { plural, shellQuote } from '../../base/text.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import type { Group } from '../../ia/files/library.ts';
import type { ArtifactsSnapshot } from '../../ia/inbox.ts';
import type { MinedTemplate } from '../../ia/mining/mine.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import type { PaneStore } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import { type Line, plainOf, span, UNCUT_WIDTH } from '../../ui/text/line.ts';
import { ScreenStore } from '../screen-store.ts';
import type { Copyable, Offer, Workbench } from '../workbench.ts';
import { type BenchInput, benchText } from './bench.ts';
import { REPOSITORY, type Row, rowsOf, textOfRow } from './catalogue.ts';
import { detailContent } from './detail.ts';
import type { MinedLog } from './mining.ts';
import { artifactOffers } from './offers.ts';
import { findingItems, type Item, isProblem, outlineOf } from './outline.ts';

type PaneName = 'catalogue' | 'outline' | 'detail' | 'templates';

/** The outline stays on one of these sections between groups, so that all of them can be compared on it. */
const SHARED_SECTIONS = ['bench', 'workflow', 'diagram', 'guide', 'tests', 'outcomes'];

export class ArtifactsStore extends ScreenStore<PaneName> {
  snapshot: ArtifactsSnapshot;
  /** The bench keeps its input while the cursor moves to other groups. */
  benchInput: BenchInput | undefined;
  /** This is undefined while the bench runs. */
  benchResult: Line | undefined;
  readonly detail = new Scroller();
  readonly catalogue: ListStore<Row> = new ListStore(this, {
    items: () => rowsOf(this.snapshot),
    idOf: ({ id }) => id,
    textOf: (row) => textOfRow(row, this.snapshot),
    nameOf: ({ id, status }) => status?.id ?? id,
    onSelect: () => this.showGroup(),
  });
  readonly outline: ListStore<Item> = new ListStore(this, {
    items: () => this.outlineItems(),
    idOf: ({ id }) => id,
    textOf: (item) => this.textOfItem(item),
    nameOf: ({ label }) => plainOf(label).trim(),
    onSelect: () => {
      this.detail.reset();
      this.runBench();
    },
  });
  /** This is the log that was last mined. Its templates are shown in place of the catalogue while they have the focus. */
  mined: MinedLog | undefined;
  readonly templates: ListStore<MinedTemplate> = new ListStore(this, {
    items: () => this.mined?.templates ?? [],
    idOf: ({ text }) => text,
    textOf: ({ text, level, devices, coveredBy, example }) => [text, level, coveredBy, example, ...devices].join(' '),
    nameOf: ({ text }) => text,
  });
  /** The mutants that no test noticed are listed until one of the group's files changes. */
  private mutation: { group: Group; survivors: Finding[] } | undefined;
  private benchRun: { status: GroupStatus; input: BenchInput } | undefined;

  constructor(workbench: Workbench, snapshot: ArtifactsSnapshot) {
    super(workbench, 'catalogue');
    this.snapshot = snapshot;
  }

  get selected(): GroupStatus | undefined {
    return this.catalogue.selected?.status;
  }

  get item(): Item | undefined {
    return this.outline.selected;
  }

  get isEmpty(): boolean {
    return this.catalogue.items.length === 0 && !this.catalogue.query;
  }

  paneOrder(): PaneName[] {
    if (this.focus === 'templates') return ['templates'];
    if (this.isEmpty) return [];
    return this.catalogue.selected ? ['catalogue', 'outline', 'detail'] : ['catalogue'];
  }

  paneStore(name: PaneName): PaneStore {
    return this[name];
  }

  /** Shows a group, whatever hid it. Without a folder, it shows the findings of the repository. */
  select(folder = REPOSITORY): void {
    if (this.focus === 'templates') this.setFocus('catalogue');
    this.catalogue.setQuery('');
    this.catalogue.selectWhere(({ id }) => id === folder);
  }

  /** Goes to the first such item of the outline, and returns whether there is one. */
  show(isWanted: (item: Item) => boolean): boolean {
    this.outline.setQuery('');
    const isFound = this.outline.selectWhere(isWanted);
    if (isFound) this.setFocus('outline');
    return isFound;
  }

  showMined(mined: MinedLog): void {
    this.mined = mined;
    this.templates.restart();
    this.setFocus('templates');
  }

  showSurvivors(group: Group, survivors: Finding[]): void {
    this.mutation = { group, survivors };
    this.outline.reload();
    this.show((item) => item.kind === 'finding' && survivors.includes(item.finding));
  }

  startBench(input: BenchInput): void {
    this.benchInput = input;
    this.show(({ kind }) => kind === 'bench');
    this.runBench();
  }

  override arrive(destination: Destination): void {
    if (destination.to !== 'artifacts') return;
    this.select(destination.place);
    if (!this.show(({ id }) => id === `step ${destination.step}`)) this.show(isProblem);
  }

  override offers(): Offer[] {
    return artifactOffers(this);
  }

  override copyables(): Copyable[] {
    const folder = this.selected?.group.folder;
    return [
      { label: 'Path', text: this.focus === 'catalogue' ? folder : this.item?.place?.file },
      { label: 'Command', text: folder && `tend ia test ${shellQuote(folder)}` },
    ];
  }

  protected inputs(): unknown[] {
    const { artifacts, faults, kb } = this.workbench.disk;
    return [artifacts.snapshot, faults.snapshot?.logged, faults.snapshot?.needingPerson, kb.snapshot];
  }

  protected reload(): void {
    this.snapshot = this.workbench.disk.artifacts.snapshot ?? this.snapshot;
    this.catalogue.reload();
    const shown = this.item?.id;
    this.outline.reload();
    if (this.item?.id !== shown && !this.outline.selectWhere(isProblem)) this.outline.select(0);
    this.runBench();
  }

  protected summary(): Line {
    const {
      mined,
      snapshot: { statuses },
    } = this;
    if (mined && this.focus === 'templates')
      return [span(`${plural(mined.templates.length, 'template')} in ${plural(mined.lines, 'line')}`, 'dim')];
    const drafts = statuses.filter(({ group }) => group.isDraft).length;
    return [span(`${statuses.length - drafts} published, ${plural(drafts, 'draft')}`, 'dim')];
  }

  private outlineItems(): Item[] {
    const row = this.catalogue.selected;
    if (!row) return [];
    if (!row.status) return findingItems(this.snapshot.otherFindings);
    const { group, survivors } = this.mutation ?? {};
    const { artifacts } = row.status.group;
    const isCurrent = group?.folder === row.id && artifacts.every(({ text }, at) => text === group.artifacts[at]?.text);
    return outlineOf(row.status, isCurrent ? survivors : []);
  }

  private showGroup(): void {
    const section = SHARED_SECTIONS.find((id) => id === this.item?.id);
    this.outline.restart(isProblem);
    this.outline.selectWhere(({ id }) => id === section);
    if (!this.catalogue.selected) this.focus = 'catalogue';
    this.detail.reset();
    this.runBench();
  }

  private textOfItem(item: Item): string {
    // The pane of a step or a test also shows other steps, which are not about it.
    const isStep = item.kind === 'test' || (item.kind === 'workflow' && item.stepId !== undefined);
    const { total, rowAt } = detailContent(this, item, isStep)(UNCUT_WIDTH);
    return [item.label, ...Array.from({ length: total }, (_, index) => rowAt(index))].map(plainOf).join('\n');
  }

  /** Runs the bench if it is shown. It runs again for another group or input, and after each save. */
  private runBench(): void {
    const { selected: status, benchInput: input, benchRun: earlier } = this;
    if (this.item?.kind !== 'bench' || !status || !input || (earlier?.status === status && earlier.input === input))
      return;
    const run = { status, input };
    this.benchRun = run;
    this.benchResult = undefined;
    const work = async (): Promise<void> => {
      const text = await benchText(this.snapshot.library, status.group, input, () => this.benchRun !== run);
      if (this.benchRun !== run) return;
      this.benchResult = text;
      this.changed();
    };
    this.workbench.inBackground(work());
  }
}
