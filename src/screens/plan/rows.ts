import { DOCUMENTS } from '../../engine/planning/models.ts';
import { positionText } from '../../engine/planning/timeline.ts';
import { type Line, span, withRightLabel } from '../../ui/text/line.ts';
import { findingRow } from '../shared/findings.ts';
import { type Board, isPending, type Row, requirementsOf } from './board.ts';
import { MARKS } from './detail.ts';

const BAR_WIDTH = 10;

export function rowLine(board: Board, row: Row, width: number): Line {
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
      const { id, status, definitions, traces } = row.requirement;
      const [definition] = definitions;
      const phase = traces[0]?.phases[0];
      const line = [MARKS[status], span(id), span(` ${definition?.description ?? ''}`, 'dim')];
      return withRightLabel(line, phase ? `P${phase}` : (definition?.version ?? ''), width);
    }
    case 'event': {
      const { ref, kind, text, date, details } = row.event;
      const [ending] = details.status?.split(' ') ?? [];
      const label = isPending(row.event) ? span(`! ${ref} `, 'bad') : span(`${ref || kind} `, 'dim');
      return withRightLabel(
        [label, ending ? span(`(${ending}) ${text}`, 'dim') : span(text)],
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

/** Returns how far the project has come, for the status row. */
export function progressLine(board: Board): Line {
  const { project, state } = board.planning;
  const counted = [...board.phases.values()].filter(({ status }) => status !== 'deferred');
  const done = counted.filter(({ status }) => status === 'complete').length;
  const remarks = [
    positionText(state),
    ...(project.kind === 'foreign' ? [`from ${project.folder}/`] : []),
    ...(state.shallow ? ['shallow clone'] : []),
  ].join(' · ');
  if (counted.length === 0) return [span(remarks, 'dim')];
  const filled = Math.floor((BAR_WIDTH * done) / counted.length);
  return [
    span('━'.repeat(filled), 'good'),
    span(`${'─'.repeat(BAR_WIDTH - filled)} ${done} of ${counted.length} phases · ${remarks}`, 'dim'),
  ];
}
