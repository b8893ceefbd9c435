import { host } from '../../base/host.ts';
import { isoTime } from '../../base/times.ts';
import type { Notifiers } from '../notify/notifiers.ts';
import { describeDecision, recordFirstDecision } from '../state/answers.ts';
import type { ApprovalRequest } from '../state/history.ts';
import type { Approval, Decision } from '../state/journal.ts';
import { clearsOf } from '../state/repeats.ts';
import { decisionFile } from '../state/session.ts';
import { type DeviceConnection, pause } from './connection.ts';
import type { Recorder } from './recorder.ts';

const DECISION_EVENTS = {
  approve: 'APPROVED',
  deny: 'DENIED',
  expire: 'APPROVAL_EXPIRED',
  withdraw: 'REQUEST_WITHDRAWN',
};
const REMINDER_MS = 300_000;

/**
 * This is thrown to take a session out of memory while it only waits for a person. The relay keeps its lock, and goes on
 * from the journal at `until`, or when the session's files change.
 */
export class Parked extends Error {
  readonly facts: { request: number; clears: number; until: number };

  constructor(facts: Parked['facts']) {
    super('the session waits for a decision');
    this.facts = facts;
  }
}

/**
 * Returns the decision, if there is one. An expiry is written to the same file as a person's answer, so a request is
 * never both answered and expired.
 */
function decisionOn({ store, id }: Recorder, approval: Approval): Decision | undefined {
  const at = host().now();
  if (at >= approval.expiresAt)
    return recordFirstDecision(store, id, approval, { verdict: 'expire', by: '', via: 'clock', at });
  return store.read<Decision>(store.sessionFile(id, decisionFile(approval.number)));
}

export function recordDecision(recorder: Recorder, { stepId, id }: Approval, decision: Decision): void {
  const { verdict, by, via, at, reason } = decision;
  const event = DECISION_EVENTS[verdict];
  const who = by ? { decision: event, operator: by, via, decided_at: isoTime(at), reason } : {};
  const fields = { step_id: stepId, approval_id: id, ...who, details: describeDecision(decision) };
  recorder.record({ type: 'answered', decision }, recorder.block(event, fields));
}

export interface Waiting {
  connection: DeviceConnection;
  notifier: Notifiers;
  mayPark: boolean;
  /** Reads the device after a report that the fault has cleared, and returns whether it has. */
  hasCleared?(): Promise<boolean>;
}

/** Waits until the request is answered, expires, or is withdrawn because its fault has cleared. */
export async function waitForDecision(
  request: ApprovalRequest,
  { connection, notifier, mayPark, hasCleared }: Waiting,
): Promise<Decision> {
  const { recorder } = connection;
  const { store, id, history } = recorder;
  const { approval } = request;
  const remindAt = approval.expiresAt - Math.min(REMINDER_MS, (history.opening.approvalMinutes * 60_000) / 3);
  for (;;) {
    connection.throwIfStopped();
    const decision = decisionOn(recorder, approval);
    if (decision) return decision;
    const isExpiring = host().now() >= remindAt;
    notifier.waiting(request, isExpiring);
    const clears = clearsOf(store, id);
    if (hasCleared && clears > history.clearsChecked) {
      const withdrawal: Decision = { verdict: 'withdraw', by: '', via: 'device', at: host().now() };
      if (await hasCleared()) recordFirstDecision(store, id, approval, withdrawal);
      else
        recorder.record(
          { type: 'not-cleared', clears },
          recorder.block('NOTE', {
            details: 'The fault was reported to have cleared, but the device does not confirm it.',
          }),
        );
    } else if (mayPark && !history.timed && !notifier.isBusy) {
      const until = Math.min(isExpiring ? approval.expiresAt : remindAt, notifier.retryAt);
      throw new Parked({ request: approval.number, clears, until });
    } else await pause();
  }
}
