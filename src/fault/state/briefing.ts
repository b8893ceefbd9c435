import { listed, plural } from '../../base/text.ts';
import { ago, shortTime } from '../../base/times.ts';
import { describeFreeze, freezesAt, isInChangeWindow } from '../../kb/context/calendar.ts';
import { entityOf } from '../alerts/variables.ts';
import { runnerAdvice } from './answers.ts';
import { whyReasonIsNeeded } from './approval-rules.ts';
import { calendarFor } from './calendar.ts';
import { describeChanges, isOutcomeUnknown, mayHaveAltered } from './changes.ts';
import { EDIT_TITLE } from './config-diff.ts';
import type { History } from './history.ts';
import { describeHold, deviceOf, holdOn } from './holds.ts';
import type { Approval, Opening } from './journal.ts';
import { recentSessionsOf } from './recent.ts';
import { commandsSection, followUpSections, type Section } from './request-sections.ts';
import { hasRunner, type Session, stateOf } from './session.ts';
import type { SessionIndex } from './session-index.ts';

const MAX_RECENT = 8;
const MAX_RECENT_WARNINGS = 2;
const MAX_EDIT_LINES = 6;

/** What a person is shown before they answer a request. It is the same on every front. */
export interface Briefing {
  /** The first section has the commands, and the others say what may follow them. */
  sections: Section[];
  warnings: string[];
  /** This says how to start a runner, if none is alive. */
  advice?: string;
  facts: [label: string, text: string][];
  /** The approval is undefined if the request comes from another agent's log. */
  approval: Approval | undefined;
}

export const repeatsText = ({ repeats }: Session): string => (repeats > 0 ? plural(repeats, 'repeat') : '');

export const faultOf = ({ history, alertId }: Session): string => history?.opening.repair?.faultName ?? alertId;

export function riskOf({ about }: Pick<Approval, 'about'>, device: string): string {
  return {
    config_cli: `It changes the running configuration of ${device}.`,
    exec_cli: `It runs a command that changes the state of ${device}.`,
    read: 'It is not a show, ping or traceroute command, so it may change something.',
    custom_action: 'It is a task for a person. Approving says that it has been done.',
  }[about];
}

type KbFacts = Pick<History, 'calendar' | 'context'>;

function describeWindow({ calendar, context }: KbFacts, at: number): string {
  if (calendar && freezesAt(calendar, at).some(({ scope, period }) => !scope && period)) return 'in a change freeze';
  const isInside = calendar ? isInChangeWindow(calendar, at) : context?.kb_change_window_active;
  if (typeof isInside !== 'boolean') return 'no change window is known';
  return `${isInside ? 'inside' : 'outside'} the change window`;
}

/** Returns the facts from the knowledge base that matter to someone who approves a change at this time. */
export function describeKbContext(history: KbFacts, at: number): string {
  const { context } = history;
  if (!context) return '';
  const naming = (what: string, page: string): string[] =>
    page === 'none' || page === 'unknown' ? [] : [`${what}: ${page}`];
  return [
    describeWindow(history, at),
    ...(context.kb_change_requires_approval === true ? ['changes need approval'] : []),
    ...naming('known issue', context.kb_known_issue_match),
    ...naming('earlier incident', context.kb_incident_match),
  ].join('; ');
}

/** Returns what someone who approves the next change must know about an earlier session on the device. */
function warningsAbout(earlier: Session, now: number): string[] {
  const { history, decision: unseen } = earlier;
  return (history?.requests ?? []).flatMap((request) => {
    const decision = request.decision ?? (request === history?.pending ? unseen : undefined);
    if (decision?.verdict === 'deny')
      return `${decision.by} denied ${faultOf(earlier)} here ${ago(decision.at, now)}${decision.reason ? `: ${decision.reason}` : '.'}`;
    const isBeingSent = request === history?.pending && !history.end && hasRunner(earlier);
    return isOutcomeUnknown(request) && !isBeingSent
      ? `A change for ${faultOf(earlier)} ${ago(request.sendingAt ?? now, now)} has an unknown outcome.`
      : [];
  });
}

function describeEdit({ diffs }: History): string {
  const lines = diffs
    .filter(({ title }) => title === EDIT_TITLE)
    .flatMap(({ hunks }) => hunks.flat())
    .filter((line) => /^[-+]/.test(line));
  const shown = listed(
    lines.map((line) => `${line[0]} ${line.slice(1).trim()}`),
    MAX_EDIT_LINES,
  );
  return `Someone else has edited the configuration since the repair${shown ? `: ${shown}` : '.'}`;
}

/** A rollback may also undo what a later repair has done. */
function laterChanges({ rollbackOf }: Opening, recent: Session[]): string[] {
  const since = rollbackOf?.latest?.at ?? Infinity;
  const later = recent.find(({ history }) =>
    history?.requests.some((each) => mayHaveAltered(each) && (each.sendingAt ?? 0) > since),
  );
  return later?.history
    ? [`${later.id} has changed the device since the repair. ${describeChanges(later.history)}`]
    : [];
}

/** Returns what could speak against approving the session's request now. */
export function warningsFor(index: SessionIndex, history: History, now: number): string[] {
  const { opening } = history;
  const calendar = calendarFor(index.store, history);
  const recent = recentSessionsOf(index, { id: opening.id, device: opening.alert.device_hostname }, now);
  const hold = holdOn(index.store, deviceOf(opening), now);
  const withdrawal = history.requests.at(-2)?.withdrawal;
  const why = whyReasonIsNeeded(index.store, history, now);
  return [
    ...(hold ? [describeHold(hold, now)] : []),
    ...(calendar ? freezesAt(calendar, now).map(describeFreeze) : []),
    ...(why ? [`An approval needs a reason, since ${why}.`] : []),
    ...(history.wasEdited ? [describeEdit(history)] : []),
    ...laterChanges(opening, recent),
    ...(withdrawal ? [`This replaces a request that was not sent: ${withdrawal}.`] : []),
    ...recent.flatMap((earlier) => warningsAbout(earlier, now)).slice(0, MAX_RECENT_WARNINGS),
  ];
}

function describeEarlier(earlier: Session, now: number): string {
  const { history, lastWriteAt } = earlier;
  const changes = history ? describeChanges(history) : '';
  return `${shortTime(history?.startedAt ?? lastWriteAt, now)} ${faultOf(earlier)}: ${stateOf(earlier, now)}. ${changes}`.trim();
}

export function briefingOf(index: SessionIndex, session: Session, now: number): Briefing | undefined {
  const { history, device } = session;
  if (stateOf(session, now) !== 'waiting') return undefined;
  const approval = history?.pending?.approval;
  if (!history || !approval) return { sections: [commandsSection(session)], warnings: [], facts: [], approval };
  const { opening } = history;
  const recent = recentSessionsOf(index, session, now);
  const evidence = approval.evidence
    .toReversed()
    .map(({ lines, at }): [string, string] => ['Why', `${lines.join(' · ')} (${ago(at, now)})`]);
  const earlier = recent.slice(0, MAX_RECENT).map((each) => describeEarlier(each, now));
  const more = recent.length > MAX_RECENT ? [`and ${recent.length - MAX_RECENT} more`] : [];
  const facts: Briefing['facts'] = [
    ...evidence.slice(0, 1),
    ['KB', describeKbContext({ context: history.context, calendar: calendarFor(index.store, history) }, now)],
    ['Risk', riskOf(approval, device)],
    ['Then', approval.afterwards],
    ['Alert', entityOf(opening)],
    ['Aim', approval.objective],
    ...[...earlier, ...more].map((text, at): [string, string] => [at === 0 ? 'Recent' : '', text]),
    // Older evidence comes last, because it is long and a small screen shows only the first few facts.
    ...evidence.slice(1).map(([, text]): [string, string] => ['Before', text]),
  ];
  return {
    sections: [commandsSection(session), ...followUpSections(approval, opening.rollbackOf !== undefined)],
    warnings: warningsFor(index, history, now),
    advice: runnerAdvice(index.store, session),
    facts: facts.filter(([, text]) => text),
    approval,
  };
}
