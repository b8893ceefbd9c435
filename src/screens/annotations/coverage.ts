import { plural } from '../../base/text.ts';
import { contradictionOf } from '../../engine/annotations/editing/consistency.ts';
import type { Catalog, Freshness, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { bucketOf, countedStatuses } from '../../engine/annotations/reports/coverage.ts';
import { type Line, type Span, span } from '../../ui/text/line.ts';

const BAR_WIDTH = 30;

const MARKS: Record<Freshness, Span> = {
  fresh: span('✓ ', 'good'),
  stale: span('! ', 'bad'),
  unannotated: span('· ', 'dim'),
  'not-comparable': span('? ', 'dim'),
  orphan: span('x ', 'bad'),
};

/** An annotation that the code contradicts gets no tick, although the code has not changed. */
export const markOf = (status: NodeStatus): Span =>
  status.state === 'fresh' && contradictionOf(status) ? span('≠ ', 'bad') : MARKS[status.state];

/** Returns a line such as "✓ 8 fresh  ! 3 stale  · 2 unannotated", which is the legend too. */
function coverageLine(statuses: NodeStatus[]): Line {
  const bucket = bucketOf(statuses);
  return (['fresh', 'stale', 'unannotated'] as const).flatMap((state, at) => [
    span(at > 0 ? '  ' : ''),
    MARKS[state],
    span(`${bucket[state]} ${state}`),
  ]);
}

export function coverageText(statuses: NodeStatus[]): Line {
  const { total, fresh, annotated } = bucketOf(statuses);
  if (total === 0)
    return [span('These annotations are kept and can be edited, but there is no code to compare them with.', 'dim')];
  const good = Math.round((fresh / total) * BAR_WIDTH);
  const noted = Math.round((annotated / total) * BAR_WIDTH);
  const bar = [
    span('━'.repeat(good), 'good'),
    span('╍'.repeat(noted - good), 'bad'),
    span('─'.repeat(BAR_WIDTH - noted), 'dim'),
  ];
  return [...bar, span(` ${Math.floor((100 * fresh) / total)}% fresh\n\n`), ...coverageLine(statuses)];
}

/** Returns the counts of the whole repository, for the status row. */
export function totalsLine(catalog: Catalog): Line {
  const orphans = catalog.where('orphan').length;
  const line = coverageLine(countedStatuses(catalog));
  return orphans > 0 ? [...line, span('  '), MARKS.orphan, span(plural(orphans, 'orphan'))] : line;
}
