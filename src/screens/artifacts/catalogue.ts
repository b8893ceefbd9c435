import { orUndefined } from '../../base/errors.ts';
import { type GroupStatus, summaryOf } from '../../ia/catalog/status.ts';
import { memberOf } from '../../ia/files/library.ts';
import type { ArtifactsSnapshot } from '../../ia/inbox.ts';
import { clamp } from '../../ui/stores/pane-store.ts';
import { fit, type Line, plainOf, span } from '../../ui/text/line.ts';
import { findingsCell } from '../shared/findings.ts';

/** A row is a group or, without one, the findings that belong to no group. */
export interface Row {
  id: string;
  status?: GroupStatus;
}

export const REPOSITORY = 'repository';
/** The column with a width of 0 takes what is left. */
const COLUMNS = { ID: 8, Name: 0, Version: 8, FS: 2, RAW: 3, RG: 2, Tests: 5, Branches: 8, Findings: 8 };
const RECENT_WIDTH = 7;
const WIDTH_FOR_RECENT = 88;
const MAX_NAME_WIDTH = 48;
const KINDS = ['FS', 'RAW', 'RG'] as const;
const NONE = span('-', 'dim');

export function rowsOf({ statuses, otherFindings }: ArtifactsSnapshot): Row[] {
  const groups = statuses.map((status) => ({ id: status.group.folder, status }));
  return otherFindings.length > 0 ? [...groups, { id: REPOSITORY }] : groups;
}

function markOf({ group, findings }: GroupStatus, kind: (typeof KINDS)[number]): Line {
  const file = memberOf(group, kind)?.file;
  if (!file) return [NONE];
  const hasError = findings.some((finding) => finding.file === file && finding.severity === 'error');
  return [hasError ? span('✗', 'bad') : span('✓', 'good')];
}

function cellsOf({ status }: Row, { otherFindings }: ArtifactsSnapshot): Line[] {
  if (!status) return [[], [span('(the repository)', 'dim')], [], [], [], [], [], [], findingsCell(otherFindings)];
  const { findings, state, id, name } = status;
  const { version, tests, coverage } = summaryOf(status);
  return [
    [span(state === 'draft' && id.endsWith('000000') ? 'new' : id, 'dim')],
    [span(name)],
    [state === 'published' ? span(version ?? '-') : span(state, 'accent')],
    ...KINDS.map((kind) => markOf(status, kind)),
    [tests.total > 0 ? span(`${tests.passed}/${tests.total}`, tests.failed > 0 ? 'bad' : 'plain') : NONE],
    [coverage ? span(`${coverage.covered}/${coverage.total}`) : NONE],
    findingsCell(findings),
  ];
}

function inColumns(cells: Line[], width: number): Line {
  const widths = Object.values(COLUMNS);
  const rest = clamp(width + 1 - widths.reduce((sum, each) => sum + each + 1, 0), 8, MAX_NAME_WIDTH);
  return cells.flatMap((cell, index) => [span(index > 0 ? ' ' : ''), ...fit(cell, widths[index] || rest)]);
}

const withRecent = (cells: Line[], width: number, recent: () => Line): Line =>
  width < WIDTH_FOR_RECENT
    ? inColumns(cells, width)
    : [...inColumns(cells, width - RECENT_WIDTH), span(' '), ...recent()];

/** The marks of the fault's recent sessions are shown only where they leave the name enough room. */
export const rowLine = (row: Row, snapshot: ArtifactsSnapshot, width: number, recent: () => Line): Line =>
  withRecent(cellsOf(row, snapshot), width, recent);

export const headerLine = (width: number): Line =>
  withRecent(
    Object.keys(COLUMNS).map((head) => [span(head, 'dim')]),
    width,
    () => [span('Recent', 'dim')],
  );

/** Returns everything that the row, the group's artifacts, its tests' names and its findings say, for the filter. */
export function textOfRow(row: Row, snapshot: ArtifactsSnapshot): string {
  const { status } = row;
  const files = status ? KINDS.flatMap((kind) => memberOf(status.group, kind)?.file ?? []) : [];
  return [
    row.id,
    status?.state,
    ...cellsOf(row, snapshot).map(plainOf),
    ...files.map((file) => orUndefined(() => snapshot.library.reader.text(file))),
    ...(status?.results ?? []).map(({ name }) => name),
    ...(status?.findings ?? snapshot.otherFindings).map(({ message }) => message),
  ].join('\n');
}
