import { Box } from 'ink';
import type { ReactElement } from 'react';
import { useMouse } from '../input/mouse.ts';
import { type Line, lineWidth } from '../text/line.ts';
import { LineText } from './line-text.tsx';

export interface Tab {
  id: string;
  label: Line;
  isCurrent: boolean;
}

export const widthOfTabs = (tabs: Tab[]): number => lineWidth(tabs.flatMap(({ label }) => label));

/** Drops tabs from the ends until the rest fit. The current one always stays. */
function tabsThatFit(tabs: Tab[], width: number): Tab[] {
  const shown = [...tabs];
  while (shown.length > 1 && widthOfTabs(shown) > width) {
    if (shown.at(-1)?.isCurrent) shown.shift();
    else shown.pop();
  }
  return shown;
}

function TabLabel({ label, onClick }: { label: Line; onClick(): unknown }): ReactElement {
  return (
    <Box ref={useMouse({ onClick })} flexShrink={0}>
      <LineText line={label} />
    </Box>
  );
}

/** Draws a row of tabs that can be clicked. */
export function Tabs({
  tabs,
  width,
  onSelect,
}: {
  tabs: Tab[];
  width: number;
  onSelect(id: string): unknown;
}): ReactElement {
  return (
    <Box height={1} flexShrink={0}>
      {tabsThatFit(tabs, width).map(({ id, label }) => (
        <TabLabel key={id} label={label} onClick={() => onSelect(id)} />
      ))}
    </Box>
  );
}
