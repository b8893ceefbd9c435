import { shortId } from '../../base/git/objects.ts';
import { plural } from '../../base/text.ts';
import type { User } from '../forge/shapes.ts';
import type { FactorySettings } from '../settings.ts';
import { commandIn, helpTriggerIn, type Trigger } from './commands.ts';
import { type PostedRecord, recordIn, recordsOf } from './records.ts';
import { type Thread, whyNotTrusted } from './thread.ts';

export const EDITED = 'it was edited, so write the command again';

/** Returns the records of the runs that pushed to the thread's pull request or tried to, oldest first. */
export const runsOnPull = (thread: Thread): PostedRecord[] =>
  recordsOf(thread).filter(({ pull }) => pull !== undefined && pull === thread.pullThread?.pull.number);

/**
 * Returns whether reviews of the pull request start revisions. They do once a run has said whether it was verified,
 * which no earlier release did, so an upgrade starts nothing from old reviews.
 */
export const takesRevisions = (thread: Thread): boolean => runsOnPull(thread).some(({ verified }) => verified);

/** Returns the unanswered requests on the thread's pull request, and why the others start nothing. */
export function pullRequests(thread: Thread, { command }: FactorySettings): { open: Trigger[]; ignored: string[] } {
  const { pullThread, people, issue } = thread;
  if (!pullThread) return { open: [], ignored: [] };
  const pull = pullThread.pull.number;
  const seen = Math.max(0, ...runsOnPull(thread).map((record) => record.seen ?? 0));
  const helped = pullThread.comments.flatMap(({ user, body }) => (people.isBot(user) && helpTriggerIn(body)) || []);
  const fromComments = pullThread.comments.flatMap(({ id, user, body, created_at: at, updated_at }) => {
    const asked = commandIn(body, command, ['fix']);
    const objection = recordIn(body) ? "it is another bot's" : updated_at > at && EDITED;
    return asked ? { user, objection, trigger: { id: `comment:${id}`, kind: asked.kind, position: id, at, pull } } : [];
  });
  const fromReviews = pullThread.reviews
    .filter(
      ({ state, body, dismissed }) =>
        !dismissed && (state === 'REQUEST_CHANGES' || commandIn(body, command, ['fix'])?.kind === 'fix'),
    )
    .map(({ id, user, position, submitted_at: at }) => ({
      user,
      trigger: { id: `review:${id}`, kind: 'fix' as const, position, at, pull },
    }));
  const fromLines = pullThread.reviews.flatMap(({ position, lineComments, submitted_at }) =>
    lineComments
      .filter(({ body, resolver }) => !resolver && commandIn(body, command, ['fix'])?.kind === 'fix')
      .map(({ id, user, created_at, updated_at }) => {
        // Until its review is submitted, a comment is a draft that nobody else sees.
        const at = Math.max(created_at, submitted_at);
        const trigger = { id: `comment:${id}`, kind: 'fix' as const, position: Math.max(position, id), at, pull };
        return { user, objection: updated_at > at && EDITED, trigger };
      }),
  );
  const tooEarly = `#${pull} was built before revisions existed. Run \`tend factory revise ${issue.number}\` once`;
  const whyNot = ({ user, objection }: { user: User; objection?: string | false }): string | undefined => {
    if (!people.isTrusted(user)) return whyNotTrusted(people, user);
    return takesRevisions(thread) ? objection || undefined : tooEarly;
  };
  const requests = [...fromComments, ...fromReviews, ...fromLines]
    .filter(({ user, trigger }) => !people.isBot(user) && trigger.position > seen && !helped.includes(trigger.id))
    .map((request) => ({ trigger: request.trigger, why: whyNot(request) }));
  return {
    open: requests.flatMap(({ trigger, why }) => (why ? [] : trigger)),
    ignored: requests.flatMap(({ trigger, why }) => (why ? `${trigger.id} starts nothing: ${why}` : [])),
  };
}

/** Returns what a rebuild would lose, if revisions have worked on the pull request since it was built. */
export function rebuildWarning(thread: Thread): string | undefined {
  const runs = runsOnPull(thread).filter(({ commit }) => commit);
  const revisions = runs
    .slice(runs.findLastIndex(({ phase }) => phase === 'build') + 1)
    .filter(({ attempts }) => attempts);
  const tip = revisions.at(-1)?.commit ?? undefined;
  return (
    tip &&
    `A rebuild starts from the spec alone. It drops the work of ${plural(revisions.length, 'revision')}, up to ${shortId(tip)}, and is not given the reviews: ask again for what still applies.`
  );
}
