import { groupBy } from '../../base/groups.ts';
import { messageOf } from '../matching/log-line.ts';
import { eventRulesOf, type Variables } from '../matching/rules.ts';
import { shapeOf } from '../mining/shapes.ts';
import type { GroupSettings } from '../schemas/group-settings.ts';
import type { Signature } from '../schemas/signature.ts';
import type { DraftSource } from './draft-source.ts';

const MAX_EXAMPLES = 5;
const MIN_EXAMPLES = 3;

/** Chooses the real lines that a new signature is tested on, and returns those of its own lines that it does not match. */
export function examplesFor(
  { lines = [], otherLines = [] }: DraftSource,
  signature: Signature,
): { examples: GroupSettings['signature']; missed: string[] } {
  const events = eventRulesOf(signature) ?? [];
  const hitOf = (line: string): Variables | undefined =>
    events.map(({ test }) => test(line, () => messageOf(line))).find(Boolean);
  const byResult = groupBy(lines, (line) => (hitOf(line) ? 'matched' : 'missed'));
  const matched = byResult.get('matched') ?? [];
  // Lines of different shapes test more than several of one.
  const varied = new Map(
    matched
      .slice(0, 1000)
      .toReversed()
      .map((line) => [shapeOf(messageOf(line)).join(' '), line]),
  );
  const chosen = [...new Set([...[...varied.values()].reverse(), ...matched.slice(0, MIN_EXAMPLES)])].slice(
    0,
    MAX_EXAMPLES,
  );
  const others = otherLines.filter((line) => !hitOf(line));
  const examples = {
    must_match: chosen.map((line) =>
      Object.keys(hitOf(line) ?? {}).length > 0 ? { line, captures: hitOf(line) } : line,
    ),
    ...(others.length > 0 && { must_not_match: others }),
  };
  return { examples: chosen.length > 0 ? examples : undefined, missed: byResult.get('missed') ?? [] };
}
