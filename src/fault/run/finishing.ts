import { withoutFullStop } from '../../base/text.ts';
import { dialectOf } from '../devices/platforms/index.ts';
import { firstSnapshotOf, isSameConfig } from '../state/changes.ts';
import type { History } from '../state/history.ts';
import { type DeviceConnection, Halt } from './connection.ts';
import { sendFollowUp, uninterrupted } from './sending.ts';
import { noteEdit, takeSnapshot } from './snapshots.ts';
import { awaitExpiry, confirmTimer } from './timed-commit.ts';

export type SessionEnd = Omit<NonNullable<History['end']>, 'at'>;

/** Joins sentences, of which any may be missing or lack its full stop. */
export const sentences = (...parts: (string | undefined | false)[]): string =>
  parts
    .flatMap((part) => (part ? part.trim() : []))
    .map((part, at, all) => (at < all.length - 1 ? `${withoutFullStop(part)}.` : part))
    .join(' ');

/** Saves the configuration if a request said so. Returns why it was not saved, if it should have been. */
async function save(connection: DeviceConnection): Promise<string | undefined> {
  const { recorder, lock, settings } = connection;
  const { requests } = recorder.history;
  const request = requests.findLast(({ approval, applied }) => approval.save && applied?.length);
  if (!request) return undefined;
  await connection.poll(() => lock.tryTake());
  if (!request.followUps.save) {
    const config = await takeSnapshot(connection);
    if (typeof config === 'string') return config;
    if (!request.after) return 'what the change left behind is not known';
    noteEdit(recorder, config);
    if (recorder.history.wasEdited) return 'it has been edited since the change, and that edit would be saved too';
  }
  return uninterrupted(() => sendFollowUp(connection, request, 'save', dialectOf(settings).save?.success));
}

async function keepChanges(connection: DeviceConnection): Promise<string | undefined> {
  const unconfirmed = await confirmTimer(connection);
  if (unconfirmed) return unconfirmed;
  const unsaved = await save(connection).catch((error: unknown) => {
    if (error instanceof Halt) return error.message;
    throw error;
  });
  return unsaved && `The configuration was not saved: ${unsaved}`;
}

function describeResult(history: History): string | undefined {
  if (!history.requests.some(({ undoneBy }) => undoneBy)) return undefined;
  const isAsBefore = isSameConfig(history.latestSnapshot, firstSnapshotOf(history));
  return `The configuration is ${isAsBefore ? 'as' : 'NOT as'} it was before the repair.`;
}

/**
 * Does what is left to do on the device: it confirms and saves the changes of a resolved session, and otherwise lets a
 * timer run out. Returns how the session really ends.
 */
export async function finishOnDevice(connection: DeviceConnection, end: SessionEnd): Promise<SessionEnd> {
  const problem = end.ending === 'resolved' ? await keepChanges(connection) : undefined;
  const timerProblem = await awaitExpiry(connection);
  connection.lock.release();
  const message = sentences(end.message, problem, timerProblem, describeResult(connection.recorder.history));
  return problem ? { ending: 'escalated', message, isByWorkflow: false } : { ...end, message };
}
