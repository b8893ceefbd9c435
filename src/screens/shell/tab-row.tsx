import type { ReactElement } from 'react';
import { type Tab, Tabs, widthOfTabs } from '../../ui/components/tabs.tsx';
import { useDerived, useValue } from '../../ui/stores/store.ts';
import { span, type Tone } from '../../ui/text/line.ts';
import type { ScreenTab } from '../workbench.ts';
import type { Shell } from './shell.ts';

interface TabStyle {
  titleOf(tab: ScreenTab, isCurrent: boolean): string;
  /** Without room, only the current tab and an urgent one keep their counts, and a screen with nothing to do is dim. */
  isRoomy: boolean;
  /** Not even the current tab keeps its count, since names matter more. */
  hidesCount?: boolean;
}

const ABBREVIATION_LENGTH = 4;
const KEYS_ONLY: TabStyle = { titleOf: ({ title }, isCurrent) => (isCurrent ? title : ''), isRoomy: false };
/** The first of these that fits is used. */
const STYLES: TabStyle[] = [
  { titleOf: ({ title }) => title, isRoomy: true },
  { titleOf: ({ shortTitle }) => shortTitle, isRoomy: true },
  { titleOf: ({ title }) => title, isRoomy: false },
  { titleOf: ({ shortTitle }) => shortTitle, isRoomy: false },
  { titleOf: ({ shortTitle }) => shortTitle, isRoomy: false, hidesCount: true },
  {
    titleOf: ({ shortTitle }, isCurrent) => (isCurrent ? shortTitle : shortTitle.slice(0, ABBREVIATION_LENGTH)),
    isRoomy: false,
  },
];

function toneOf({ count, isUrgent }: ScreenTab, isRoomy: boolean): Tone {
  if (isUrgent) return 'bad';
  return isRoomy || count > 0 ? 'plain' : 'dim';
}

/** A count stands in parentheses, so that it cannot be taken for the next tab's key. */
function tabOf(tab: ScreenTab, isCurrent: boolean, { titleOf, isRoomy, hidesCount }: TabStyle): Tab {
  const { name, key, count, isUrgent } = tab;
  const title = titleOf(tab, isCurrent);
  const hasCount = count > 0 && (isRoomy || (isCurrent && !hidesCount) || isUrgent);
  const rest = `${title && ` ${title}`}${hasCount ? `(${count}${isUrgent ? '!' : ''})` : ''}`;
  const margin = isRoomy ? ' ' : '';
  const tone = toneOf(tab, isRoomy);
  const label = isCurrent
    ? [span(' '), span(`[${key}${rest}]`, 'title')]
    : [span(` ${margin}${key}`, isUrgent ? tone : 'dim'), span(rest + margin, tone)];
  return { id: name, label, isCurrent };
}

export function TabRow({ shell, width }: { shell: Shell; width: number }): ReactElement {
  const screens = useDerived(shell, () => shell.tabs());
  const current = useValue(shell, ({ screenName }) => screenName);
  const tabsIn = (style: TabStyle): Tab[] => screens.map((tab) => tabOf(tab, tab.name === current, style));
  const style = STYLES.find((each) => widthOfTabs(tabsIn(each)) <= width) ?? KEYS_ONLY;
  return <Tabs tabs={tabsIn(style)} width={width} onSelect={(name) => shell.queue.dialog ?? shell.goTo(name)} />;
}
