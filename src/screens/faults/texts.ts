import { plural } from '../../base/text.ts';
import { ago, shortTime } from '../../base/times.ts';
import { fieldOf, type ParsedLog } from '../../fault/log/parse.ts';
import { runnerAdvice } from '../../fault/state/answers.ts';
import { repeatsText } from '../../fault/state/briefing.ts';
import type { Hold } from '../../fault/state/holds.ts';
import type { Note } from '../../fault/state/notes.ts';
import { isOver, outcomeOf, type Session, stateOf } from '../../fault/state/session.ts';
import type { SessionStore } from '../../fault/state/store.ts';
import { type Content, contentOf } from '../../ui/text/content.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { wrap } from '../../ui/text/wrap.ts';

/** Returns the workflow's steps or, for another agent's session, those that its log names. */
export function stepsContent(session: Session, log: ParsedLog | undefined, now: number): Content {
  const { history } = session;
  const state = stateOf(session, now);
  const logged = (log?.blocks ?? []).flatMap((block) => {
    const id = fieldOf(block, 'step_id');
    return id ? { step_id: id, name: fieldOf(block, 'step_name') ?? '' } : [];
  });
  const named = [...logged, ...logged.filter(({ name }) => name)];
  const steps = history
    ? (!history.opening.rollbackOf && history.opening.repair?.workflow.steps) || []
    : [...new Map(named.map((step) => [step.step_id, step])).values()];
  const path = history ? (history.run?.state.stepPath ?? []) : logged.map(({ step_id: id }) => id);
  const rows = steps.map(({ step_id: id, name }): Line => {
    const label = ` ${id} ${name}`;
    if (id === path.at(-1) && state !== 'resolved')
      return [isOver(state) ? span('✗', 'bad') : span('●', 'title'), span(label, 'strong')];
    return path.includes(id) ? [span('✓', 'good'), span(label)] : [span(` ${label}`, 'dim')];
  });
  const current = Math.max(
    0,
    steps.findIndex(({ step_id: id }) => id === path.at(-1)),
  );
  return contentOf(rows, { cursor: { first: current, last: current } });
}

/** Names the device, the alert and its severity. */
export function sessionLabel({ device, alertId, history }: Session): string {
  const level = history?.context?.kb_sev_level;
  const isSimulated = history?.opening.device?.via === 'simulated';
  return [
    isSimulated ? `${device} (simulated)` : device,
    alertId,
    ...(level && level !== 'unknown' ? [level] : []),
  ].join(' · ');
}

/** Returns the status row for a session. `requests` counts all that wait, this session's own included. */
export function sessionSummary(store: SessionStore, session: Session, requests: number, now: number): Line {
  const state = stateOf(session, now);
  const others = requests - Number(state === 'waiting');
  const noun = state === 'waiting' ? 'other request' : 'request';
  const silence = !session.history && !isOver(state) ? `last write ${ago(session.lastWriteAt, now)}` : '';
  const ending = state === 'interrupted' && session.history ? runnerAdvice(store, session) : outcomeOf(session, now);
  const outcome = ending.replace(/\s+/g, ' ');
  const parts = [
    ...(others > 0 ? [span(plural(others, `${noun} waits`, `${noun}s wait`), 'title')] : []),
    ...[repeatsText(session), silence, outcome || session.incidentId]
      .filter(Boolean)
      .map((text) => span(text, text === outcome ? 'plain' : 'dim')),
  ];
  return parts.flatMap((part, index) => (index > 0 ? [span(' · ', 'dim'), part] : [part]));
}

export const holdsContent = (holds: Hold[], width: number, now: number): Content =>
  contentOf(
    holds.flatMap(({ device, by, until, reason }) =>
      wrap([span(device, 'bad'), span(` until ${shortTime(until, now)}, ${by}: ${reason}`)], width),
    ),
  );

/** The latest note comes first, since there may be room for only one. */
export const notesContent = (notes: Note[], width: number, now: number): Content =>
  contentOf(
    notes
      .toReversed()
      .flatMap(({ by, at, text }) => wrap([span(`${shortTime(at, now)} ${by}: `, 'dim'), span(text)], width)),
  );
