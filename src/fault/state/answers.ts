import { userInfo } from 'node:os';
import { refusal } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { isoTime } from '../../base/times.ts';
import type { Approval, Decision, Opening } from './journal.ts';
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
import type { Store } from './store.ts';

const MAX_REASON_LENGTH = 1000;
const HOW_TO_RUN = '`tend fault serve` takes it up.';

/** The request's own id is part of it, so a digest is no good for a later request with the same commands. */
export function digestOf({ alert, device }: Opening, approvalId: string, commands: string[]): string {
  const bound = [approvalId, alert.device_hostname, device?.via, device?.host, device?.port, commands];
  return sha256(JSON.stringify(bound)).slice(0, 16);
}

/** The account, which unlike a name in git's settings is not the person's to choose. */
export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}

export function describeDecision({ verdict, by, via, at, reason }: Decision): string {
  if (verdict === 'expire') return `expired at ${isoTime(at)}`;
  return `${verdict === 'approve' ? 'approved' : 'denied'} by ${by} (${via}) at ${isoTime(at)}${reason ? `: ${reason}` : ''}`;
}

/** Gives the decision that stands, which is this one only if it came first. */
export function settle(store: Store, id: string, { number }: Approval, decision: Decision): Decision | undefined {
  const file = store.ofSession(id, decisionFile(number));
  return store.createOnce(file, decision) ? decision : store.read<Decision>(file);
}

function requireOurs({ id, history, logged }: Session): void {
  if (!history)
    throw refusal(
      logged?.state === 'interrupted'
        ? logged.message
        : `${id} is not run from this clone, so it cannot be answered or stopped here. Use its Webex card.`,
    );
}

/**
 * Records a person's answer, and gives the request. A yes needs the digest of what they saw. A no is always safe, and
 * with a digest it is only meant for that request.
 */
export function answer(store: Store, id: string, decision: Decision, isDryRun = false): Approval {
  const session = readSession(store, id);
  if (!session) throw refusal(`there is no session ${id}.`);
  requireOurs(session);
  const { requests = [], pending } = session.history ?? {};
  const needsDigest = decision.verdict === 'approve' || decision.digest !== undefined;
  const request = needsDigest ? requests.find(({ approval }) => approval.digest === decision.digest) : requests.at(-1);
  const state = stateOf(session, decision.at);
  if (!request && state === 'waiting')
    throw refusal('that digest is not of the commands that wait, so nothing was decided. Look at them again.');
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
  if (isDryRun) return approval;
  const ours = { ...decision, reason: decision.reason?.slice(0, MAX_REASON_LENGTH) || undefined };
  const standing = settle(store, id, approval, ours);
  if (standing !== ours) throw late(standing);
  return approval;
}

export function stop(store: Store, session: Session, by: string, now: number): void {
  requireOurs(session);
  const state = stateOf(session, now);
  if (isOver(state)) throw refusal(`${session.id} is over already: ${state}.`);
  store.createOnce(store.ofSession(session.id, STOP_FILE), { by, at: now });
}

/** Takes it out of the inbox. That is also the only way to be rid of a log whose writer is gone. */
export function acknowledge(store: Store, session: Session, by: string, now: number): void {
  const { id, history } = session;
  const state = stateOf(session, now);
  if (history && !isOver(state)) throw refusal(`${id} is still ${state}. \`tend fault stop\` ends it.`);
  store.createOnce(acknowledgementOf(store, id), { by, at: now });
  if (!history || history.reached.has('closed')) store.unmark(id);
}

export const runnerAdvice = (session: Session): string =>
  hasRunner(session) ? '' : `No runner is alive: ${HOW_TO_RUN}`;
