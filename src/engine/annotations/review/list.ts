import { mapTrio } from '../merge/three-way.ts';
import { MARKER_PREFIX, SIDES } from '../store/markers.ts';
import type { WorkingStore } from '../working-store.ts';
import { completeFromVersions } from './old-versions.ts';
import { type Review, reviewsIn } from './review.ts';

/**
 * Returns every open review, with the details that the merge in progress provides. It reads no files and does not run
 * git.
 */
export function listReviews(
  { store, versions, origin }: Pick<WorkingStore, 'store' | 'versions' | 'origin'>,
  only?: string[],
): Review[] {
  const ids = only ?? [...store.entries].flatMap(([id, text]) => (text.includes(MARKER_PREFIX) ? [id] : []));
  return ids.sort().flatMap((id) => {
    const reviews = reviewsIn(id, store.entries.get(id));
    if (!versions) return reviews;
    const inherited = SIDES.flatMap((side) => reviewsIn(id, versions[side].entries.get(id))).map(({ key }) => key);
    return reviews.map((review) => {
      if (inherited.includes(review.key)) return review;
      const isWhole = review.base !== undefined;
      const current = isWhole
        ? review
        : completeFromVersions(
            review,
            mapTrio(versions, ({ entries }) => entries),
          );
      return current ? { ...current, origin } : review;
    });
  });
}
