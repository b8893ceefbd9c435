import { posix } from 'node:path';
import { collapseSpace, listed, plural } from '../../base/text.ts';
import { ago, shortTime } from '../../base/times.ts';
import { describeFreeze, freezesAt, isInChangeWindow } from '../../kb/context/calendar.ts';
import { DEFAULT_VAULT } from '../../kb/places.ts';
import { eventTextsOf } from '../alerts/alert.ts';
import { subjectOf } from '../alerts/variables.ts';
import { Masker } from '../log/mask.ts';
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
import { valueOrigins } from './value-origins.ts';

const MAX_RECENT = 8;
const MAX_RECENT_WARNINGS = 2;
const MAX_EDIT_LINES = 6;
const MAX_PROBLEM_LENGTH = 150;
const MAX_LINE_LENGTH = 500;
const NO_WINDOW = 'no change window is known';
const OUTSIDE_WINDOW = 'outside the change window';
const NEEDS_APPROVAL = 'changes need approval';
/** These would stand in every request, so they tell its reader nothing. */
const ALWAYS_SO = [NO_WINDOW, NEEDS_APPROVAL];

/** What a person is shown before they answer a request. It is the same on every front. */
export interface Briefing {
  /** This says what is wrong, in one sentence. */
  problem: { severity: string; text: string };
  /** The first section has the commands, and the others say what may follow them. */
  sections: Section[];
  warnings: string[];
  /** These are worth a second look, but speak less against the change than a warning does. */
  cautions?: string[];
  /** This says how to start a runner, if none is alive. */
  advice?: string;
  facts: [label: string, text: string][];
  /** These are the KB's pages on the fault, by their paths in the vault. */
  pages: string[];
  /** The approval is undefined if the request comes from another agent's log. */
  approval: Approval | undefined;
}

export const repeatsText = ({ repeats }: Pick<Session, 'repeats'>): string =>
  repeats > 0 ? plural(repeats, 'repeat') : '';

export const faultOf = ({ history, alertId }: Session): string => history?.opening.repair?.faultName ?? alertId;

export const severityOf = ({ history }: Session): string => history?.opening.repair?.severity ?? '';

export const subjectOfSession = ({ history }: Session): string => (history ? subjectOf(history.opening) : '');

export const ROLLBACK_PREFIX = 'Rollback of ';

export function problemOf(session: Session): Briefing['problem'] {
  const { repair, rollbackOf } = session.history?.opening ?? {};
  const [sentence = ''] = collapseSpace(repair?.description ?? '').split(/(?<=[a-z)]{2}\.) (?=[A-Z])/);
  const fault = sentence.length > MAX_PROBLEM_LENGTH ? `${sentence.slice(0, MAX_PROBLEM_LENGTH)}…` : sentence;
  const what = rollbackOf
    ? `The repair of ${faultOf(session).replace(ROLLBACK_PREFIX, '')} is to be rolled back: ${rollbackOf.cause}`
    : fault || faultOf(session);
  const where = [subjectOfSession(session), session.device].filter(Boolean).join(' on ');
  return { severity: severityOf(session), text: `${where}: ${what}` };
}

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
  if (typeof isInside !== 'boolean') return NO_WINDOW;
  return isInside ? 'inside the change window' : OUTSIDE_WINDOW;
}

/** Returns the facts from the knowledge base that matter to someone who approves a change at this time. */
function kbFactsOf(history: KbFacts, at: number): string[] {
  const { context } = history;
  if (!context) return [];
  const naming = (what: string, page: string): string[] =>
    page === 'none' || page === 'unknown' ? [] : [`${what}: ${page}`];
  return [
    describeWindow(history, at),
    ...(context.kb_change_requires_approval === true ? [NEEDS_APPROVAL] : []),
    ...naming('known issue', context.kb_known_issue_match),
    ...naming('earlier incident', context.kb_incident_match),
  ];
}

export const describeKbContext = (history: KbFacts, at: number): string => kbFactsOf(history, at).join('; ');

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

/** The pages on the fault itself come before the rules, which are the same for every fault. */
function pagesOf({ context }: History): string[] {
  const isRule = (page: string): number => Number(page.includes('business-rules/'));
  return (context?.pages_read ?? [])
    .map((file) => posix.relative(DEFAULT_VAULT, file))
    .filter((page) => !/(^|\/)(hot|index)\.md$/.test(page))
    .sort((a, b) => isRule(a) - isRule(b));
}

const labelled = (label: string, texts: string[]): Briefing['facts'] =>
  texts.filter(Boolean).map((text, at) => [at === 0 ? label : '', text]);

export function briefingOf(index: SessionIndex, session: Session, now: number): Briefing | undefined {
  const { history, device } = session;
  if (stateOf(session, now) !== 'waiting') return undefined;
  const approval = history?.pending?.approval;
  const problem = problemOf(session);
  const notes = session.notes.map(({ by, at, text }) => `${by}, ${ago(at, now)}: ${text}`).reverse();
  if (!history || !approval)
    return {
      problem,
      sections: [commandsSection(session)],
      warnings: [],
      facts: labelled('Note', notes),
      pages: [],
      approval,
    };
  const { opening } = history;
  const recent = recentSessionsOf(index, session, now);
  const evidence = approval.evidence.toReversed().map(({ lines, at }) => `${lines.join(' · ')} (${ago(at, now)})`);
  const earlier = recent.slice(0, MAX_RECENT).map((each) => describeEarlier(each, now));
  const more = recent.length > MAX_RECENT ? [`and ${recent.length - MAX_RECENT} more`] : [];
  const pages = pagesOf(history);
  const kb = kbFactsOf({ context: history.context, calendar: calendarFor(index.store, history) }, now);
  const isChange = approval.about === 'config_cli' || approval.about === 'exec_cli';
  const [line = ''] = eventTextsOf(opening.alert);
  return {
    problem,
    sections: [commandsSection(session), ...followUpSections(approval, opening.rollbackOf !== undefined)],
    warnings: warningsFor(index, history, now),
    cautions: kb.includes(OUTSIDE_WINDOW) ? [`It is ${OUTSIDE_WINDOW}.`] : [],
    advice: runnerAdvice(index.store, session),
    facts: [
      ...labelled('Note', notes.slice(0, 1)),
      ...labelled('Risk', isChange ? [] : [riskOf(approval, device)]),
      ...labelled('Line', [new Masker().maskOutput(line.slice(0, MAX_LINE_LENGTH))]),
      ...labelled('Why', evidence.slice(0, 1)),
      ...labelled('Values', valueOrigins(history)),
      ...labelled('KB', [kb.filter((fact) => !ALWAYS_SO.includes(fact)).join('; ')]),
      ...labelled('Pages', [pages.map((page) => posix.basename(page, '.md')).join(', ')]),
      ...labelled('Notes', notes.slice(1)),
      ...labelled('Aim', [approval.objective]),
      ...labelled('Then', [approval.afterwards]),
      ...labelled('Recent', [...earlier, ...more]),
      // Older evidence comes last, because it is long and a small screen shows only the first few facts.
      ...labelled('Before', evidence.slice(1)),
    ],
    pages,
    approval,
  };
}
