import { ago } from '../../base/times.ts';
import { faultOf, severityOf, subjectOfSession } from '../../fault/state/briefing.ts';
import { needsAcknowledgement, type Session, type State, stateOf } from '../../fault/state/session.ts';
import { fit, type Line, lineWidth, type Span, span, type Tone } from '../../ui/text/line.ts';

interface Column {
  cellOf(session: Session, now: number, width?: number): Span;
  /** When there is too little room, the column is first cut down to this width. */
  least: number;
  most: number;
  /** Columns are left out in this order when even that is too much. The others always stay. */
  leaves?: number;
}

const GAP = 1;
const ROOMY_GAP = 2;
const MARK_WIDTH = 2;
/** Less of a step's name than fits in this width says nothing. */
const NAMED_STEP_WIDTH = 13;

export const severityTone = (severity: string): Tone => {
  if (/^(critical|major|emergency|alert|error)/i.test(severity)) return 'bad';
  return /^(minor|warning)/i.test(severity) ? 'warning' : 'dim';
};

function stateTone({ isAcknowledged }: Session, state: State): Tone {
  if (state === 'waiting') return 'title';
  if (state === 'interrupted' || (needsAcknowledgement(state) && !isAcknowledged)) return 'bad';
  return state === 'running' ? 'plain' : 'dim';
}

function stepOf({ history }: Session, width = Infinity): string {
  if (history?.opening.rollbackOf) return 'rollback';
  if (history?.requests.some(({ undoneBy }) => undoneBy)) return 'undone';
  const step = history?.opening.repair?.workflow.steps.find(({ step_id: id }) => id === history.stepId);
  return step ? `step ${step.step_id}${width < NAMED_STEP_WIDTH ? '' : ` ${step.name}`}` : '';
}

const ageOf = ({ history, lastWriteAt }: Session, now: number): string =>
  ago(history?.startedAt ?? lastWriteAt, now)
    .replace(/^\d+ s.*/, 'now')
    .replace(/ (.).*/, '$1');

const COLUMNS: Column[] = [
  { cellOf: ({ device }) => span(device, 'strong'), least: 10, most: 30 },
  { cellOf: (session) => span(faultOf(session)), least: 12, most: 44 },
  { cellOf: (session) => span(subjectOfSession(session)), least: 15, most: 44 },
  { cellOf: (session) => span(severityOf(session), severityTone(severityOf(session))), least: 8, most: 10, leaves: 2 },
  {
    cellOf: (session, now) => span(stateOf(session, now), stateTone(session, stateOf(session, now))),
    least: 11,
    most: 11,
  },
  { cellOf: (session, _, width) => span(stepOf(session, width), 'dim'), least: 8, most: 32, leaves: 1 },
  { cellOf: (session, now) => span(ageOf(session, now), 'dim'), least: 4, most: 4, leaves: 4 },
  { cellOf: ({ repeats }) => span(repeats > 0 ? `+${repeats}` : '', 'dim'), least: 5, most: 5, leaves: 3 },
];

/** Returns a function that draws a session's row, in columns that suit these sessions and this width. */
export function sessionTable(
  sessions: Session[],
  width: number,
  now: number,
): (session: Session, isUnread: boolean) => Line {
  const wanted = COLUMNS.map(({ cellOf, most }) =>
    Math.min(most, Math.max(0, ...sessions.map((session) => lineWidth([cellOf(session, now)])))),
  );
  const widths = COLUMNS.map(({ least }, at) => Math.min(least, wanted[at] ?? 0));
  const spare = (gap: number): number =>
    width - MARK_WIDTH + gap - widths.reduce((sum, each) => sum + (each && each + gap), 0);
  for (let turn = 1; turn <= COLUMNS.length && spare(GAP) < 0; turn++) {
    const at = COLUMNS.findIndex(({ leaves }) => leaves === turn);
    if (at >= 0) widths[at] = 0;
  }
  // The subject and the device tell rows apart best, so they get more room first.
  for (const at of [2, 0, 1, 3, 5])
    if (widths[at]) widths[at] = Math.min(wanted[at] ?? 0, widths[at] + Math.max(0, spare(GAP)));
  const gap = span(' '.repeat(spare(ROOMY_GAP) >= 0 ? ROOMY_GAP : GAP));
  return (session, isUnread) => [
    span(isUnread ? '• ' : '  ', 'title'),
    ...COLUMNS.flatMap(({ cellOf }, at) =>
      widths[at] ? [gap, ...fit([cellOf(session, now, widths[at])], widths[at])] : [],
    ).slice(1),
  ];
}
