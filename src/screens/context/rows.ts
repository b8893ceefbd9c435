import type { AgentReport } from '../../agents/audit/audit.ts';
import { AGENTS, type ContextSnapshot } from '../../agents/inbox.ts';
import { TendError } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import { groupBy } from '../../base/groups.ts';
import { isSkill } from '../../engine/bootstrap/context-files.ts';
import type { ClientFiles } from '../../engine/bootstrap/instructions/clients.ts';
import type { InstructionFile } from '../../engine/bootstrap/instructions/files.ts';
import { BROKEN_SYMLINK } from '../../engine/bootstrap/instructions/loading.ts';
import { sizeText } from '../../engine/bootstrap/instructions/table.ts';
import { type FileStatus, isContextBootstrapped, remarksOn } from '../../engine/bootstrap/status.ts';
import { type Line, plainOf, span, spread, UNCUT_WIDTH } from '../../ui/text/line.ts';
import { findingRow } from '../shared/findings.ts';
import { agentRow, agentsRow } from './agents.ts';
import { detailOf } from './detail.ts';

const CLIENTS = 'clients';

export type Row = { id: string } & (
  | { kind: 'status' }
  | { kind: 'clients' }
  | { kind: 'sound-files' }
  | { kind: 'client'; client: ClientFiles }
  | { kind: 'agents' }
  | { kind: 'agent'; agent: AgentReport }
  | { kind: 'file'; file: FileStatus }
  | { kind: 'instructions'; instructions: InstructionFile }
  /** A finding in one of the context's own files has that file too. */
  | { kind: 'claim'; finding: Finding; file?: FileStatus }
);

/**
 * Returns the status, the context's files and the other instruction files with their findings, then the clients and the
 * agents. Instruction files without findings come last, because there can be many.
 */
export function rowsOf({ status, files, clients, instructionFindings, audit }: ContextSnapshot): Row[] {
  const hasContext = !(status instanceof TendError) && isContextBootstrapped(status);
  const own = hasContext ? status.files.filter(({ state, isRelevant }) => isRelevant || state !== 'absent') : [];
  const findings = groupBy(instructionFindings, ({ file }) => file);
  const claimRows = (path: string, file?: FileStatus): Row[] =>
    (findings.get(path) ?? []).map((finding, at, all) => ({
      // Accepting a claim can shift line numbers, so the id counts the later findings with this message instead.
      id: `${path}:${finding.message}:${all.slice(at).filter(({ message }) => message === finding.message).length}`,
      kind: 'claim',
      file,
      finding,
    }));
  const others = files.filter(({ realPath }) => !own.some(({ path }) => path === realPath));
  const otherRows = (instructions: InstructionFile): Row[] => [
    { id: instructions.realPath, kind: 'instructions', instructions },
    ...claimRows(instructions.realPath),
  ];
  const isAgentFile = ({ path }: InstructionFile): boolean => audit.agents.some(({ file }) => file === path);
  const sound = others.filter((file) => !findings.has(file.realPath) && !isAgentFile(file));
  const clientRows = clients.map((client): Row => ({ id: `${CLIENTS}/${client.name}`, kind: 'client', client }));
  return [
    { id: '', kind: 'status' },
    ...own.flatMap((file): Row[] => [{ id: file.path, kind: 'file', file }, ...claimRows(file.path, file)]),
    ...others.filter(({ realPath }) => findings.has(realPath)).flatMap(otherRows),
    ...instructionFindings.flatMap(({ rule, file }) => (rule === BROKEN_SYMLINK ? claimRows(file) : [])),
    ...(files.length > 0 ? [{ id: CLIENTS, kind: 'clients' } as const, ...clientRows] : []),
    { id: AGENTS, kind: 'agents' },
    ...audit.agents.flatMap((agent): Row[] =>
      agent.file ? [{ id: `${AGENTS}/${agent.name}`, kind: 'agent', agent }] : [],
    ),
    ...(sound.length > 0 ? [{ id: 'sound-files', kind: 'sound-files' } as const, ...sound.flatMap(otherRows)] : []),
  ];
}

export function pathOf(row: Row): string | undefined {
  if (row.kind === 'agent') return row.agent.file ?? undefined;
  if (row.kind === 'claim') return row.finding.file;
  if (row.kind === 'instructions') return row.instructions.realPath;
  return row.kind === 'file' ? row.file.path : undefined;
}

/** Every skill's file has the same name, so its folder's name is what tells it apart. */
const shortName = (path: string): string => /([^/]+)\/SKILL\.md$/.exec(path)?.[1] ?? path;

export function rowLine(row: Row, width: number, { status, audit }: ContextSnapshot): Line {
  switch (row.kind) {
    case 'agents':
      return agentsRow(audit, width);
    case 'agent':
      return agentRow(row.agent, audit, width);
    case 'clients':
      return spread([span('Clients', 'strong')], [span('always load', 'dim')], width);
    case 'sound-files':
      return [span('Files without findings', 'strong')];
    case 'client':
      return spread([span(`  ${row.client.name}`)], [span(sizeText(row.client.bytes), 'dim')], width);
    case 'instructions':
      return spread(
        [span(shortName(row.instructions.realPath))],
        [span(sizeText(row.instructions.bytes), 'dim')],
        width,
      );
    case 'claim':
      return [span('  '), ...findingRow(row.finding)];
    case 'status': {
      if (status instanceof TendError) return [];
      if (!isContextBootstrapped(status))
        return spread([span('Status', 'strong')], [span('no generated context', 'dim')], width);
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
