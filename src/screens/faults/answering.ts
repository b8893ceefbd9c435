import { attempt, TendError } from '../../base/errors.ts';
import { answerRequest, localUser, runnerAdvice } from '../../fault/state/answers.ts';
import { forward } from '../../fault/state/forwarding.ts';
import type { Decision } from '../../fault/state/journal.ts';
import { stateOf } from '../../fault/state/session.ts';
import { motionOf } from '../../ui/bindings.ts';
import { applyKey, createTextField, textOf } from '../../ui/text-field.ts';
import type { Typing } from '../screen.ts';
import type { Answering, FaultsModel } from './model.ts';

const SCROLLING_KEYS = ['up', 'down', 'pageup', 'pagedown'];

async function give(
  model: FaultsModel,
  { session, approval }: Omit<Answering, 'field'>,
  verdict: Decision['verdict'],
  reason?: string,
): Promise<void> {
  const { workbench, reading } = model;
  const decision: Decision = {
    verdict,
    by: localUser(),
    via: 'screen',
    at: Date.now(),
    digest: approval.digest,
    reason,
  };
  if (!session.history) {
    await forward(reading.sessionIndex.store, session, decision);
    return workbench.notify(`${verdict === 'deny' ? 'Denied' : 'Approved'}, and sent to its agent`, 'good');
  }
  const refused = attempt(() => answerRequest(reading.sessionIndex.store, session.id, decision));
  await workbench.disk.faults.refresh();
  if (refused instanceof TendError) throw refused;
  const advice = verdict === 'approve' && runnerAdvice(session);
  workbench.notify(verdict === 'deny' ? 'Denied' : `Approved${advice ? `. ${advice}` : ''}`, advice ? 'bad' : 'good');
}

/** With no request on show, it goes to one. The name may follow at once, and must not be taken for commands. */
export function beginApproving(model: FaultsModel): void {
  if (!model.approval) model.select(model.reading.current.find((each) => stateOf(each, Date.now()) === 'waiting')?.id);
  const { session, approval } = model;
  if (session && approval)
    model.update({ focus: 'approval', isZoomed: false, approving: { session, approval, field: createTextField('') } });
}

/** It keeps the keyboard even if its request is gone, so that the rest of a name is not taken for commands. */
export function approvalTyping(model: FaultsModel): Typing | undefined {
  const { approving } = model.state;
  if (!approving) return undefined;
  const { session, approval, field } = approving;
  const isOpen = model.approval?.id === approval.id;
  const { workbench } = model;
  const leave = (): void => model.update({ approving: undefined, focus: 'list' });
  return {
    hints: isOpen
      ? [
          ['Enter', 'approve'],
          ['↑/↓ PgUp/PgDn', 'scroll'],
          ['Esc', 'cancel'],
        ]
      : [['Esc', 'this request is no longer open']],
    press(key) {
      const motion = SCROLLING_KEYS.includes(key.name) && motionOf(key.name);
      if (motion) return model.perusal.scroller.move(motion);
      if (key.name === 'escape') return leave();
      const unread = isOpen && model.perusal.whyNot;
      if (unread) return workbench.notify(unread, 'bad');
      if (key.name !== 'enter') return model.update({ approving: { ...approving, field: applyKey(field, key) } });
      if (key.batched) return workbench.notify('Look at the commands, then press Enter again');
      if (isOpen && textOf(field).trim() !== session.device)
        return workbench.notify(`Type ${session.device} exactly`, 'bad');
      leave();
      if (isOpen) return give(model, approving, 'approve');
      if (!session.history) return workbench.notify('This request is no longer open', 'bad');
      // A dry run, for the refusal that says who was first.
      const late: Decision = { verdict: 'approve', by: '', via: 'screen', at: Date.now(), digest: approval.digest };
      return answerRequest(model.reading.sessionIndex.store, session.id, late, true);
    },
  };
}

export async function deny(model: FaultsModel): Promise<void> {
  const { session, approval, workbench } = model;
  if (!session || !approval) return;
  const given = await workbench.fill({
    title: `Deny the change to ${session.device}`,
    text: 'Nothing is sent, and the session is escalated. The reason is optional.',
    fields: [{ label: 'Reason' }],
    read: ([reason]) => ({ reason }),
  });
  if (given) await give(model, { session, approval }, 'deny', given.reason);
}
