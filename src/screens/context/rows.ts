import type { AgentReport } from '../../agents/audit/audit.ts';
import { AGENTS, type ContextSnapshot, isContextBootstrapped } from '../../agents/inbox.ts';
import { TendError } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import { isSkill } from '../../engine/bootstrap/context-files.ts';
import { type FileStatus, remarksOn } from '../../engine/bootstrap/status.ts';
import { type Line, plainOf, span, spread, UNCUT_WIDTH } from '../../ui/text/line.ts';
import { findingRow } from '../shared/findings.ts';
import { agentRow, agentsRow } from './agents.ts';
import { detailOf } from './detail.ts';

export type Row = { id: string } & (
  | { kind: 'status' }
  | { kind: 'agents' }
  | { kind: 'agent'; agent: AgentReport }
  | { kind: 'file'; file: FileStatus }
  | { kind: 'claim'; file: FileStatus; finding: Finding }
);

/** Returns the status, each file with its false claims, and then the agents. */
export function rowsOf({ status, findings, audit }: ContextSnapshot): Row[] {
  const hasFiles = !(status instanceof TendError) && isContextBootstrapped(status);
  const files = hasFiles ? status.files.filter(({ state, isRelevant }) => isRelevant || state !== 'absent') : [];
  const rowsOfFile = (file: FileStatus): Row[] => [
    { id: file.path, kind: 'file', file },
    ...findings
      .filter((finding) => finding.file === file.path && finding.severity === 'error')
      .map((finding): Row => ({ id: `${file.path}:${finding.line}:${finding.message}`, kind: 'claim', file, finding })),
  ];
  return [
    { id: '', kind: 'status' },
    ...files.flatMap(rowsOfFile),
    { id: AGENTS, kind: 'agents' },
    ...audit.agents.flatMap((agent): Row[] =>
      agent.file ? [{ id: `${AGENTS}/${agent.name}`, kind: 'agent', agent }] : [],
    ),
  ];
}

export function pathOf(row: Row): string | undefined {
  if (row.kind === 'agent') return row.agent.file ?? undefined;
  return 'file' in row ? row.file.path : undefined;
}

export function rowLine(row: Row, width: number, { status, audit }: ContextSnapshot): Line {
  switch (row.kind) {
    case 'agents':
      return agentsRow(audit, width);
    case 'agent':
      return agentRow(row.agent, audit, width);
    case 'claim':
      return [span('  '), ...findingRow(row.finding)];
    case 'status': {
      if (status instanceof TendError) return [];
      const isFine = status.verdict === 'fresh' && status.changes.length === 0;
      return spread([span('Status', 'strong')], [span(status.verdict, isFine ? 'good' : 'bad')], width);
    }
    case 'file': {
      const { file } = row;
      const mark = span(remarksOn(file).length > 0 ? '! ' : '', 'strong');
      return spread([span(isSkill(file) ? file.name : file.path)], [mark, span(file.state, 'dim')], width);
    }
  }
}

/** Returns everything that the row and its details say, for the filter. */
export function textOfRow(row: Row, snapshot: ContextSnapshot): string {
  const { title, text, markdown = '' } = detailOf(row, snapshot);
  return [plainOf(rowLine(row, UNCUT_WIDTH, snapshot)), title, plainOf(text), markdown].join('\n');
}
