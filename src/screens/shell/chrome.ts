import { describeOperation, type Operation } from '../../base/git/operation.ts';
import { type Command, keyName } from '../../ui/bindings.ts';
import type { Dialog } from '../../ui/dialog.ts';
import { clip, type Line, lineWidth, type Span, span, spread } from '../../ui/line.ts';
import type { Screen } from '../screen.ts';
import { TAB_KEYS } from './tabs.ts';

const MIN_SUBJECT_WIDTH = 8;
const SHORT_NAMES: Record<string, string> = { Annotations: 'Notes', Artifacts: 'IA' };

interface TabStyle {
  nameOf(title: string, isCurrent: boolean): string;
  /** Otherwise only an urgent count stays, and a screen with nothing to do is dim. */
  hasCounts: boolean;
  brand?: string;
}

const short = (title: string): string => SHORT_NAMES[title] ?? title;
const NUMBERS_ONLY: TabStyle = { nameOf: (title, isCurrent) => (isCurrent ? title : ''), hasCounts: false };
/** From the roomiest down. */
const TAB_STYLES: TabStyle[] = [
  { nameOf: (title) => title, hasCounts: true, brand: ' tend ' },
  { nameOf: (title) => title, hasCounts: true },
  { nameOf: (title) => title, hasCounts: false },
  { nameOf: short, hasCounts: false },
];

export function tabRow(screens: Screen[], current: Screen, width: number): Line {
  const tabsWith = ({ nameOf, hasCounts, brand = '' }: TabStyle): Line => [
    span(brand, 'strong'),
    ...screens.flatMap((screen): Line => {
      const [count, isUrgent, isCurrent] = [screen.count(), screen.isUrgent?.(), screen === current];
      const badge = count > 0 && (hasCounts || isCurrent || isUrgent) ? `${count}${isUrgent ? '!' : ''}` : '';
      const label = [TAB_KEYS[screen.title], nameOf(screen.title, isCurrent), badge].filter(Boolean).join(' ');
      const tone = isUrgent ? 'bad' : !hasCounts && count === 0 ? 'dim' : undefined;
      return [span(' '), isCurrent ? span(`[${label}]`, 'title') : span(hasCounts ? ` ${label} ` : label, tone)];
    }),
  ];
  return TAB_STYLES.map(tabsWith).find((tabs) => lineWidth(tabs) <= width) ?? tabsWith(NUMBERS_ONLY);
}

interface Remarks {
  text: string;
  /** Of the commit that git is replaying. */
  subject: string | undefined;
}

export const remarksOn = (operation: Operation | undefined, readOnly: boolean): Remarks => ({
  text: [...(readOnly ? ['read-only'] : []), ...(operation ? [describeOperation(operation)] : [])].join(' · '),
  subject: operation?.kind === 'merge' ? undefined : operation?.theirs.commit?.subject,
});

/** The remarks keep their place at the right, except that a notice may push them out. */
export function statusRow(status: Line, notice: Span | undefined, { text, subject }: Remarks, width: number): Line {
  const left = [span(' '), ...status, ...(notice ? [span(status.length > 0 ? ' · ' : '', 'dim'), notice] : [])];
  const right = text ? [span(` ${text} `, 'strong')] : [];
  const room = width - lineWidth([...left, ...right]) - 4;
  const named =
    subject && !notice && room >= MIN_SUBJECT_WIDTH ? [...clip([span(subject, 'dim')], room), span(' ·', 'dim')] : [];
  return spread(notice ? left : clip(left, width - lineWidth(right) - 1), [...named, ...right], width);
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
      span(`  ${keys.map(keyName).join(' ')} `.padEnd(22), whyNot ? 'dim' : 'title'),
      { ...span(`${label}\n`, whyNot ? 'dim' : 'plain'), hangs: true },
    ]),
    span('\n'),
  ]);
}
