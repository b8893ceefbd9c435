import { hunksBetween } from '../../base/changes/preview.ts';
import { type Content, contentOf } from './content.ts';
import { markChanges } from './diff.ts';
import { fit, type Line, span, type Tone } from './line.ts';
import { wrap } from './wrap.ts';

const DIVIDER = span(' │ ', 'dim');

export interface Comparison {
  before: string;
  after: string;
  labels: [before: string, after: string];
}

const halfOf = (width: number): number => Math.max(6, (width - DIVIDER.text.length) >> 1);

export const labelsRow = ([before, after]: Comparison['labels'], width: number): Line => [
  ...fit([span(before, 'strong')], halfOf(width)),
  DIVIDER,
  span(after, 'strong'),
];

/** Lays out the hunks of a unified diff side by side. Given the first one's number, it numbers the new lines. */
export function hunkRows(hunks: string[][], width: number, firstLine?: number): Line[] {
  let number = firstLine ?? 0;
  const digits = String(number + hunks.flat().length).length;
  const half = halfOf(width);
  const rows: Line[] = [];
  const put = (left: Line[], right: Line[]): void => {
    for (let at = 0; at < Math.max(left.length, right.length); at++)
      rows.push([...fit(left[at] ?? [], half), DIVIDER, ...(right[at] ?? [])]);
  };
  const side = (sign: string, tone: Tone, text: Line, isNew = sign === '+'): Line[] => {
    if (!isNew || firstLine === undefined) return wrap(text, half - 2).map((row) => [span(`${sign} `, tone), ...row]);
    return wrap(text, Infinity).flatMap((line) =>
      wrap(line, Math.max(1, half - 3 - digits)).map((row, nth) => [
        span(`${(nth === 0 ? String(number++) : '').padStart(digits)} `, 'dim'),
        span(`${sign} `, tone),
        ...row,
      ]),
    );
  };
  const changed = (sign: string, tone: Tone, own: string[], other: string[]): Line[] => {
    if (own.length === 0) return [];
    return side(
      sign,
      tone,
      other.length > 0
        ? markChanges(own.join('\n'), [other.join('\n')], sign === '-' ? 'removed' : 'added')
        : [span(own.join('\n'), tone)],
    );
  };
  for (const lines of hunks) {
    if (rows.length > 0) put([[span('…', 'dim')]], [[span('…', 'dim')]]);
    let removed: string[] = [];
    let added: string[] = [];
    for (const line of [...lines, '']) {
      if (/^[-+]/.test(line)) (line.startsWith('-') ? removed : added).push(line.slice(1));
      else if (!line.startsWith('\\')) {
        put(changed('-', 'bad', removed, added), changed('+', 'good', added, removed));
        removed = [];
        added = [];
        const same = [span(line.slice(1), 'dim')];
        if (line) put(side(' ', 'dim', same), side(' ', 'dim', same, true));
      }
    }
  }
  return rows;
}

/** Returns the differing lines side by side, old on the left, with the changed words marked. */
export function comparisonContent(comparison: Comparison, width: number): Content {
  const hunks = hunksBetween(comparison.before, comparison.after).map(({ lines }) => lines);
  return contentOf(hunkRows(hunks, width), {
    header: labelsRow(comparison.labels, width),
    source: () => comparison.after,
  });
}
