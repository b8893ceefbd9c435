import { host } from '../../base/host.ts';
import { capitalized, plural } from '../../base/text.ts';
import { shortTime } from '../../base/times.ts';
import { entityOf } from '../alerts/variables.ts';
import { oneLine } from '../log/blocks.ts';
import type { Recorder } from '../run/recorder.ts';
import { faultOf, problemOf, warningsFor } from '../state/briefing.ts';
import type { ApprovalRequest } from '../state/history.ts';
import { commandsSection, followUpSections } from '../state/request-sections.ts';
import { type Session, sessionFacts } from '../state/session.ts';
import type { SessionIndex } from '../state/session-index.ts';
import type { Notifier } from './notifiers.ts';
import type { Outbox } from './outbox.ts';

/** Mattermost splits a message at 4,000 characters on older servers, which could cut a code span in two. */
const MAX_TEXT_LENGTH = 3500;
const MAX_VALUE_LENGTH = 400;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '`': "'", '@': '@\u200b' };

/** Returns a text as a code span, which neither Slack nor Mattermost reads as markup, a link or a mention. */
function asChatText(text: string): string {
  const line = oneLine(text);
  const cut = line.length > MAX_VALUE_LENGTH ? `${line.slice(0, MAX_VALUE_LENGTH).toWellFormed()}…` : line;
  return `\`${cut.replace(/[&<>`@]/g, (mark) => ENTITIES[mark] ?? mark) || ' '}\``;
}

function withinLimit(lines: string[]): string {
  let length = 0;
  const kept = lines.filter((line) => {
    length += line.length + 1;
    return length <= MAX_TEXT_LENGTH;
  });
  return [
    ...kept,
    ...(kept.length < lines.length ? [`… and ${plural(lines.length - kept.length, 'more line')}`] : []),
  ].join('\n');
}

/** Posts to `TEND_NOTIFY_URL` when a request waits or is about to expire, and when the session ends. */
export class WebhookNotifier implements Notifier {
  private readonly recorder: Recorder;
  private readonly index: SessionIndex;
  private readonly outbox: Outbox;

  constructor(recorder: Recorder, index: SessionIndex, outbox: Outbox) {
    this.recorder = recorder;
    this.index = index;
    this.outbox = outbox;
  }

  waiting({ approval }: ApprovalRequest, isExpiring: boolean): void {
    const { history } = this.recorder;
    const event = isExpiring && history.notified.has(`webhook-waiting-${approval.number}`) ? 'expiring' : 'waiting';
    this.post(event, `webhook-${event}-${approval.number}`, approval.expiresAt, (session, quote) => [
      `${event === 'waiting' ? 'Approval needed' : 'About to expire'}: ${this.subject(session, quote)}. It waits until ${shortTime(approval.expiresAt, host().now())} UTC.`,
      quote(Object.values(problemOf(session)).join(' ').trim()),
      ...[commandsSection(session), ...followUpSections(approval, history.opening.rollbackOf !== undefined)].flatMap(
        ({ heading, commands }, at) => [at === 0 ? 'It would send:' : quote(heading), ...commands.map(quote)],
      ),
      ...warningsFor(this.index, history, host().now()).map((warning) => `Warning: ${quote(warning)}`),
      `To answer: ${quote(`tend fault show ${session.id}`)}`,
    ]);
  }

  final(): void {
    const { ending = 'failed', message = '' } = this.recorder.history.end ?? {};
    this.post('ended', 'webhook-ended', undefined, (session, quote) => [
      `${capitalized(ending)}: ${this.subject(session, quote)}.`,
      quote(message),
      ...this.recorder.history.requests.flatMap(({ isSent, decision, approval }) =>
        isSent && decision ? `${quote(decision.by)} approved: ${quote(approval.commands.join('; '))}` : [],
      ),
    ]);
  }

  private subject(session: Session, quote: (text: string) => string): string {
    const entity = entityOf(this.recorder.history.opening);
    return `${quote(faultOf(session))} on ${quote(session.device)}${entity ? ` (${quote(entity)})` : ''}`;
  }

  /** The message is put in the outbox before the journal says so, since one too many is better than one too few. */
  private post(
    event: string,
    kind: string,
    staleAt: number | undefined,
    linesOf: (session: Session, quote: (text: string) => string) => string[],
  ): void {
    const { recorder } = this;
    const { masker, history, id } = recorder;
    const session = history.notified.has(kind) ? undefined : this.index.session(id);
    if (!session) return;
    const text = withinLimit(linesOf(session, (each) => asChatText(masker.maskMessage(each))));
    const { repair } = history.opening;
    const fields = {
      ...sessionFacts(session, host().now()),
      session_id: id,
      fault_name: faultOf(session),
      severity: repair?.severity ?? null,
    };
    const masked = JSON.parse(JSON.stringify(fields), (_key, value: unknown) =>
      typeof value === 'string' ? masker.maskMessage(value) : value,
    ) as object;
    this.outbox.add({ text, event, ...masked }, staleAt);
    recorder.record({ type: 'notified', kind }, recorder.block('NOTIFICATION_QUEUED', { details: event }));
  }
}
