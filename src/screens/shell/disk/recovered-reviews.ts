import { completeReviews, needsHistory } from '../../../engine/annotations/review/complete.ts';
import { isSameReview, type Review } from '../../../engine/annotations/review/review.ts';
import type { Snapshot } from '../../../workspace/snapshot.ts';

/** Remembers what git's history has added to reviews whose markers lack a part, so that each is searched for once. */
export class RecoveredReviews {
  private readonly byKey = new Map<string, Review>();

  /** Returns the review with all that can be known of it, or undefined if history has yet to be searched. */
  of(review: Review): Review | undefined {
    const known = needsHistory(review) ? this.byKey.get(review.key) : review;
    return known && isSameReview(known, review) ? known : undefined;
  }

  async search({ working, reviews }: Snapshot): Promise<void> {
    const unknown = reviews.filter((review) => !this.of(review));
    for (const review of working ? await completeReviews(working, unknown) : []) this.byKey.set(review.key, review);
  }
}
