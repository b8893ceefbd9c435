import type { DOMElement } from 'ink';
import { createContext, type RefObject, useContext, useLayoutEffect, useRef } from 'react';
import { LayerContext } from '../components/contexts.ts';
import { rectOf } from '../terminal/rect.ts';
import type { Key } from './keys.ts';

const WHEEL_ROWS = 3;

export interface MouseHandlers {
  /** The row is counted from the top of the box. */
  onClick?(row: number): unknown;
  onScroll?(rows: number): void;
}

interface Target extends MouseHandlers {
  box: RefObject<DOMElement | null>;
}

/** Knows which boxes take the mouse, and gives each event to the innermost one beneath the pointer. */
export class MouseTargets {
  private readonly targets = new Set<Target>();

  add(target: Target): () => void {
    this.targets.add(target);
    return () => void this.targets.delete(target);
  }

  dispatch({ name, at }: Key): unknown {
    if (!at) return undefined;
    const hits = [...this.targets].flatMap((target) => {
      const rect = target.box.current && rectOf(target.box.current);
      const isInside =
        rect && at.x >= rect.x && at.x < rect.x + rect.width && at.y >= rect.y && at.y < rect.y + rect.height;
      const takesEvent = name === 'click' ? target.onClick : target.onScroll;
      return isInside && takesEvent ? { target, area: rect.width * rect.height, row: at.y - rect.y } : [];
    });
    const [hit] = hits.sort((a, b) => a.area - b.area);
    if (name === 'click') return hit?.target.onClick?.(hit.row);
    return hit?.target.onScroll?.(name === 'wheelup' ? -WHEEL_ROWS : WHEEL_ROWS);
  }
}

export const MouseContext = createContext<MouseTargets | undefined>(undefined);

/** Returns a ref for a `Box` that takes the mouse. It takes nothing while a dialog covers it. */
export function useMouse({ onClick, onScroll }: MouseHandlers): RefObject<DOMElement | null> {
  const box = useRef<DOMElement>(null);
  const targets = useContext(MouseContext);
  const isCovered = useContext(LayerContext) === 'covered';
  useLayoutEffect(() => (isCovered ? undefined : targets?.add({ box, onClick, onScroll })));
  return box;
}
