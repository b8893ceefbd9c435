import { visible } from '../../base/safe-text.ts';
import { collapseSpace } from '../../base/text.ts';
import { DAY_MS, fileTime, isoTime, shortTime } from '../../base/times.ts';
import { escapeMarkdown } from '../../kb/pages/syntax.ts';
import { Masker } from '../log/mask.ts';
import { faultOf, repeatsText, severityOf, subjectOfSession } from './briefing.ts';
import { isOutcomeUnknown, mayHaveAltered } from './changes.ts';
import type { ApprovalRequest } from './history.ts';
import { activeHolds, type Hold } from './holds.ts';
import { isOver, outcomeOf, type Session, stateOf } from './session.ts';
import type { SessionIndex } from './session-index.ts';

/** A session that began this long before the shift may still have been worked on during it. */
const LOOK_BACK_MS = 7 * DAY_MS;

interface Change {
  session: Session;
  request: ApprovalRequest;
}

export interface Handover {
  since: number;
  now: number;
  /** These are under way, or have ended badly and are not acknowledged. */
  open: Session[];
  holds: Hold[];
  changed: Change[];
  rolledBack: Change[];
  denied: Change[];
  closed: Session[];
}

export function handoverOf(index: SessionIndex, since: number, now: number): Handover {
  const open = index.current(now);
  const openIds = new Set(open.map(({ id }) => id));
  const earliest = fileTime(since - LOOK_BACK_MS);
  const closed = index
    .loggedIds()
    .flatMap((id) => (id >= earliest && !openIds.has(id) && index.session(id)) || [])
    .filter(({ lastWriteAt, notes }) => lastWriteAt >= since || notes.some(({ at }) => at >= since))
    .reverse();
  const requests = [...closed, ...open]
    .flatMap((session) =>
      (session.history?.requests ?? []).map((request) => ({
        session,
        // The runner may not have seen the answer yet.
        request:
          request === session.history?.pending
            ? { ...request, decision: request.decision ?? session.decision }
            : request,
      })),
    )
    .filter(
      ({ session, request: { decision, sendingAt = 0, undoneBy } }) =>
        Math.max(decision?.at ?? 0, sendingAt, (undoneBy && session.lastWriteAt) || 0) >= since,
    )
    .sort((a, b) => (a.request.decision?.at ?? 0) - (b.request.decision?.at ?? 0));
  const sent = requests.filter(({ request }) => request.isSent && request.approval.about !== 'read');
  const isUndo = ({ session, request }: Change): boolean =>
    Boolean(request.undoneBy ?? session.history?.opening.rollbackOf);
  return {
    since,
    now,
    open,
    holds: activeHolds(index.store, now),
    changed: sent.filter((change) => !isUndo(change)),
    rolledBack: sent.filter(isUndo),
    denied: requests.filter(({ request }) => request.decision?.verdict === 'deny'),
    closed,
  };
}

const masked = (text: string): string => visible(collapseSpace(new Masker().maskOutput(text)));
const asText = (text: string): string => escapeMarkdown(masked(text));

function asCode(text: string): string {
  const fence = '`'.repeat(Math.max(0, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length)) + 1);
  const margin = fence.length > 1 ? ' ' : '';
  return fence + margin + text + margin + fence;
}

const commandsText = (lines: string[]): string => lines.map((line) => asCode(masked(line))).join(', ');

const nameOf = (session: Session): string =>
  [`**${asText(session.device)}**`, asCode(masked(faultOf(session))), asText(subjectOfSession(session))]
    .filter(Boolean)
    .join(' ');

function sessionItem(session: Session, now: number): string[] {
  const state = stateOf(session, now);
  const approval = state === 'waiting' ? session.history?.pending?.approval : undefined;
  const facts = [
    approval ? `waits for approval until ${shortTime(approval.expiresAt, now)}` : state,
    isOver(state) && session.isAcknowledged && 'acknowledged',
    asText(severityOf(session).toLowerCase()),
    repeatsText(session),
  ];
  const details = [
    approval ? `It would send ${commandsText(approval.commands)}` : asText(outcomeOf(session, now)),
    ...session.notes.map(
      ({ by, at, text }) =>
        `Note by ${asText(by)} at ${shortTime(at, now)}: ${escapeMarkdown(visible(collapseSpace(text)))}`,
    ),
    `Session ${asCode(visible(session.id))}`,
  ];
  return [
    `- ${nameOf(session)}: ${facts.filter(Boolean).join(', ')}`,
    ...details.filter(Boolean).map((text) => `  - ${text}`),
  ];
}

function describeFate({ session, request }: Change): string | undefined {
  const { undoneBy, approval, problem } = request;
  const undone = session.history?.opening.rollbackOf?.session;
  if (undoneBy === 'timer') return "Undone by the device's timer";
  if (undoneBy) return `Rolled back with ${commandsText(approval.rollback?.lines ?? [])}`;
  if (isOutcomeUnknown(request)) return '**Its outcome is unknown.** Check the device';
  if (problem)
    return `**The device refused a line.** ${mayHaveAltered(request) ? 'A part may be in effect' : 'Nothing was changed'}`;
  return undone && `This is the rollback of ${asCode(visible(undone))}`;
}

function changeItem(change: Change, now: number): string[] {
  const { session, request } = change;
  const { by = '', at = now, via, verdict, reason } = request.decision ?? {};
  const answer = `${verdict === 'deny' ? 'Denied' : 'Approved'} by ${asText(by)} (${via})${reason ? `: ${asText(reason)}` : ''}`;
  const details = [commandsText(request.approval.commands), answer, describeFate(change)];
  return [`- ${shortTime(at, now)} ${nameOf(session)}`, ...details.filter(Boolean).map((text) => `  - ${text}`)];
}

export function handoverMarkdown({ since, now, open, holds, changed, rolledBack, denied, closed }: Handover): string {
  const minute = (at: number): string => isoTime(at).slice(0, 16).replace('T', ' ');
  const sections = {
    Open: open.flatMap((session) => sessionItem(session, now)),
    'On hold': holds.map(
      ({ device, by, until, reason }) =>
        `- **${asText(device)}** until ${shortTime(until, now)}, by ${asText(by)}: ${asText(reason)}`,
    ),
    Changed: changed.flatMap((change) => changeItem(change, now)),
    'Rolled back': rolledBack.flatMap((change) => changeItem(change, now)),
    Denied: denied.flatMap((change) => changeItem(change, now)),
    Closed: closed.flatMap((session) => sessionItem(session, now)),
  };
  const body = Object.entries(sections).map(([title, lines]) => `## ${title}\n\n${lines.join('\n') || 'Nothing.'}\n`);
  return [`# Handover, ${minute(since)} to ${minute(now)} UTC\n`, ...body].join('\n');
}

export function changeFacts({ session, request }: Change): object {
  const { approval, decision, undoneBy } = request;
  return {
    session: session.id,
    device: session.device,
    commands: approval.commands.map(masked),
    by: decision?.by ?? null,
    at: decision ? new Date(decision.at).toISOString() : null,
    reason: decision?.reason ?? null,
    undone_by: undoneBy ?? null,
  };
}
