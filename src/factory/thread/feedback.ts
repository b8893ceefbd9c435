import { groupBy } from '../../base/groups.ts';
import { plural } from '../../base/text.ts';
import type { User } from '../forge/shapes.ts';
import { conflictOf, failedChecks, type PullThread, type SubmittedReview } from './pull.ts';
import { runsOnPull } from './pull-requests.ts';
import type { People, Thread } from './thread.ts';

export const NOT_VERIFIED = 'has commits that were not verified';

/** A remark is a review, a comment on a line, or a comment on the pull request. */
export interface Remark {
  /** The id is that of its comment or event, so it is unique. */
  id: number;
  user: User;
  body: string;
  url: string;
  /** `earlier` is what trusted people had already said on that line. */
  line?: { path: string; number: number; hunk: string; earlier: string };
}

/** Returns the remarks that are neither dismissed nor resolved, with the position from which each could be seen. */
function remarksIn({ comments, reviews }: PullThread, people: People): (Remark & { position: number })[] {
  const ofReviews = reviews
    .filter(({ dismissed, state }) => !dismissed || state === 'COMMENT')
    .flatMap(({ position, user, body, html_url: url, lineComments }) => {
      // The forge marks only the first comment of a conversation as resolved.
      const placeOf = ({ path, position: now, original_position }: (typeof lineComments)[number]): string =>
        `${path} ${now} ${original_position}`;
      const resolved = new Set(lineComments.filter(({ resolver }) => resolver).map(placeOf));
      const onLines = lineComments
        .filter((comment) => !resolved.has(placeOf(comment)))
        .map((comment) => ({
          id: comment.id,
          position: Math.max(position, comment.id),
          user: comment.user,
          body: comment.body,
          url: comment.html_url,
          line: {
            path: comment.path,
            number: comment.position || comment.original_position,
            hunk: comment.diff_hunk,
            earlier: lineComments
              .filter(
                (each) => each.id < comment.id && placeOf(each) === placeOf(comment) && people.isTrusted(each.user),
              )
              .map((each) => `${each.user.login}: ${each.body}`)
              .join('\n'),
          },
        }));
      return [{ id: position, position, user, body, url }, ...onLines];
    });
  const plain = comments.map(({ id, user, body, html_url: url }) => ({ id, position: id, user, body, url }));
  return [...ofReviews, ...plain].filter(({ body }) => body.trim()).sort((a, b) => a.position - b.position);
}

/** Returns trusted people's remarks that no run has dealt with. One that failed before it answered has dealt with none. */
export function openRemarks(thread: Thread, upTo = Infinity): Remark[] {
  const { pullThread, people } = thread;
  const answered = runsOnPull(thread).findLast(({ commit, outcome }) => commit || outcome === 'no_changes')?.seen ?? 0;
  return (pullThread ? remarksIn(pullThread, people) : []).filter(
    ({ user, position }) => people.isTrusted(user) && position > answered && position <= upTo,
  );
}

/** Returns each trusted person's latest approval or request for changes. */
function verdictsOf({ pullThread, people }: Thread): SubmittedReview[] {
  const verdicts = (pullThread?.reviews ?? []).filter(
    ({ state, dismissed, user }) => !dismissed && people.isTrusted(user) && /^(APPROVED|REQUEST_CHANGES)$/.test(state),
  );
  return [...groupBy(verdicts, ({ user }) => user.id).values()].flatMap((own) => own.slice(-1));
}

/** Returns what keeps the pull request from being ready, each as a phrase that completes "It ...". */
export function pullProblems(thread: Thread): string[] {
  const { pullThread } = thread;
  if (!pullThread) return [];
  const latest = runsOnPull(thread).findLast(({ commit }) => commit);
  const isLatest = latest?.commit === pullThread.pull.head.sha;
  const failed = failedChecks(pullThread).length;
  // A request that a revision has answered waits for its author to look again.
  const objectors = verdictsOf(thread).filter(
    ({ state, position }) => state === 'REQUEST_CHANGES' && position > (latest?.seen ?? 0),
  );
  return [
    latest?.verified === 'failed' && isLatest && 'failed its verification',
    (latest?.verified === 'failed' || latest?.verified === 'passed') && !isLatest && NOT_VERIFIED,
    failed > 0 && `has ${plural(failed, 'failed check')}`,
    objectors.length > 0 && `has changes requested by ${objectors.map(({ user }) => user.login).join(', ')}`,
    conflictOf(pullThread) === 'yes' && `conflicts with ${pullThread.pull.base?.ref}`,
  ].flatMap((problem) => problem || []);
}
