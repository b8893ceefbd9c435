import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Hint } from '../input/bindings.ts';
import { type Line, lineWidth, span } from '../text/line.ts';
import { LineText } from './line-text.tsx';

/** Shows as many hints as fit. The last one, which leads to the help or out of a dialog, always stays. */
export function Footer({ hints, width }: { hints: Hint[]; width: number }): ReactElement {
  const parts = hints.map(([key, label]): Line => [span(`  ${key}`, 'title'), span(` ${label}`, 'dim')]);
  while (parts.length > 1 && lineWidth(parts.flat()) > width + 1) parts.splice(-2, 1);
  const [first = span(''), ...rest] = parts.flat();
  return (
    <Box height={1} flexShrink={0}>
      <LineText line={[span(first.text.slice(1), first.tone), ...rest]} />
    </Box>
  );
}
