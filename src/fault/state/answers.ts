import { userInfo } from 'node:os';
import { refusal } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { isoTime } from '../../base/times.ts';
import { requireApprovable } from './approval-rules.ts';
import type { Approval, Decision, FollowUps, Opening } from './journal.ts';
import { runningRelay } from './relays.ts';
import {
  acknowledgementOf,
  decisionFile,
  hasRunner,
  isOver,
  readSession,
  type Session,
  STOP_FILE,
  stateOf,
} from './session.ts';
import type { SessionStore } from './store.ts';

const MAX_REASON_LENGTH = 1000;

/**
 * Returns the digest that binds an approval to its device, its commands and what may follow them. It includes the request's id, so it cannot
 * approve a later request with the same commands.
 */
export function digestOf(
  { alert, device }: Opening,
  { id, commands, rollback, confirm, save }: Pick<Approval, 'id' | 'commands' | keyof FollowUps>,
): string {
  const followUps = [rollback, confirm, save].map((batch) => batch?.lines);
  // A request with no follow-ups keeps the digest that journals of version 1 hold.
  const bound = [
    id,
    alert.device_hostname,
    device?.via,
    device?.host,
    device?.port,
    commands,
    ...(followUps.some(Boolean) ? followUps : []),
  ];
  return sha256(JSON.stringify(bound)).slice(0, 16);
}

/** Returns the name of the operating system account. Unlike git's `user.name`, a person cannot choose it freely. */
export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}

export function describeDecision({ verdict, by, via, at, reason }: Decision): string {
  if (verdict === 'expire') return `expired at ${isoTime(at)}`;
  if (verdict === 'withdraw') return `withdrawn at ${isoTime(at)}, since the fault had cleared`;
  return `${verdict === 'approve' ? 'approved' : 'denied'} by ${by} (${via}) at ${isoTime(at)}${reason ? `: ${reason}` : ''}`;
}

/** Records the decision unless the request already has one. Returns whichever decision came first. */
export function recordFirstDecision(
  store: SessionStore,
  id: string,
  { number }: Approval,
  decision: Decision,
): Decision | undefined {
  const file = store.sessionFile(id, decisionFile(number));
  return store.createOnce(file, decision) ? decision : store.read<Decision>(file);
}

function requireLocalSession({ id, history, logged }: Session): void {
  if (!history)
    throw refusal(
      logged?.state === 'interrupted'
        ? logged.message
        : `${id} is not run from this clone, so it cannot be answered or stopped here. Use its Webex card.`,
    );
}

/**
 * Records a person's answer, and returns the request. An approval needs the digest of the commands that the person saw.
 * A denial is always safe, so it needs none, but a denial with a digest applies only to that request.
 */
export function answerRequest(store: SessionStore, id: string, decision: Decision, isDryRun = false): Approval {
  const session = readSession(store, id);
  if (!session) throw refusal(`there is no session ${id}.`);
  requireLocalSession(session);
  const { requests = [], pending } = session.history ?? {};
  const needsDigest = decision.verdict === 'approve' || decision.digest !== undefined;
  const request = needsDigest ? requests.find(({ approval }) => approval.digest === decision.digest) : requests.at(-1);
  const state = stateOf(session, decision.at);
  if (!request && state === 'waiting')
    throw refusal('that digest does not match the waiting commands, so nothing was decided. Read them again.');
  if (!request) throw refusal(`${id} is ${state}, and has no such request. Nothing was decided.`);

  const { approval } = request;
  const late = (earlier: Decision | undefined): Error =>
    refusal(
      `too late: this request ${earlier?.verdict === 'expire' ? '' : 'was already '}${earlier ? describeDecision(earlier) : 'answered'}. Your answer changes nothing.`,
    );
  const earlier = request === pending ? session.decision : request.decision;
  if (earlier) throw late(earlier);
  if (state === 'expired') throw late({ verdict: 'expire', by: '', via: 'clock', at: approval.expiresAt });
  if (state !== 'waiting') throw refusal(`too late: ${id} has been ended. Your answer changes nothing.`);
  if (request !== pending) throw refusal('too late: this request was withdrawn. Your answer changes nothing.');
  requireApprovable(store, session.history, decision);
  if (isDryRun) return approval;
  const ours = { ...decision, reason: decision.reason?.slice(0, MAX_REASON_LENGTH) || undefined };
  const recorded = recordFirstDecision(store, id, approval, ours);
  if (recorded !== ours) throw late(recorded);
  return approval;
}

export function stop(store: SessionStore, session: Session, by: string, now: number): void {
  requireLocalSession(session);
  const state = stateOf(session, now);
  if (isOver(state)) throw refusal(`${session.id} has already ended: ${state}.`);
  store.createOnce(store.sessionFile(session.id, STOP_FILE), { by, at: now });
}

/** Removes the session from the inbox. This is also the only way to dismiss a log whose writer has died. */
export function acknowledge(store: SessionStore, session: Session, by: string, now: number): void {
  const { id, history } = session;
  const state = stateOf(session, now);
  if (history && !isOver(state)) throw refusal(`${id} is still ${state}. \`tend fault stop\` ends it.`);
  store.createOnce(acknowledgementOf(store, id), { by, at: now });
  if (!history || history.entryTypes.has('closed')) store.unmarkOpen(id, history?.opening.key);
}

export const NO_RUNNER = 'No runner is alive. Run `tend fault serve` to resume the session.';

/** A relay takes up a session with no runner within a second, so that needs no advice. */
export const runnerAdvice = (store: SessionStore, session: Session): string =>
  hasRunner(session) || runningRelay(store) ? '' : NO_RUNNER;
