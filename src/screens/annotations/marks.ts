import type { Freshness, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { bucketOf } from '../../engine/annotations/reports/coverage.ts';
import { type Line, type Span, span } from '../../ui/line.ts';

const BAR_WIDTH = 30;

export const MARKS: Record<Freshness, Span> = {
  fresh: span('✓ ', 'good'),
  stale: span('! ', 'bad'),
  unannotated: span('· ', 'dim'),
  'not-comparable': span('? ', 'dim'),
  orphan: span('x ', 'bad'),
};

/** "✓ 8 fresh  ! 3 stale  · 2 unannotated", which is the legend too. */
export function coverageLine(standings: NodeStatus[]): Line {
  const bucket = bucketOf(standings);
  return (['fresh', 'stale', 'unannotated'] as const).flatMap((state, at) => [
    span(at > 0 ? '  ' : ''),
    MARKS[state],
    span(`${bucket[state]} ${state}`),
  ]);
}

export function coverageText(standings: NodeStatus[]): Line {
  const { total, fresh, annotated } = bucketOf(standings);
  if (total === 0)
    return [span('These notes are kept and can be edited, but there is no code to compare them with.', 'dim')];
  const [good, noted] = [fresh, annotated].map((count) => Math.round((count / total) * BAR_WIDTH)) as [number, number];
  const bar = [
    span('━'.repeat(good), 'good'),
    span('╍'.repeat(noted - good), 'bad'),
    span('─'.repeat(BAR_WIDTH - noted), 'dim'),
  ];
  return [...bar, span(` ${Math.floor((100 * fresh) / total)}% fresh\n\n`), ...coverageLine(standings)];
}
