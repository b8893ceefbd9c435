import { plural } from '../../base/text.ts';
import { ago } from '../../base/times.ts';
import { fieldOf } from '../../fault/log/parse.ts';
import { runnerAdvice } from '../../fault/state/answers.ts';
import { briefingOf, repeatsText } from '../../fault/state/briefing.ts';
import {
  isOver,
  needsAcknowledgement,
  outcomeOf,
  type Session,
  type State,
  stateOf,
} from '../../fault/state/session.ts';
import type { Layout } from '../../ui/frame.tsx';
import { clip, clipStart, type Line, lineWidth, type Size, span, spread, type Tone } from '../../ui/line.ts';
import { cursorOn, listPane } from '../../ui/list.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { clamp } from '../../ui/scroller.ts';
import { onlyPane, type View } from '../../ui/surface.tsx';
import { approvalPane } from './approval.ts';
import type { FaultsModel } from './model.ts';

const WIDE = 130;
/** Less of a fault's name than this says nothing. */
const MIN_FAULT_WIDTH = 8;
const EMPTY = [
  span('Here you follow live repairs, and approve their commands before they reach a device.\n'),
  span('There have been none yet. `tend fault serve` takes alerts, '),
  span('s', 'title'),
  span(' sends it one, and '),
  span('f', 'title'),
  span(' follows any log file.'),
];

function toneOf({ isAcknowledged }: Session, state: State): Tone {
  if (state === 'waiting') return 'title';
  if (state === 'interrupted' || (needsAcknowledgement(state) && !isAcknowledged)) return 'bad';
  return state === 'running' ? 'plain' : 'dim';
}

const faultOf = ({ history, alertId }: Session): string => history?.opening.repair?.faultName ?? alertId;

function sessionRow(session: Session | undefined, width: number, now: number): Line {
  if (!session) return [span('gone', 'dim')];
  const state = stateOf(session, now);
  const right = [span(state, toneOf(session, state))];
  const room = width - lineWidth(right) - 1;
  const [, day, clock = ''] = /^\d{4}-(\d\d-\d\d)T(\d\d-\d\d)/.exec(session.id) ?? [];
  const when = day === new Date(now).toISOString().slice(5, 10) ? clock.replace('-', ':') : (day ?? '');
  const extras = [when, session.repeats > 0 ? `+${session.repeats}` : ''].filter(Boolean);
  const name = [span(session.device), ...extras.map((text) => span(` ${text}`, 'dim'))];
  // The time tells one device's sessions apart, so it is the last to go.
  while (name.length > 1 && lineWidth(name) > room) name.pop();
  const fault = room - lineWidth(name) > MIN_FAULT_WIDTH ? [span(` ${faultOf(session)}`, 'dim')] : [];
  return spread(clip([...name, ...fault], room), right, width);
}

/** The workflow's steps, or for another agent's session those that its log names. */
function stepRows(model: FaultsModel, session: Session, state: State): { rows: Line[]; current: number } {
  const { history } = session;
  const logged = (model.logView?.reader.parsed?.blocks ?? []).flatMap((block) => {
    const id = fieldOf(block, 'step_id');
    return id ? { step_id: id, name: fieldOf(block, 'step_name') ?? '' } : [];
  });
  const named = [...logged, ...logged.filter(({ name }) => name)];
  const steps = history
    ? (history.opening.repair?.workflow.steps ?? [])
    : [...new Map(named.map((step) => [step.step_id, step])).values()];
  const path = history ? (history.run?.state.stepPath ?? []) : logged.map(({ step_id: id }) => id);
  const rows = steps.map(({ step_id: id, name }): Line => {
    const isCurrent = id === path.at(-1) && state !== 'resolved';
    const mark = isCurrent
      ? isOver(state)
        ? span('✗', 'bad')
        : span('●', 'title')
      : path.includes(id)
        ? span('✓', 'good')
        : span(' ');
    return [mark, span(` ${id} ${name}`, isCurrent ? 'strong' : path.includes(id) ? 'plain' : 'dim')];
  });
  return {
    rows,
    current: cursorOn(steps, ({ step_id: id }) => id === path.at(-1)),
  };
}

function titleOf({ device, alertId, history }: Session): string {
  const level = history?.context?.kb_sev_level;
  const isSimulated = history?.opening.device?.via === 'simulated';
  return [
    isSimulated ? `${device} (simulated)` : device,
    alertId,
    ...(level && level !== 'unknown' ? [level] : []),
  ].join(' · ');
}

function logPane({ log, state, session, scrollers }: FaultsModel): Pane {
  const hasFocus = state.focus === 'log';
  if (typeof log !== 'object')
    return { ...textPane('Log', [span(log ?? 'No session matches.', 'dim')], scrollers.steps), hasFocus };
  const pace = log.reader.file.isGone
    ? 'no such file now'
    : log.isFollowing
      ? 'following'
      : log.newLines > 0
        ? `paused, ${plural(log.newLines, 'new line')}`
        : 'paused';
  const isDone = log.isFollowing && session && isOver(stateOf(session, Date.now()));
  const title = (width: number): string =>
    state.file ? `${clipStart(state.file, width - pace.length - 3)} · ${pace}` : isDone ? 'Log' : `Log · ${pace}`;
  return { title, note: session && titleOf(session), hasFocus, body: (size) => log.window(size) };
}

export function statusOf(model: FaultsModel): Line {
  const { session, reading, ids } = model;
  if (!session) return ids.length > 0 && !model.state.file ? [span(plural(ids.length, 'session'), 'dim')] : [];
  const now = Date.now();
  const state = stateOf(session, now);
  const others = reading.requests.size - Number(state === 'waiting');
  const noun = state === 'waiting' ? 'other request' : 'request';
  const silence = !session.history && !isOver(state) ? `last write ${ago(session.lastWriteAt, now)}` : '';
  const outcome = (
    state === 'interrupted' && session.history ? runnerAdvice(session) : outcomeOf(session, now)
  ).replace(/\s+/g, ' ');
  const parts = [
    ...(others > 0 ? [span(plural(others, `${noun} waits`, `${noun}s wait`), 'title')] : []),
    ...[repeatsText(session), silence, outcome || session.incidentId]
      .filter(Boolean)
      .map((text) => span(text, text === outcome ? 'plain' : 'dim')),
  ];
  return parts.flatMap((part, at) => (at > 0 ? [span(' · ', 'dim'), part] : [part]));
}

export function faultsView(model: FaultsModel, { width, height }: Size): View {
  const { state, ids, session, scrollers, workbench } = model;
  if (ids.length === 0 && !state.filter && !state.file) return onlyPane(textPane('Faults', EMPTY, scrollers.steps));
  const log = logPane(model);
  if (state.file || state.isZoomed) return { layout: { slot: 'log' }, slots: { log } };

  const now = Date.now();
  const rowOf = (id: string, room: number): Line => sessionRow(model.sessionWith(id), room, now);
  const slots: View['slots'] = {
    log,
    list: listPane('Sessions', ids, rowOf, model.cursor, scrollers.list, state.focus === 'list'),
  };
  const { rows, current } = session ? stepRows(model, session, stateOf(session, now)) : { rows: [], current: 0 };
  const steps: Layout[] =
    rows.length > 0 ? [{ slot: 'steps', size: Math.min(rows.length, Math.floor(height / 2.5)) + 2 }] : [];
  slots.steps = {
    title: (session && faultOf(session)) || 'Workflow',
    body: (size) => scrollers.steps.viewAroundCursor(rows.length, size.height, (at) => rows[at] ?? [], current),
  };
  const briefing = session && briefingOf(session, now);
  const field = state.approving?.approval.id === model.approval?.id ? state.approving?.field : undefined;
  if (session && briefing)
    slots.approval = {
      ...approvalPane(session, briefing, model.perusal, field, workbench.readOnly),
      hasFocus: state.focus === 'approval',
    };

  const left: Layout = { column: [{ slot: 'list' }, ...steps], size: clamp(Math.floor(width * 0.27), 28, 52) };
  const rest: Layout[] = !briefing
    ? [{ slot: 'log' }]
    : width >= WIDE
      ? [{ slot: 'log' }, { slot: 'approval', size: Math.floor(width * 0.4) }]
      : [
          {
            column: [
              { slot: 'approval', grow: state.focus === 'log' ? 1 : 3 },
              { slot: 'log', grow: state.focus === 'log' ? 3 : 1 },
            ],
          },
        ];
  return { layout: { row: [left, ...rest] }, slots };
}
