import { dollars } from '../../agents/run/events.ts';
import type { FactorySettings } from '../settings.ts';
import { recordsOf, totalsOf } from '../thread/records.ts';
import type { Thread } from '../thread/thread.ts';
import type { Ending } from './run.ts';

const HOUR_MS = 3_600_000;

/** A refusal, if the issue has had its share. */
export function overLimit(
  thread: Thread,
  { issueCost, runsPerHour }: FactorySettings,
  now: number,
): Ending | undefined {
  const records = recordsOf(thread).filter(({ outcome }) => outcome !== 'refused');
  const refused = (limit: string, why: string): Ending => ({
    outcome: 'refused',
    paragraphs: [`Not run: ${why}, which is the limit \`factory.limits.${limit}\`.`],
    facts: { limit },
  });
  if (issueCost !== undefined && totalsOf(records).cost >= issueCost)
    return refused('issue_cost', `this issue has used up its ${dollars(issueCost)}`);
  const recent = records.filter(({ comment }) => now - comment.created_at < HOUR_MS);
  return recent.length >= runsPerHour
    ? refused('runs_per_hour', `this issue has had ${runsPerHour} runs within an hour`)
    : undefined;
}

/** Said once, so that another bot cannot keep up a conversation of refusals. */
export function wasToldOf({ facts }: Ending, thread: Thread): boolean {
  const latest = recordsOf(thread).at(-1);
  return latest?.outcome === 'refused' && latest.limit === facts?.limit;
}
