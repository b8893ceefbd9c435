import { AGENTS, type ContextSnapshot } from '../../agents/inbox.ts';
import { TendError } from '../../base/errors.ts';
import type { Destination } from '../../base/inbox-item.ts';
import { plural } from '../../base/text.ts';
import type { GeneratedTexts } from '../../engine/bootstrap/changes.ts';
import { ENTRY, isSkill } from '../../engine/bootstrap/context-files.ts';
import { isAboutLoading } from '../../engine/bootstrap/instructions/loading.ts';
import { type ContextStatus, type FileStatus, isContextBootstrapped } from '../../engine/bootstrap/status.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import type { PaneStore } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import { type Line, span } from '../../ui/text/line.ts';
import type { Comparison } from '../../ui/text/side-by-side.ts';
import { ScreenStore } from '../screen-store.ts';
import type { Copyable, Offer, Workbench } from '../workbench.ts';
import { pathOf, type Row, rowsOf, textOfRow } from './rows.ts';

/** A refresh is one diff, of which each file is taken or left out. Nothing is written until the last one is answered. */
export interface Refresh {
  status: ContextStatus;
  drafts: GeneratedTexts;
  files: (Comparison & { path: string; isAccepted?: boolean })[];
  at: number;
}

export class ContextStore extends ScreenStore<'list' | 'detail' | 'preview'> {
  snapshot: ContextSnapshot;
  refresh: Refresh | undefined;
  readonly detail = new Scroller();
  /** Beneath the status, this pane shows the file that agents read first. */
  readonly preview = new Scroller();
  readonly list: ListStore<Row> = new ListStore(this, {
    items: () => rowsOf(this.snapshot),
    idOf: ({ id }) => id,
    textOf: (row) => textOfRow(row, this.snapshot),
    nameOf: (row) => (row.kind === 'claim' ? row.finding.message : (pathOf(row) ?? '')),
    onSelect: () => this.detail.reset(),
  });

  constructor(workbench: Workbench, snapshot: ContextSnapshot) {
    super(workbench, 'list');
    this.snapshot = snapshot;
  }

  get contextStatus(): ContextStatus | undefined {
    return this.snapshot.status instanceof TendError ? undefined : this.snapshot.status;
  }

  /** The repository has a context, instruction files, or agents of its own. */
  get isInUse(): boolean {
    const { contextStatus: status, snapshot } = this;
    const hasAgents = snapshot.audit.agents.some(({ file }) => file) || snapshot.audit.findings.length > 0;
    const hasInstructions = snapshot.files.length > 0 || snapshot.instructionFindings.length > 0;
    return status !== undefined && (isContextBootstrapped(status) || hasAgents || hasInstructions);
  }

  get row(): Row | undefined {
    return this.list.selected;
  }

  get file(): FileStatus | undefined {
    const { row } = this;
    return row && 'file' in row && row.file?.state !== 'absent' && !this.refresh ? row.file : undefined;
  }

  /** This is the path of the selected file, of any kind, if the file exists. */
  get path(): string | undefined {
    const { row } = this;
    const isAbsent = row?.kind === 'file' && row.file.state === 'absent';
    return row && !isAbsent && !this.refresh ? pathOf(row) : undefined;
  }

  get previewedFile(): FileStatus | undefined {
    const files = this.row?.kind === 'status' ? (this.contextStatus?.files ?? []) : [];
    return files.find(({ path, text }) => path === ENTRY && text !== undefined);
  }

  paneOrder(): ContextStore['focus'][] {
    if (this.refresh) return ['detail'];
    if (!this.isInUse) return [];
    return this.previewedFile ? ['list', 'detail', 'preview'] : ['list', 'detail'];
  }

  paneStore(name: ContextStore['focus']): PaneStore {
    return this[name];
  }

  /** Shows the next file of a refresh, or with no refresh the list again. */
  showRefresh(refresh: Refresh | undefined): void {
    this.refresh = refresh;
    this.detail.reset();
    this.setFocus(refresh ? 'detail' : 'list');
  }

  /** Selects a file or, if it has one, its first false claim. */
  select(path = ''): void {
    const { list } = this;
    list.restart(({ id }) => id === path);
    if (path !== '' && list.items[list.cursor + 1]?.kind === 'claim') list.move('down');
    this.setFocus(this.refresh ? 'detail' : 'list');
  }

  override arrive(destination: Destination): void {
    if (destination.to === 'context') this.select(destination.place);
  }

  override offers(): Offer[] {
    const { file, workbench } = this;
    if (!file || !isSkill(file)) return [];
    const task = async () =>
      (await import('../../agents/help/context-task.ts')).enrichTask(workbench.disk.snapshot.repo.root, file);
    return [{ label: `Enrich ${file.name} from the code`, task }];
  }

  override copyables(): Copyable[] {
    const { row } = this;
    const command = row?.id.startsWith(AGENTS) ? 'tend agents audit' : 'tend context check';
    return [
      { label: 'Path', text: row && pathOf(row) },
      { label: 'Command', text: command },
    ];
  }

  protected inputs(): unknown[] {
    return [this.workbench.disk.context.snapshot];
  }

  protected reload(): void {
    this.snapshot = this.workbench.disk.context.snapshot ?? this.snapshot;
    this.list.reload();
    if (this.focus === 'preview' && !this.previewedFile) this.focus = 'list';
  }

  protected summary(): Line {
    const { refresh, contextStatus: status, snapshot } = this;
    if (refresh) return [span('Nothing is written until the last file is answered', 'dim')];
    const claims = snapshot.instructionFindings.filter((finding) => !isAboutLoading(finding)).length;
    const parts = [
      status && isContextBootstrapped(status) && status.verdict,
      claims > 0 && `${plural(claims, 'claim')} no longer true`,
    ];
    return [span(parts.filter(Boolean).join(' · '), 'dim')];
  }
}
