import { type ReactElement, useCallback } from 'react';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import type { Scroller } from '../../ui/stores/scroller.ts';
import { type Comparison, comparisonContent } from '../../ui/text/side-by-side.ts';

/** Shows two versions of a text side by side. */
export function ComparisonView({ scroller, comparison }: { scroller: Scroller; comparison: Comparison }): ReactElement {
  const content = useCallback(({ width }: { width: number }) => comparisonContent(comparison, width), [comparison]);
  return <ScrollView scroller={scroller} content={content} />;
}
