import { otherSide } from '../../engine/annotations/merge/three-way.ts';
import type { Side } from '../../engine/annotations/store/markers.ts';
import { type Content, contentOf } from '../../ui/text/content.ts';
import { fit, type Line, span } from '../../ui/text/line.ts';
import { wrap } from '../../ui/text/wrap.ts';

export interface Checkbox {
  from: Side | 'both';
  text: string;
  isTicked: boolean;
}

/** Returns the parts that one side offers, as a list to tick. A part that both sides have is in both lists. */
export function checklistContent(boxes: Checkbox[], cursor: number, side: Side, width: number): Content {
  const rows: Line[] = [];
  const cursorRows = { first: 0, last: 0 };
  for (const [index, { from, text, isTicked }] of boxes.entries()) {
    const isCurrent = index === cursor;
    if (isCurrent) Object.assign(cursorRows, { first: rows.length, last: rows.length });
    if (from === otherSide(side)) continue;
    const restingTone = from === 'both' ? 'plain' : side;
    const tone = isCurrent ? 'selected' : restingTone;
    const box = `${isCurrent ? '›' : ' '} [${isTicked ? 'x' : ' '}] `;
    for (const [nth, row] of wrap([span(text, tone)], width - box.length).entries())
      rows.push(fit([span(nth === 0 ? box : ' '.repeat(box.length), tone), ...row], width, span(' ', tone)));
    if (isCurrent) cursorRows.last = rows.length - 1;
  }
  return contentOf(rows, { cursor: cursorRows });
}
