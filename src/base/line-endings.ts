import { diffArrays } from 'diff';
import { endsLinesWithCr } from './text.ts';

/** Past this many edits a diff would take seconds, so lines are paired by their position instead. */
const MAX_EDITS = 1000;

/** Returns the old and the new index of each unchanged line. */
function keptLines(before: string[], after: string[]): [number, number][] {
  // A line that only one side has cannot stay, so it need not count against the bound.
  const shared = (lines: string[], others: Set<string>): number[] =>
    lines.flatMap((line, at) => (others.has(line) ? at : []));
  const from = shared(before, new Set(after));
  const to = shared(after, new Set(before));
  const runs = diffArrays(
    from.map((at) => before[at]),
    to.map((at) => after[at]),
    { maxEditLength: MAX_EDITS },
  );
  const kept: [number, number][] = [];
  let oldIndex = 0;
  let newIndex = 0;
  for (const { value, added, removed } of runs ?? []) {
    if (!added && !removed)
      for (const step of value.keys()) kept.push([from[oldIndex + step] ?? 0, to[newIndex + step] ?? 0]);
    if (!added) oldIndex += value.length;
    if (!removed) newIndex += value.length;
  }
  return kept;
}

/**
 * Restores mixed line endings. An unchanged line keeps its ending, an edited line takes that of the line it replaces,
 * and a new line takes that of the line above.
 */
function withMixedEndings(original: string, text: string): string {
  const before = original.split(/\r?\n/);
  const after = text.split('\n');
  const endings = original.match(/\r?\n/g) ?? [];
  const most = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const oldEnd = before.length - tail;
  const newEnd = after.length - tail;
  const kept = keptLines(before.slice(head, oldEnd), after.slice(head, newEnd));
  // Each stretch starts at a pair of matching lines, and is paired line by line until the next one.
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

/**
 * Gives an LF text the BOM and the line endings of the original. In a file with mixed endings, each line keeps its own.
 */
export function withLineEndingsOf(original: string, text: string): string {
  const bom = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  if (endsLinesWithCr(original)) return bom + text.replaceAll('\n', '\r');
  if (!original.includes('\r\n')) return bom + text;
  if (!/(?<!\r)\n/.test(original)) return bom + text.replaceAll('\n', '\r\n');
  return bom + withMixedEndings(original.slice(bom.length), text);
}
