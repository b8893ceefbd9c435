import { hunksBetween } from '../base/changes/preview.ts';
import { markChanges } from './diff.ts';
import { fit, type Line, span, type Tone } from './line.ts';
import type { Pane } from './pane.ts';
import type { Scroller } from './scroller.ts';
import { wrap } from './wrap.ts';

const DIVIDER = span(' │ ', 'dim');

export interface Comparison {
  before: string;
  after: string;
  labels: [before: string, after: string];
}

function rowsOf({ before, after }: Comparison, half: number): Line[] {
  const rows: Line[] = [];
  const put = (left: Line[], right: Line[]): void => {
    for (let at = 0; at < Math.max(left.length, right.length); at++)
      rows.push([...fit(left[at] ?? [], half), DIVIDER, ...(right[at] ?? [])]);
  };
  const side = (sign: string, tone: Tone, text: Line): Line[] =>
    wrap(text, half - 2).map((row) => [span(`${sign} `, tone), ...row]);
  const changed = (sign: string, tone: Tone, own: string[], other: string[]): Line[] => {
    if (own.length === 0) return [];
    return side(
      sign,
      tone,
      other.length > 0 ? markChanges(own.join('\n'), other.join('\n')) : [span(own.join('\n'), tone)],
    );
  };
  for (const { lines } of hunksBetween(before, after)) {
    if (rows.length > 0) put([[span('…', 'dim')]], [[span('…', 'dim')]]);
    let removed: string[] = [];
    let added: string[] = [];
    for (const line of [...lines, '']) {
      if (/^[-+]/.test(line)) (line.startsWith('-') ? removed : added).push(line.slice(1));
      else if (!line.startsWith('\\')) {
        put(changed('-', 'bad', removed, added), changed('+', 'good', added, removed));
        removed = [];
        added = [];
        const same = line ? side(' ', 'dim', [span(line.slice(1), 'dim')]) : [];
        put(same, same);
      }
    }
  }
  return rows;
}

const drawn = new WeakMap<Comparison, { half: number; rows: Line[] }>();

/** Returns a pane that shows the differing lines side by side, old on the left, with the changed words marked. */
export function comparisonPane(title: Pane['title'], comparison: Comparison, scroller: Scroller): Pane {
  const body: Pane['body'] = ({ width, height }) => {
    const half = Math.max(6, (width - DIVIDER.text.length) >> 1);
    const known = drawn.get(comparison);
    const rows = known?.half === half ? known.rows : rowsOf(comparison, half);
    drawn.set(comparison, { half, rows });
    const window = scroller.viewOf(rows, height - 1);
    const head = [...fit([span(comparison.labels[0], 'strong')], half), DIVIDER, span(comparison.labels[1], 'strong')];
    return { ...window, rows: [head, ...window.rows], total: window.total + 1 };
  };
  return { title, body };
}
