import { plural } from '../../../base/text.ts';
import { missingChangesWarning } from '../merge/outcomes.ts';
import type { WorkingStore } from '../working-store.ts';

/** Returns a sentence that says what is left to do for a store with this many open reviews. */
export function nextStep(reviews: number, working: WorkingStore): string {
  const { path, isUnmerged } = working;
  const missing = isUnmerged && missingChangesWarning(working);
  if (missing) return `${missing}: \`tend annotations merge --from-index\` merges both sides.`;
  if (reviews > 0) return `${plural(reviews, 'field')} to review: run \`tend review\`.`;
  return isUnmerged ? `Nothing left to review: stage ${path}.` : 'Nothing left to review.';
}
