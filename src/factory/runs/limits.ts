import { dollars } from '../../agents/run/events.ts';
import { plural } from '../../base/text.ts';
import { HOUR_MS } from '../../base/times.ts';
import type { FactorySettings } from '../settings.ts';
import { helpTriggerIn, type Trigger } from '../thread/commands.ts';
import { recordsOf, totalsOf } from '../thread/records.ts';
import type { Thread } from '../thread/thread.ts';
import type { RunResult } from './run.ts';

const HELPS_PER_HOUR = 3;

/** Returns a refusal if the issue has reached its limit on cost or on runs per hour. */
export function overLimit(
  thread: Thread,
  { issueCost, runsPerHour }: FactorySettings,
  now: number,
): RunResult | undefined {
  const records = recordsOf(thread).filter(({ outcome }) => outcome !== 'refused');
  const refused = (limit: string, why: string): RunResult => ({
    outcome: 'refused',
    paragraphs: [`Not run: ${why}, which is the limit \`factory.limits.${limit}\`.`],
    facts: { limit },
  });
  if (issueCost !== undefined && totalsOf(records).cost >= issueCost)
    return refused('issue_cost', `this issue has used up its ${dollars(issueCost)}`);
  const recent = records.filter(({ comment }) => now - comment.created_at < HOUR_MS);
  return recent.length >= runsPerHour
    ? refused('runs_per_hour', `this issue has had ${plural(runsPerHour, 'run')} within an hour`)
    : undefined;
}

/**
 * Drops the triggers that a limit holds back. A limit is mentioned once, and help a few times an hour, so that another
 * bot cannot cause an endless exchange of refusals.
 */
export function withinLimits(pending: Trigger[], thread: Thread, settings: FactorySettings, now: number): Trigger[] {
  const over = overLimit(thread, settings, now);
  const latest = recordsOf(thread).at(-1);
  const wasReported = over !== undefined && latest?.outcome === 'refused' && latest.limit === over.facts?.limit;
  const helps = [...thread.comments, ...(thread.pullThread?.comments ?? [])].filter(
    ({ user, body, created_at }) => thread.people.isBot(user) && helpTriggerIn(body) && now - created_at < HOUR_MS,
  );
  // A build label still has to be removed, or it could not be added again.
  return pending.filter(({ id, kind }) =>
    kind === 'help' ? helps.length < HELPS_PER_HOUR : !wasReported || (kind === 'build' && !id.startsWith('comment:')),
  );
}
