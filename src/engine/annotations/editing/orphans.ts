import type { ChangeSet } from '../../../base/changes/change-set.ts';
import { plural } from '../../../base/text.ts';
import { entryOf } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';
import { type Moves, moveChanges } from './moves.ts';
import { requireMerged } from './write.ts';

/** Plans to move some annotations to their renamed files, and to remove others. */
export function planOrphanCleanup(working: WorkingStore, moves: Moves, removed: string[], now: Date): ChangeSet {
  const { path, store } = working;
  if (moves.size + removed.length > 0) requireMerged(working);
  const parts = [
    ...(moves.size > 0 ? [`move ${plural(moves.size, 'annotation')}`] : []),
    ...(removed.length > 0 ? [`remove ${plural(removed.length, 'orphan')}`] : []),
  ];
  const removals = removed.map((id) => ({
    kind: 'entry' as const,
    path,
    id,
    before: entryOf(store, id),
    after: undefined,
  }));
  return { title: parts.join(' and '), changes: [...moveChanges(path, store, moves, now), ...removals], locks: [path] };
}
