import type { Forge } from '../forge/client.ts';
import type { Comment, LineComment, Pull, Review, Status } from '../forge/shapes.ts';
import { branchOf } from '../places.ts';

/** A submitted review has a position, which orders it among the ids of comments and events. */
export type SubmittedReview = Review & { position: number; lineComments: LineComment[] };

/** This is what the forge says about an issue's open pull request. */
export interface PullThread {
  pull: Pull;
  comments: Comment[];
  reviews: SubmittedReview[];
  /** These are the checks on the branch's latest commit. */
  checks: Status[];
}

/** Returns the issue whose branch a pull request has. A fork can have a branch of the same name, and has no issue. */
export function issueOfPull({ head, base }: Pull): number | undefined {
  const number = Number(/\d+$/.exec(head.ref)?.[0]);
  return head.ref === branchOf(number) && head.repo_id === (base?.repo_id ?? head.repo_id) ? number : undefined;
}

/** Reads the parts of a pull request that change without an event: whether it can be merged, and its checks. */
export async function readPullState(
  forge: Forge,
  number: number,
): Promise<Pick<PullThread, 'pull' | 'checks'> | undefined> {
  const pull = await forge.pull(number);
  if (pull?.state !== 'open') return undefined;
  return { pull, checks: pull.head.sha ? await forge.statuses(pull.head.sha) : [] };
}

export async function readPullThread(forge: Forge, number: number): Promise<PullThread | undefined> {
  const state = await readPullState(forge, number);
  if (!state) return undefined;
  // Events are read first, so that no comment or review older than the latest event is missing.
  const events = await forge.timeline(number);
  const reviews: SubmittedReview[] = [];
  const all = await forge.reviews(number);
  // The forge also dismisses a review when its author requests more changes, but then what it says still stands.
  const isAddedTo = ({ id, user }: Review): boolean =>
    !events.some(({ type, review_id }) => type === 'dismiss_review' && review_id === id) &&
    all.some(
      (later) => later.id > id && later.user.id === user.id && later.state === 'REQUEST_CHANGES' && !later.dismissed,
    );
  for (const review of all) {
    const position = events.find(({ type, review_id }) => type === 'review' && review_id === review.id)?.id;
    if (position === undefined || review.state === 'PENDING') continue;
    const lineComments = review.comments_count > 0 ? await forge.lineComments(number, review.id) : [];
    reviews.push({ ...review, dismissed: review.dismissed && !isAddedTo(review), position, lineComments });
  }
  return { ...state, reviews, comments: await forge.comments(number) };
}

export const latestInPull = ({ comments, reviews }: PullThread): number =>
  Math.max(
    comments.at(-1)?.id ?? 0,
    ...reviews.flatMap(({ position, lineComments }) => [position, ...lineComments.map(({ id }) => id)]),
  );

export const failedChecks = ({ checks }: PullThread): Status[] =>
  checks.filter(({ status }) => status === 'failure' || status === 'error');

/** The forge calls every draft unmergeable, so for a draft whose base has moved it is unknown whether they conflict. */
export function conflictOf({ pull }: PullThread): 'yes' | 'no' | 'unknown' {
  if (pull.mergeable || pull.merge_base === pull.base?.sha) return 'no';
  return pull.draft ? 'unknown' : 'yes';
}
