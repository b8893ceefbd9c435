import { type GroupStatus, summaryOf } from '../../ia/catalog/status.ts';
import { memberOf } from '../../ia/files/library.ts';
import type { Layout } from '../../ui/frame.tsx';
import { fit, type Line, type Size, span } from '../../ui/line.ts';
import { listPane, listRow } from '../../ui/list.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { clamp } from '../../ui/scroller.ts';
import { onlyPane, type View } from '../../ui/surface.tsx';
import { findingsCell } from '../findings.ts';
import { detailPane } from './detail.ts';
import type { ArtifactsModel } from './model.ts';

/** The name's column, with 0, takes what is left. */
const COLUMNS = { ID: 8, Name: 0, Version: 8, FS: 2, RAW: 3, RG: 2, Tests: 5, Branches: 8, Findings: 8 };
const MAX_NAME_WIDTH = 48;
/** With fewer rows, the catalogue and what is below it take turns. */
const MIN_STACKED_HEIGHT = 10;

const EMPTY = [
  span('A signature spots a known fault in the logs, a workflow repairs it, and a guide explains both.\n'),
  span('This repository has none yet. Press '),
  span('n', 'title'),
  span(' to draft them from a log line.'),
];

function tableRow(cells: Line[], width: number): Line {
  const widths = Object.values(COLUMNS);
  const rest = clamp(width - 1 - widths.reduce((sum, each) => sum + each + 1, 0), 8, MAX_NAME_WIDTH);
  return cells.flatMap((cell, at) => [span(at > 0 ? ' ' : ''), ...fit(cell, widths[at] || rest)]);
}

function cellsOf(status: GroupStatus): Line[] {
  const { group, findings, state, id, name } = status;
  const { version, tests, coverage } = summaryOf(status);
  const mark = (kind: 'FS' | 'RAW' | 'RG'): Line => {
    const file = memberOf(group, kind)?.file;
    return [
      !file
        ? span('-', 'dim')
        : findings.some((finding) => finding.file === file && finding.severity === 'error')
          ? span('✗', 'bad')
          : span('✓', 'good'),
    ];
  };
  return [
    [span(state === 'draft' && id.endsWith('000000') ? 'new' : id, 'dim')],
    [span(name)],
    [state === 'published' ? span(version ?? '-') : span(state, 'accent')],
    ...(['FS', 'RAW', 'RG'] as const).map(mark),
    [tests.total > 0 ? span(`${tests.passed}/${tests.total}`, tests.failed > 0 ? 'bad' : 'plain') : span('-', 'dim')],
    [coverage ? span(`${coverage.covered}/${coverage.total}`) : span('-', 'dim')],
    findingsCell(findings),
  ];
}

function cataloguePane({ rows, state, scrollers, reading }: ArtifactsModel): Pane {
  const hasFocus = state.focus === 'catalogue';
  const repository = [
    [],
    [span('(the repository)', 'dim')],
    [],
    [],
    [],
    [],
    [],
    [],
    findingsCell(reading.otherFindings),
  ];
  const body: Pane['body'] = ({ width, height }) => {
    const rowAt = (at: number): Line => {
      const status = rows[at]?.status;
      return listRow(tableRow(status ? cellsOf(status) : repository, width), width, at === state.cursor, hasFocus);
    };
    const window = scrollers.catalogue.viewAroundCursor(rows.length, height - 1, rowAt, state.cursor);
    const heads = [
      span('  '),
      ...tableRow(
        Object.keys(COLUMNS).map((head) => [span(head, 'dim')]),
        width,
      ),
    ];
    return {
      top: window.top,
      total: window.total + 1,
      rows: [heads, ...(rows.length > 0 ? window.rows : [[span('  No group matches the filter.', 'dim')]])],
    };
  };
  return { title: 'Artifacts', hasFocus, body };
}

export function artifactsView(model: ArtifactsModel, { width, height }: Size): View {
  const { rows, items, item, state, scrollers, selected } = model;
  if (rows.length === 0 && state.filter === '') return onlyPane(textPane('Artifacts', EMPTY, scrollers.detail));
  const catalogue = cataloguePane(model);
  const isLow = height < MIN_STACKED_HEIGHT;
  if (!item || (isLow && state.focus === 'catalogue')) return onlyPane(catalogue);
  // The catalogue gives up rows while the focus is below it, and a narrow detail pane takes the outline's place.
  const listed = Math.min(rows.length, Math.floor(height / (state.focus === 'catalogue' ? 3 : 7)));
  const outline: Layout[] =
    width < 100 && state.focus === 'detail' ? [] : [{ slot: 'outline', size: clamp(Math.floor(width / 3.2), 26, 48) }];
  const below: Layout = { row: [...outline, { slot: 'detail' }] };
  return {
    layout: isLow ? below : { column: [{ slot: 'catalogue', size: Math.max(1, listed) + 3 }, below] },
    slots: {
      catalogue,
      outline: listPane(
        selected?.name ?? 'Findings',
        items,
        ({ label }) => label,
        state.itemCursor,
        scrollers.outline,
        state.focus === 'outline',
      ),
      detail: { ...detailPane(model, item), hasFocus: state.focus === 'detail' },
    },
  };
}
