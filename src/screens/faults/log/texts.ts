import { plural, withCommas } from '../../../base/text.ts';
import { choosesAll, type Filters } from '../../../fault/viewer/conditions.ts';
import { depthOf } from '../../../fault/viewer/selection.ts';
import { type Line, span } from '../../../ui/text/line.ts';
import { prose } from '../../../ui/text/prose.ts';
import type { LogView } from './view.ts';

export const FOLLOWING = 'following';

/** Says whether the view keeps up with its files, and what is wrong with them. */
export function paceOf({ logs, window, newLines }: LogView): string {
  const problem = logs.find(({ file }) => file.unpacking?.problem)?.file.unpacking?.problem;
  if (problem) return `only a part: ${problem}`;
  if (logs.some(({ file }) => file.unpacking?.isDone === false)) return 'unpacking';
  if (logs.every(({ file }) => file.unpacking)) return '';
  if (logs.some(({ file }) => file.isGone)) return 'no such file now';
  const rotated = logs.some(({ file }) => file.parts.length > 1) ? ', rotated' : '';
  if (window.isFollowing) return FOLLOWING + rotated;
  return `paused${rotated}${newLines > 0 ? `, ${plural(newLines, 'new line')}` : ''}`;
}

/** Returns each filter in words, with the filters that remain without it. */
export function describeFilters(filters: Filters): { text: string; rest: Filters }[] {
  const { include, exclude, level } = filters;
  return [
    ...include.map((each, at) => ({ text: `only /${each}/`, rest: { ...filters, include: include.toSpliced(at, 1) } })),
    ...exclude.map((each, at) => ({ text: `not /${each}/`, rest: { ...filters, exclude: exclude.toSpliced(at, 1) } })),
    ...(level ? [{ text: level === 'error' ? 'errors' : `${level} and worse`, rest: { include, exclude } }] : []),
  ];
}

/** Names the filters, after how many lines pass them. */
export function filterNote({ filters, shown }: LogView): string {
  if (choosesAll(filters)) return '';
  const lines = plural(shown.count, 'line');
  const count = shown.progress < 1 ? `${lines} so far, ${Math.floor(100 * shown.progress)}% filtered` : lines;
  return [count, ...describeFilters(filters).map(({ text }) => text)].join(' · ');
}

/** Returns the status row for a log: the fault on the cursor's line, and where that line is. */
export function positionLine(log: LogView): Line {
  const { current, all, logs, marks } = log;
  if (!current) return [];
  if (marks.rangeStart) return prose('Move to the other end of the range, and press `y` to copy it');
  const number = log.numberOf(current);
  const file = logs.length === 1 && logs[0]?.file.parts.length === 1 ? logs[0].file : undefined;
  // The last line may have no line break.
  const total = file && all.progress === 1 ? ` of ${withCommas(all.count + Number(!file.isLineStart(file.end)))}` : '';
  const share = depthOf({ offsets: all.past(current) }) / Math.max(1, depthOf({ offsets: all.ends }));
  const position = `${number ? `line ${withCommas(number)}${total} · ` : ''}${Math.floor(100 * share)}%`;
  const fault = log.faultAt(current);
  return [...(fault ? [span(`◆ ${fault}`, 'title'), span(' · ', 'dim')] : []), span(position, 'dim')];
}
