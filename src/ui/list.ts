import { fit, type Line, span } from './line.ts';

/** A row of a list. The cursor is an arrow as well as a highlight, and stays visible without the focus. */
export function listRow(content: Line, width: number, isSelected: boolean, hasFocus = true): Line {
  if (!isSelected) return [span('  '), ...content];
  const tone = hasFocus ? 'selected' : 'strong';
  return fit(
    [span('› '), ...content].map(({ text }) => span(text, tone)),
    width,
    span(' ', tone),
  );
}
