import { isDeepStrictEqual } from 'node:util';
import type { ApprovalRequest, History } from './history.ts';
import type { Snapshot, StandingChange } from './journal.ts';

// Says what a session has changed on its device, going by its journal.

export const isSameConfig = (a: Snapshot | undefined, b: Snapshot | undefined): boolean =>
  a !== undefined && a.digest === b?.digest;

/** Returns whether a request was sent, and nobody knows how much of it took effect. */
export const isOutcomeUnknown = ({ isSent, applied, problem, undoneBy }: ApprovalRequest): boolean =>
  Boolean(isSent) && !undoneBy && (!applied || problem?.outcome === 'escalation');

/** Returns whether the change may have left something to undo. A command can do that without altering the configuration. */
export function mayHaveAltered({ approval, isSent, before, after, problem, applied }: ApprovalRequest): boolean {
  if (!isSent || approval.about === 'read') return false;
  if (approval.about === 'config_cli' && before && after) return !isSameConfig(before, after);
  return problem?.outcome !== 'failure' || Boolean(applied?.length);
}

/** Returns the changes that have a rollback and have not been undone, newest first. */
export function standingChanges({ requests }: History): StandingChange[] {
  const groups: ApprovalRequest[][] = [];
  for (const request of requests.filter(({ isSent, undoneBy, approval }) => isSent && !undoneBy && approval.rollback)) {
    const group = groups.at(-1);
    if (group && isDeepStrictEqual(group[0]?.approval.rollback, request.approval.rollback)) group.push(request);
    else groups.push([request]);
  }
  return groups.reverse().flatMap((group) => {
    const { rollback } = group[0]?.approval ?? {};
    const [before, after] = [group[0]?.before, group.at(-1)?.after];
    // A port that one change shuts and the next brings up needs no rollback.
    const isEmpty = !group.some(mayHaveAltered) || (rollback?.platform && isSameConfig(before, after));
    return rollback && !isEmpty
      ? { requests: group.map(({ approval }) => approval.number), rollback, before, after }
      : [];
  });
}

export const firstSnapshotOf = ({ requests, opening }: History): Snapshot | undefined =>
  opening.rollbackOf ? opening.rollbackOf.first : requests.find(({ before }) => before)?.before;

const FATES = {
  standing: 'Applied',
  rollback: 'Applied and rolled back',
  timer: "Applied, and undone by the device's timer",
};

/** Returns sentences that name the applied lines by what became of them, or an empty text if there are none. */
export function describeChanges({ requests }: History): string {
  const sentences = Object.entries(FATES).flatMap(([fate, words]) => {
    const lines = requests.flatMap(({ applied = [], undoneBy = 'standing', approval }) =>
      undoneBy === fate && approval.about !== 'read' ? applied : [],
    );
    return lines.length > 0 ? `${words}: ${lines.map((line) => line.trim()).join('; ')}.` : [];
  });
  return sentences.join(' ');
}
