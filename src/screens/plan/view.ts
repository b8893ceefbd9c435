import { capitalized } from '../../base/text.ts';
import { DOCUMENTS } from '../../engine/planning/models.ts';
import { positionText } from '../../engine/planning/timeline.ts';
import { type Line, type Size, span, withRightLabel } from '../../ui/line.ts';
import { listPane } from '../../ui/list.ts';
import { textPane } from '../../ui/pane.ts';
import { clamp } from '../../ui/scroller.ts';
import { onlyPane, type View } from '../../ui/surface.tsx';
import { findingRow, findingsCell } from '../findings.ts';
import { viewTab } from '../views.ts';
import { detailPane, MARKS } from './detail.ts';
import type { PlanModel } from './model.ts';
import { type Board, isPending, type Row, requirementsOf, VIEWS } from './rows.ts';

const BAR_WIDTH = 10;
const EMPTY = [
  span("The files in .ciagent/ hold a project's roadmap and requirements, and its commits hold the decisions.\n"),
  span('There are none yet. Press '),
  span('I', 'title'),
  span(' to start a project.'),
];

function rowOf(board: Board, row: Row, width: number): Line {
  switch (row.kind) {
    case 'phase': {
      const { key, name, status, dependsOn } = row.phase;
      const ids = requirementsOf(board, row.phase).filter((id) => board.requirements.has(id));
      const done = ids.filter((id) => board.requirements.get(id)?.status === 'complete');
      const waitsFor =
        status === 'complete' ? [] : dependsOn.filter((other) => board.phases.get(other)?.status !== 'complete');
      const remarks = [
        waitsFor.length > 0 ? `after ${waitsFor.slice(0, 3).join(',')}` : '',
        ids.length > 0 ? `${done.length}/${ids.length}` : '',
      ];
      return withRightLabel([MARKS[status], span(`${key} ${name}`)], remarks.filter(Boolean).join('  '), width);
    }
    case 'requirement': {
      const {
        id,
        status,
        definitions: [definition],
        traces,
      } = row.requirement;
      const phase = traces[0]?.phases[0];
      return withRightLabel(
        [MARKS[status], span(id), span(` ${definition?.description ?? ''}`, 'dim')],
        phase ? `P${phase}` : (definition?.version ?? ''),
        width,
      );
    }
    case 'event': {
      const { ref, kind, text, date } = row.event;
      return withRightLabel(
        [isPending(row.event) ? span(`! ${ref} `, 'bad') : span(`${ref || kind} `, 'dim'), span(text)],
        date.slice(5, 10),
        width,
      );
    }
    case 'document':
      return [span(DOCUMENTS[row.name], board.planning.sources[row.name].text === undefined ? 'dim' : 'plain')];
    case 'finding':
      return findingRow(row.finding);
  }
}

function viewsRow({ state, reading }: PlanModel, board: Board): Line {
  const pending = board.rows.timeline.filter((row) => row.kind === 'event' && isPending(row.event)).length;
  const hasProblems = reading.findings.some(({ severity }) => severity !== 'note');
  return VIEWS.flatMap(
    (view): Line => [
      viewTab(capitalized(view), view === state.view),
      ...(view === 'timeline' && pending > 0
        ? [span(`${pending}!`, 'bad')]
        : view === 'checks' && hasProblems
          ? findingsCell(reading.findings)
          : []),
    ],
  );
}

export function statusRow({ board }: PlanModel): Line {
  if (!board) return [];
  const { project, state } = board.planning;
  const counted = [...board.phases.values()].filter(({ status }) => status !== 'deferred');
  const done = counted.filter(({ status }) => status === 'complete').length;
  const filled = Math.floor((BAR_WIDTH * done) / counted.length);
  const bar =
    counted.length > 0
      ? [
          span('━'.repeat(filled), 'good'),
          span(`${'─'.repeat(BAR_WIDTH - filled)} ${done} of ${counted.length} phases · `, 'dim'),
        ]
      : [];
  return [
    ...bar,
    span(
      [
        positionText(state),
        ...(project.kind === 'foreign' ? [`from ${project.folder}/`] : []),
        ...(state.shallow ? ['shallow clone'] : []),
      ].join(' · '),
      'dim',
    ),
  ];
}

export function planView(model: PlanModel, { width }: Size): View {
  const { board, rows, state, scrollers, reading } = model;
  if (!board) {
    const [problem] = reading.findings;
    return onlyPane(
      textPane('Plan', problem ? [span(`${problem.file}: ${problem.message}`, 'bad')] : EMPTY, scrollers.detail),
    );
  }
  const { plannings } = reading;
  const title =
    board.planning.project.name +
    (plannings.length > 1 ? ` · project ${plannings.indexOf(board.planning) + 1} of ${plannings.length}` : '');
  const size = state.view === 'documents' ? 24 : clamp(Math.floor(width * 0.45), 34, 80);
  return {
    layout: { column: [{ slot: 'views', size: 1 }, { row: [{ slot: 'list', size }, { slot: 'detail' }] }] },
    slots: {
      views: () => [viewsRow(model, board)],
      list: listPane(
        title,
        rows,
        (row, room) => rowOf(board, row, room),
        state.cursor,
        scrollers.list,
        state.focus === 'list',
      ),
      detail: { ...detailPane(model, board), hasFocus: state.focus === 'detail' },
    },
  };
}
