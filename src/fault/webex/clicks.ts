import { attempt, attemptAsync, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { type Json, own, textAt } from '../../base/json.ts';
import { readFaultSettings } from '../settings.ts';
import { answerRequest } from '../state/answers.ts';
import { readCalendar } from '../state/calendar.ts';
import { relayIdOf } from '../state/relays.ts';
import type { SessionIndex } from '../state/session-index.ts';
import type { Webex } from './api.ts';
import { CALLBACK } from './card.ts';
import { escapeWebexText } from './messages.ts';

const MAX_SEEN_CLICKS = 10_000;

/**
 * Turns clicks on cards into decisions. A click's content is always fetched from Webex, and never taken from its
 * notification.
 */
export class ClickHandler {
  private readonly webex: Webex;
  private readonly sessions: SessionIndex;
  /** These are the clicks already handled. With both a webhook and a websocket, each click arrives twice. */
  private readonly seen = new Set<string>();

  constructor(webex: Webex, sessions: SessionIndex) {
    this.webex = webex;
    this.sessions = sessions;
  }

  async handle(actionId: string): Promise<void> {
    const { webex, seen } = this;
    const action = await webex.call('GET', `/attachment/actions/${encodeURIComponent(actionId)}`);
    if (seen.has(actionId) || textAt(action, 'inputs', 'callback_keyword') !== CALLBACK) return;
    const { store } = this.sessions;
    const sessionId = textAt(action, 'inputs', 'session_id') ?? '';
    // Every relay with this bot hears of every click, and only the one that posted the card may answer.
    if (
      (textAt(action, 'inputs', 'relay_id') ?? relayIdOf(store)) !== relayIdOf(store) &&
      !this.sessions.hasJournal(sessionId)
    )
      return;
    if (seen.size > MAX_SEEN_CLICKS) seen.clear();
    seen.add(actionId);
    const personId = textAt(action, 'personId');
    const person = personId
      ? await attemptAsync(webex.call('GET', `/people/${encodeURIComponent(personId)}`))
      : undefined;
    const known = person instanceof TendError ? undefined : person;
    const emails = [own(known, 'emails')].flat().filter((email) => typeof email === 'string');
    const name = textAt(known, 'displayName') || emails[0] || personId || 'unknown user';
    await readCalendar(store);
    const refused = attempt(() => this.decide(action, name, emails));
    if (refused instanceof TendError) {
      const markdown = `**${escapeWebexText(name)}**, that click decided nothing: ${escapeWebexText(refused.reason)}`;
      await webex.post({ markdown, roomId: textAt(action, 'roomId') ?? webex.roomId });
    }
  }

  private decide(action: Json | undefined, name: string, emails: string[]): void {
    const { sessions, webex } = this;
    const [sessionId, incidentId, digest = '', choice = ''] = ['session_id', 'incident_id', 'digest', 'decision'].map(
      (key) => textAt(action, 'inputs', key),
    );
    const at = host().now();
    const session = sessionId && sessions.hasJournal(sessionId) ? sessions.session(sessionId) : undefined;
    if (!session || session.incidentId !== incidentId)
      throw new TendError(`there is no request for incident ${incidentId ?? '(none)'} here.`);
    // Only the card that this session posted counts: anyone can post one that shows other commands.
    const request = session.history?.requests.find(({ approval }) => approval.digest === digest);
    const isOurCard = request?.cardId
      ? request.cardId === textAt(action, 'messageId')
      : textAt(action, 'roomId') === webex.roomId;
    if (!isOurCard) throw new TendError('it was not on the card that tend posted.');
    const approvers = readFaultSettings(sessions.store.root).faults?.approvers?.map((email) => email.toLowerCase());
    if (approvers && !emails.some((email) => approvers.includes(email.toLowerCase())))
      throw new TendError('you are not among the approvers.');
    const verdict = /^approved?$/i.test(choice.trim()) ? 'approve' : 'deny';
    const by = emails[0] && emails[0] !== name ? `${name} (${emails[0]})` : name;
    answerRequest(sessions.store, session.id, {
      verdict,
      by,
      via: 'Webex',
      at,
      digest,
      reason: textAt(action, 'inputs', 'reason'),
    });
  }
}
