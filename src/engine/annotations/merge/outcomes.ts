import { plural } from '../../../base/text.ts';
import { SIDES } from '../store/markers.ts';
import type { WorkingStore } from '../working-store.ts';
import { mergeStores, type Outcome } from './store.ts';

/** Describes what the merge does with an entry, and whether the file reflects that. */
export interface CheckedOutcome extends Outcome {
  /**
   * The file holds one side's entry unchanged, as after `git checkout --theirs`, so the other side's change is missing.
   */
  isMissing: boolean;
}

const known = new WeakMap<WorkingStore, CheckedOutcome[]>();

/** Returns the outcomes of the merge in progress, no matter which program wrote the file. */
export function outcomesOf(working: WorkingStore): CheckedOutcome[] {
  const { versions, unwritten, store } = working;
  if (!versions) return [];
  let outcomes = known.get(working);
  if (!outcomes) {
    const merge = unwritten?.merge ?? mergeStores(versions);
    const isMissing = ({ id, clashes }: Outcome): boolean => {
      const entry = store.entries.get(id);
      const mayBeAnAnswer = entry === undefined && clashes.length > 0;
      return (
        !mayBeAnAnswer &&
        entry !== merge.store.entries.get(id) &&
        SIDES.some((side) => versions[side].entries.get(id) === entry)
      );
    };
    outcomes = merge.outcomes.map((outcome) => ({ ...outcome, isMissing: isMissing(outcome) }));
    known.set(working, outcomes);
  }
  return outcomes;
}

/** Returns a warning if the file lacks changes that one side made. */
export function missingChangesWarning(working: WorkingStore): string | undefined {
  const count = outcomesOf(working).filter(({ isMissing }) => isMissing).length;
  return count > 0 ? `${working.path} lacks one side's changes to ${plural(count, 'annotation')}` : undefined;
}
