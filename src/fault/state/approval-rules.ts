import { orUndefined, refusal } from '../../base/errors.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { withoutFullStop } from '../../base/text.ts';
import { freezesAt, isInChangeWindow } from '../../kb/context/calendar.ts';
import { readFaultSettings } from '../settings.ts';
import { calendarFor } from './calendar.ts';
import type { History } from './history.ts';
import { describeHold, deviceOf, holdOn } from './holds.ts';
import type { Decision } from './journal.ts';
import type { SessionStore } from './store.ts';

export const asksForReasons = ({ root }: SessionStore): boolean =>
  Boolean(orUndefined(() => readFaultSettings(root))?.faults?.reason_outside_window);

/** Returns why an approval at this time needs a stated reason, if it does. */
export function whyReasonIsNeeded(store: SessionStore, history: History, now: number): string | undefined {
  if (!asksForReasons(store) || history.pending?.approval.about === 'read') return undefined;
  const calendar = calendarFor(store, history);
  const freeze = calendar && freezesAt(calendar, now).find(({ scope }) => !scope);
  if (freeze) return `a change freeze ${freeze.period ? 'applies' : 'may apply'}`;
  const isInside = calendar && isInChangeWindow(calendar, now);
  if (isInside === undefined) return 'no change window is known';
  return isInside ? undefined : 'it is outside the change window';
}

/** Returns why this account cannot approve for the session now, if it cannot. Webex has its own list of approvers. */
export function whyNotApprovable(
  store: SessionStore,
  history: History | undefined,
  { by, via, at }: Pick<Decision, 'by' | 'via' | 'at'>,
): string | undefined {
  // The list is read anew each time, so that taking someone off it counts at once.
  const accounts = via === 'Webex' ? undefined : readFaultSettings(store.root).faults?.approver_accounts;
  if (accounts && !accounts.includes(by)) return `${by} is not among faults.approver_accounts in ${SETTINGS_FILE}`;
  const hold = history && holdOn(store, deviceOf(history.opening), at);
  return hold && withoutFullStop(describeHold(hold, at));
}

export function requireApprovable(store: SessionStore, history: History | undefined, decision: Decision): void {
  if (decision.verdict !== 'approve') return;
  const obstacle = whyNotApprovable(store, history, decision);
  if (obstacle) throw refusal(`${obstacle}. Nothing was approved.`);
  const why = history && whyReasonIsNeeded(store, history, decision.at);
  if (why && !decision.reason?.trim())
    throw refusal(
      `${why}, so this approval needs a reason.${decision.via === 'command line' ? ' Give one with --reason.' : ''}`,
    );
}
