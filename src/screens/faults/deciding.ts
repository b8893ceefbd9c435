import { attempt, refusal, TendError } from '../../base/errors.ts';
import { answerRequest, localUser, runnerAdvice } from '../../fault/state/answers.ts';
import { whyReasonIsNeeded } from '../../fault/state/approval-rules.ts';
import { readCalendar } from '../../fault/state/calendar.ts';
import { forward } from '../../fault/state/forwarding.ts';
import type { Decision } from '../../fault/state/journal.ts';
import { stateOf } from '../../fault/state/session.ts';
import { type Hint, motionOf } from '../../ui/input/bindings.ts';
import { applyKey, createTextField, textOf } from '../../ui/input/text-field.ts';
import type { Typing } from '../workbench.ts';
import { describeUnseen } from './seen-rows.ts';
import type { FaultsStore, PendingDecision } from './store.ts';

const SCROLLING_KEYS = ['up', 'down', 'pageup', 'pagedown'];

async function sendDecision(
  store: FaultsStore,
  { session, approval }: Omit<PendingDecision, 'field'>,
  verdict: Decision['verdict'],
  reason?: string,
): Promise<void> {
  const { workbench, snapshot } = store;
  const decision: Decision = {
    verdict,
    by: localUser(),
    via: 'screen',
    at: Date.now(),
    digest: approval.digest,
    reason,
  };
  if (!session.history) {
    await forward(snapshot.sessionIndex.store, session, decision);
    return workbench.notify(`${verdict === 'deny' ? 'Denied' : 'Approved'}, and sent to its agent`, 'good');
  }
  const refused = attempt(() => answerRequest(snapshot.sessionIndex.store, session.id, decision));
  await workbench.disk.faults.refresh();
  if (refused instanceof TendError) throw refused;
  const advice = verdict === 'approve' && runnerAdvice(snapshot.sessionIndex.store, session);
  workbench.notify(verdict === 'deny' ? 'Denied' : `Approved${advice ? `. ${advice}` : ''}`, advice ? 'bad' : 'good');
}

async function approve(store: FaultsStore, pending: PendingDecision): Promise<void> {
  const { history, device } = pending.session;
  const { obstacle } = store;
  if (obstacle) throw refusal(`${obstacle}. Nothing was approved.`);
  const { store: files } = store.snapshot.sessionIndex;
  await readCalendar(files);
  const why = history && whyReasonIsNeeded(files, history, Date.now());
  if (!why) return sendDecision(store, pending, 'approve');
  const reason = await store.workbench.fill({
    title: `Approve the change to ${device}`,
    text: `It needs a reason, since ${why}. The reason is written to the log.`,
    fields: [{ label: 'Reason' }],
    read([typed]) {
      if (typed) return typed;
      throw new TendError('give a reason, or press Esc to leave the request waiting.');
    },
  });
  if (reason) await sendDecision(store, pending, 'approve', reason);
}

/** Starts an approval. If no request is shown, it goes to one first. The name may follow at once, and must not be taken for commands. */
export function beginApproving(store: FaultsStore): void {
  if (!store.approval) store.select(store.snapshot.current.find((each) => stateOf(each, Date.now()) === 'waiting')?.id);
  const { session, approval } = store;
  if (!session || !approval) return;
  // The commands must be in view while the name is typed.
  if (store.seenRows.unseen === 0) store.seenRows.scroller.move('first');
  store.setApproving({ session, approval, field: createTextField('') });
}

/** Returns the field for the device's name. It keeps the keyboard even if its request is gone, so that the rest of a name is not taken for commands. */
export function approvalTyping(store: FaultsStore): Typing | undefined {
  const { approving, seenRows } = store;
  if (!approving) return undefined;
  const { session, approval, field } = approving;
  const isOpen = store.approval?.id === approval.id;
  const { workbench } = store;
  const leave = (): void => store.setApproving(undefined);
  return {
    hints: isOpen
      ? [...(store.obstacle ? [] : [['Enter', 'approve'] as Hint]), ['↑/↓ PgUp/PgDn', 'scroll'], ['Esc', 'cancel']]
      : [['Esc', 'this request is no longer open']],
    press(key) {
      const motion = SCROLLING_KEYS.includes(key.name) && motionOf(key.name);
      if (motion) return seenRows.scroller.move(motion);
      if (key.name === 'escape') return leave();
      const unread = isOpen && describeUnseen(seenRows.requestId === approval.id ? seenRows.unseen : Infinity);
      if (unread) return workbench.notify(unread, 'bad');
      if (key.name !== 'enter') return store.setApproving({ ...approving, field: applyKey(field, key) });
      if (key.batched) return workbench.notify('Look at the commands, then press `Enter` again');
      if (isOpen && textOf(field).trim() !== session.device)
        return workbench.notify(`Type ${session.device} exactly`, 'bad');
      leave();
      if (isOpen) return approve(store, approving);
      if (!session.history) return workbench.notify('This request is no longer open', 'bad');
      // This dry run only brings about the refusal that says who was first.
      const late: Decision = { verdict: 'approve', by: '', via: 'screen', at: Date.now(), digest: approval.digest };
      return answerRequest(store.snapshot.sessionIndex.store, session.id, late, true);
    },
  };
}

export async function deny(store: FaultsStore): Promise<void> {
  const { session, approval, workbench } = store;
  if (!session || !approval) return;
  const given = await workbench.fill({
    title: `Deny the change to ${session.device}`,
    text: 'Nothing is sent, and the session ends. The reason is optional.',
    fields: [{ label: 'Reason' }],
    read: ([reason]) => ({ reason }),
  });
  if (given) await sendDecision(store, { session, approval }, 'deny', given.reason);
}
