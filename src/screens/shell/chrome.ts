import { type Command, keyName } from '../../ui/bindings.ts';
import type { Dialog } from '../../ui/dialog.ts';
import { clip, type Line, lineWidth, span, spread } from '../../ui/line.ts';
import type { Screen } from '../screen.ts';
import { TAB_KEYS } from './tabs.ts';

const MIN_SUBJECT_WIDTH = 8;
const SUBJECT_START = 16;
const SHORT_NAMES: Record<string, string> = { Annotations: 'Notes', Artifacts: 'IA' };

interface TabStyle {
  nameOf(title: string): string;
  isTight: boolean;
}

const NUMBERS_ONLY: TabStyle = { nameOf: () => '', isTight: true };
/** From the roomiest down. */
const TAB_STYLES: TabStyle[] = [
  { nameOf: (title) => title, isTight: false },
  { nameOf: (title) => title, isTight: true },
  { nameOf: (title) => SHORT_NAMES[title] ?? title, isTight: true },
  { nameOf: (title) => (SHORT_NAMES[title] ?? title).slice(0, 3), isTight: true },
];

/** `subject` is of the commit that git is replaying. */
export function tabRow(
  screens: Screen[],
  current: Screen,
  remarks: string[],
  subject: string | undefined,
  width: number,
): Line {
  const tabsWith = ({ nameOf, isTight }: TabStyle): Line => [
    span(isTight ? '' : ' tend ', 'strong'),
    ...screens.flatMap((screen): Line => {
      const [count, isUrgent, isCurrent] = [screen.count(), screen.isUrgent?.(), screen === current];
      // Short of room, only an urgent count stays, and a screen with nothing to do is dim.
      const badge = count > 0 && (!isTight || isCurrent || isUrgent) ? `${count}${isUrgent ? '!' : ''}` : '';
      const label = [TAB_KEYS[screen.title], isCurrent ? screen.title : nameOf(screen.title), badge]
        .filter(Boolean)
        .join(' ');
      const tone = isUrgent ? 'bad' : isTight && count === 0 ? 'dim' : undefined;
      return [span(' '), isCurrent ? span(`[${label}]`, 'title') : span(isTight ? label : ` ${label} `, tone)];
    }),
  ];
  const right = [span(`${remarks.join(' · ')} `, 'strong')];
  // The other screens' names give way before the remarks and the start of the subject do.
  const kept = subject ? Math.min(subject.length, SUBJECT_START) + 2 : 1;
  const left =
    TAB_STYLES.map(tabsWith).find((tabs) => lineWidth([...tabs, ...right]) + kept <= width) ?? tabsWith(NUMBERS_ONLY);
  const room = width - lineWidth([...left, ...right]) - 2;
  return spread(
    left,
    subject && room >= MIN_SUBJECT_WIDTH ? [...clip([span(subject, 'dim')], room), span(' '), ...right] : right,
    width,
  );
}

/** As many hints as fit. The last, which is the way to help or out, always stays. */
export function footerRow(hints: Dialog['hints'], width: number): Line {
  const parts = hints.map(([key, label]): Line => [span(` ${key}`, 'title'), span(` ${label} `, 'dim')]);
  while (parts.length > 1 && lineWidth(parts.flat()) > width + 1) parts.splice(-2, 1);
  const line = parts.flat();
  return [...line.slice(0, -1), span(line.at(-1)?.text.trimEnd() ?? '', 'dim')];
}

/** Keys that every terminal program has go last, where a narrow footer drops them first. */
const LAST = ['/', 'q', '?'];

export function hintsOf(commands: Command[]): Dialog['hints'] {
  const rank = ({ keys }: Command): number => LAST.indexOf(keys[0] ?? '');
  return commands
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap(({ keys: [key = ''], hint, whyNot }) => (hint && !whyNot ? [[keyName(key), hint]] : []));
}

export function helpText(sections: Record<string, Command[]>): Line {
  return Object.entries(sections).flatMap(([title, commands]) => [
    span(`${title}\n`, 'strong'),
    ...commands.flatMap(({ keys, label, whyNot }) => [
      span(`  ${keys.map(keyName).join(' ')} `.padEnd(17), whyNot ? 'dim' : 'title'),
      span(`${label}\n`, whyNot ? 'dim' : 'plain'),
    ]),
    span('\n'),
  ]);
}
