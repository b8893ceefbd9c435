import { statOf } from '../../base/files.ts';
import { isSameConfig } from '../state/changes.ts';
import { EDIT_TITLE } from '../state/config-diff.ts';
import type { RollbackPlan, Snapshot, StandingChange } from '../state/journal.ts';
import { type DeviceConnection, Halt } from './connection.ts';
import type { SessionEnd } from './finishing.ts';
import type { ApprovalGate } from './gate.ts';
import { askForRollback, rollbackPlanOf, undoneMarker } from './rollback-request.ts';
import { recordComparison } from './snapshots.ts';

/** Withdraws the pending request if the configuration is not the one that it was made for, and says why. */
function checkConfig(
  { recorder }: DeviceConnection,
  change: StandingChange,
  config: Snapshot | undefined,
): 'undone' | 'edited' | undefined {
  const { latestSnapshot } = recorder.history;
  if (!config) throw new Halt('escalated', 'The rollback was not sent, since the configuration could not be read');
  const isUndone = change.rollback.platform && isSameConfig(config, change.before);
  if (!isUndone && isSameConfig(config, latestSnapshot)) return undefined;
  // If the change's outcome was never read, the difference may be the change itself.
  const isEdit = !isUndone && change.after !== undefined;
  const title = isEdit ? EDIT_TITLE : 'Since the configuration was last read';
  recordComparison(recorder, { title, before: latestSnapshot, after: config, isEdit });
  const details = isUndone ? 'the change is no longer there' : 'the configuration had changed since it was made';
  recorder.record({ type: 'withdrawn', reason: details }, recorder.block('RECHECKED', { details }));
  return isUndone ? 'undone' : 'edited';
}

/** Asks for one rollback, and asks again for as long as the configuration changes before it can be sent. */
async function undo(
  connection: DeviceConnection,
  gate: ApprovalGate,
  plan: RollbackPlan,
  change: StandingChange,
): Promise<void> {
  const { recorder } = connection;
  const { history } = recorder;
  for (;;) {
    const { pending } = history;
    const isForThis = pending && pending.approval.undoes === change.requests[0];
    const request = isForThis ? pending : askForRollback(recorder, plan, change);
    if ((await gate.awaitDecision(request)) !== 'approve')
      throw new Halt('denied', `The rollback was denied, so the change of ${plan.session} stays`);
    const result = await gate.carryOut(request, rollbackPlanOf(history, change), async (config) =>
      checkConfig(connection, change, config),
    );
    if (result === 'edited') continue;
    if (result !== 'undone' && result.kind === 'failed')
      throw new Halt(result.outcome === 'failure' ? 'failed' : 'escalated', result.message);
    return;
  }
}

/** Runs a session that rolls back the changes of another, newest first. */
export async function runRollback(
  connection: DeviceConnection,
  gate: ApprovalGate,
  plan: RollbackPlan,
): Promise<SessionEnd> {
  const { recorder } = connection;
  const { store, id, history } = recorder;
  try {
    for (const change of plan.changes) {
      const marker = undoneMarker(store, plan.session, change);
      if (!statOf(marker)) await undo(connection, gate, plan, change);
      if (
        change.rollback.platform &&
        !isSameConfig(change.before, change.after) &&
        isSameConfig(history.latestSnapshot, change.after)
      )
        throw new Halt('escalated', 'The rollback was sent, but the configuration is still as the change left it');
      store.createOnce(marker, { session: id });
    }
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    return { ending: error.ending, message: error.message, isByWorkflow: false };
  }
  const last = history.requests.at(-1);
  const config = last?.isSent ? last.after : history.latestSnapshot;
  const done = history.applied.length > 0 ? 'Rolled back' : 'Nothing had to be sent';
  if (isSameConfig(config, plan.first))
    return {
      ending: 'resolved',
      message: `${done}. The configuration is as it was before the repair.`,
      isByWorkflow: false,
    };
  if (config)
    recordComparison(recorder, {
      title: 'Against the configuration before the repair',
      before: plan.first,
      after: config,
    });
  const result = config ? 'is not as it was before the repair. Look at its diff' : 'could not be read afterwards';
  return { ending: 'escalated', message: `${done}, but the configuration ${result}.`, isByWorkflow: false };
}
