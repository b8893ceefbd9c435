import type { AgentReport } from '../../agents/audit/audit.ts';
import { AGENTS, type ContextSnapshot, isContextBootstrapped } from '../../agents/inbox.ts';
import { TendError } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import type { GeneratedTexts } from '../../engine/bootstrap/changes.ts';
import type { ContextStatus, FileStatus } from '../../engine/bootstrap/status.ts';
import { cursorAfter } from '../../ui/list.ts';
import { type Motion, Scroller } from '../../ui/scroller.ts';
import type { Comparison } from '../../ui/side-by-side.ts';
import type { Workbench } from '../screen.ts';

export type Row = { id: string } & (
  | { kind: 'status' }
  | { kind: 'agents' }
  | { kind: 'agent'; agent: AgentReport }
  | { kind: 'file'; file: FileStatus }
  | { kind: 'claim'; file: FileStatus; finding: Finding }
);

/** A refresh, which a person goes through file by file. Nothing is written until the last is answered. */
export interface Refresh {
  status: ContextStatus;
  drafts: GeneratedTexts;
  files: (Comparison & { path: string; isAccepted?: boolean })[];
  at: number;
}

/** The Context screen's state, with what follows from the latest reading. */
export class ContextModel {
  readonly workbench: Workbench;
  readonly scrollers = { list: new Scroller(), detail: new Scroller() };
  reading: ContextSnapshot;
  rows: Row[] = [];
  cursor = 0;
  focus: 'list' | 'detail' = 'list';
  refresh: Refresh | undefined;

  constructor(workbench: Workbench, reading: ContextSnapshot) {
    this.workbench = workbench;
    this.reading = reading;
    this.follow();
  }

  get status(): ContextStatus | undefined {
    return this.reading.status instanceof TendError ? undefined : this.reading.status;
  }

  get row(): Row | undefined {
    return this.rows[this.cursor];
  }

  get file(): FileStatus | undefined {
    const { row } = this;
    return row && 'file' in row && row.file.state !== 'absent' && !this.refresh ? row.file : undefined;
  }

  follow(): void {
    this.reading = this.workbench.disk.context.reading ?? this.reading;
    const files = this.status?.files.filter(({ state, isRelevant }) => isRelevant || state !== 'absent') ?? [];
    const rowsOf = (file: FileStatus): Row[] => [
      { id: file.path, kind: 'file', file },
      ...this.reading.findings
        .filter((finding) => finding.file === file.path && finding.severity === 'error')
        .map(
          (finding): Row => ({ id: `${file.path}:${finding.line}:${finding.message}`, kind: 'claim', file, finding }),
        ),
    ];
    const rows: Row[] = [
      { id: '', kind: 'status' },
      ...(this.status && isContextBootstrapped(this.status) ? files.flatMap(rowsOf) : []),
      { id: AGENTS, kind: 'agents' },
      ...this.reading.audit.agents.flatMap((agent): Row[] =>
        agent.file ? [{ id: `${AGENTS}/${agent.name}`, kind: 'agent', agent }] : [],
      ),
    ];
    this.cursor = cursorAfter(this.cursor, this.rows, rows);
    this.rows = rows;
  }

  /** A file, or its first false claim. */
  select(path = ''): void {
    const at = this.rows.findIndex(({ id }) => id === path);
    this.cursor = Math.max(0, at + Number(path !== '' && this.rows[at + 1]?.kind === 'claim'));
    this.focus = 'list';
    this.scrollers.detail.reset();
  }

  move(motion: Motion): void {
    if (this.focus === 'detail' || this.refresh) this.scrollers.detail.move(motion);
    else {
      this.cursor = this.scrollers.list.cursorAfterMotion(this.cursor, motion, this.rows.length);
      this.scrollers.detail.reset();
    }
  }
}
