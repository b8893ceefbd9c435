import { clip, fit, type Line, lineWidth, type Size, span, type Tone } from './line.ts';
import type { Block, Rect } from './painter.ts';
import type { Scroller, Viewport } from './scroller.ts';
import { wrap } from './wrap.ts';

/** A titled frame around rows. */
export interface Pane {
  /** If the title is a function, it is given the available width. */
  title: string | ((width: number) => string);
  /** The note is shown in the bottom border. */
  note?: string;
  hasFocus?: boolean;
  body(size: Size): Viewport | Line[];
}

/** The borders and their padding take this many columns. */
export const PANE_MARGIN = 4;

function border(corners: string, label: Line, width: number, tone: Tone, alignRight = false): Line {
  const text = label.length > 0 ? [span(' '), ...clip(label, width - PANE_MARGIN), span(' ')] : [];
  const rule = span('─'.repeat(Math.max(0, width - 2 - lineWidth(text))), tone);
  const middle = alignRight ? [rule, ...text] : [...text, rule];
  return [span(corners.charAt(0), tone), ...fit(middle, width - 2), span(corners.charAt(1), tone)];
}

/** Renders the right border, which thickens into a scroll bar if the content does not fit. */
function scrollBar({ top, total }: Viewport, height: number, tone: Tone): Line[] {
  const length = Math.max(1, Math.floor((height * height) / total));
  const start = Math.round((top / (total - height)) * (height - length));
  const rows = Array<Line>(height).fill([span(' '), span('│', tone)]);
  return total > height
    ? rows.fill([span(' '), span('┃', tone === 'dim' ? 'plain' : tone)], start, start + length)
    : rows;
}

export function paneBlocks({ title, note, hasFocus, body }: Pane, { x, y, width, height }: Rect): Block[] {
  if (width <= PANE_MARGIN || height < 2) return [];
  const inner = { width: width - PANE_MARGIN, height: height - 2 };
  const content = body(inner);
  const window = Array.isArray(content) ? { rows: content, top: 0, total: content.length } : content;
  const tone = hasFocus ? 'accent' : 'dim';
  const middle = { y: y + 1, height: inner.height };
  return [
    {
      x,
      y,
      width,
      height: 1,
      rows: [
        border(
          '╭╮',
          [span(typeof title === 'string' ? title : title(inner.width), hasFocus ? 'title' : 'strong')],
          width,
          tone,
        ),
      ],
    },
    { ...middle, x, width: 2, rows: Array<Line>(inner.height).fill([span('│', tone)]) },
    { ...middle, x: x + 2, width: inner.width, rows: window.rows },
    {
      ...middle,
      x: x + width - 2,
      width: 2,
      rows: scrollBar(window, inner.height, tone),
    },
    {
      x,
      y: y + height - 1,
      width,
      height: 1,
      rows: [border('╰╯', note ? [span(note, 'dim')] : [], width, tone, true)],
    },
  ];
}

interface Wrapped {
  rows: Line[];
  /** The index of the first row that has a change or the cursor, if there is one. */
  initialRow: number | undefined;
}

const wrappings = new WeakMap<Line, Map<number, Wrapped>>();

function wrapped(text: Line, width: number): Wrapped {
  const byWidth = wrappings.get(text) ?? new Map<number, Wrapped>();
  const known = byWidth.get(width);
  if (known) return known;
  const rows = wrap(text, width);
  const found = rows.findIndex((row) => row.some(({ tone }) => tone === 'changed' || tone === 'cursor'));
  const result = { rows, initialRow: found < 0 ? undefined : found };
  // Panes side by side differ by at most one column, so any widths beyond two are left over from resizing.
  if (byWidth.size > 1) byWidth.clear();
  wrappings.set(text, byWidth.set(width, result));
  return result;
}

/**
 * Returns a pane of wrapped text that opens at its first change, or at the first change of `beside` if that is earlier.
 */
export function textPane(title: Pane['title'], text: Line, scroller: Scroller, beside?: Line): Pane {
  const body = ({ width, height }: Size): Viewport => {
    const { rows, initialRow } = wrapped(text, width);
    const starts = [initialRow, beside && wrapped(beside, width).initialRow].filter((row) => row !== undefined);
    return scroller.viewOf(rows, height, starts.length > 0 ? Math.min(...starts) : 0);
  };
  return { title, body };
}
