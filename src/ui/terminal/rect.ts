import type { DOMElement } from 'ink';
import type { Rect } from './painter.ts';

/** Returns where Ink has laid a box out on the screen. Ink's `measureElement` gives only the size. */
export function rectOf(node: DOMElement): Rect {
  const width = node.yogaNode?.getComputedWidth() ?? 0;
  const height = node.yogaNode?.getComputedHeight() ?? 0;
  const rect = { x: 0, y: 0, width, height };
  for (let part: DOMElement | undefined = node; part; part = part.parentNode) {
    rect.x += part.yogaNode?.getComputedLeft() ?? 0;
    rect.y += part.yogaNode?.getComputedTop() ?? 0;
  }
  return rect;
}
