import { diffArrays } from 'diff';
import { endsLinesWithCr } from './text.ts';

/** Past this many edits a diff would take seconds, so lines are paired by their place. */
const MAX_EDITS = 1000;

/** The places, before and after, of the lines that stay. */
function keptLines(before: string[], after: string[]): [number, number][] {
  // A line that only one side has cannot stay, so it need not count against the bound.
  const shared = (lines: string[], others: Set<string>): number[] =>
    lines.flatMap((line, at) => (others.has(line) ? at : []));
  const [from, to] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const runs = diffArrays(
    from.map((at) => before[at]),
    to.map((at) => after[at]),
    { maxEditLength: MAX_EDITS },
  );
  const kept: [number, number][] = [];
  let [old, now] = [0, 0];
  for (const { value, added, removed } of runs ?? []) {
    if (!added && !removed) for (const step of value.keys()) kept.push([from[old + step] ?? 0, to[now + step] ?? 0]);
    if (!added) old += value.length;
    if (!removed) now += value.length;
  }
  return kept;
}

/** A line keeps its ending, an edited one takes that of the line it replaces, and a new one that of the line above. */
function withMixedEndings(original: string, text: string): string {
  const [before, after] = [original.split(/\r?\n/), text.split('\n')];
  const endings = original.match(/\r?\n/g) ?? [];
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [oldEnd, newEnd] = [before.length - tail, after.length - tail];
  const kept = keptLines(before.slice(head, oldEnd), after.slice(head, newEnd));
  // Each stretch starts at lines that belong together, and is paired line by line until the next.
  const starts = [[0, 0], ...kept.map((pair) => pair.map((at) => head + at)), [oldEnd, newEnd]];
  const lines: string[] = [];
  let ending = endings[0] ?? '\n';
  for (const [nth, [from = 0, to = 0]] of starts.entries()) {
    const [nextFrom = before.length, nextTo = after.length] = starts[nth + 1] ?? [];
    for (let step = 0; to + step < nextTo; step++) {
      if (from + step < nextFrom) ending = endings[from + step] ?? ending;
      lines.push(`${after[to + step]}${to + step < after.length - 1 ? ending : ''}`);
    }
  }
  return lines.join('');
}

/** Plain text with the BOM and the line endings of the original. Lines of a mixed file keep their own. */
export function styledLike(original: string, text: string): string {
  const bom = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  if (endsLinesWithCr(original)) return bom + text.replaceAll('\n', '\r');
  if (!original.includes('\r\n')) return bom + text;
  if (!/(?<!\r)\n/.test(original)) return bom + text.replaceAll('\n', '\r\n');
  return bom + withMixedEndings(original.slice(bom.length), text);
}
