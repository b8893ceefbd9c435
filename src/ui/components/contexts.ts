import { createContext, useContext } from 'react';
import type { Size, Tone } from '../text/line.ts';

/** This is the room that a screen has between the tabs and the status row. */
export const AreaContext = createContext<Size>({ width: 80, height: 21 });
export const useArea = (): Size => useContext(AreaContext);

/** What lies beneath a dialog is `covered`: it is dimmed, and takes no clicks. */
export const LayerContext = createContext<'top' | 'covered'>('top');

/** A pane tells its content whether it has the focus, and how to take it. */
export const PaneContext = createContext<{ hasFocus: boolean; borderTone: Tone; focus?(): unknown }>({
  hasFocus: false,
  borderTone: 'dim',
});

/** Maps the default name of each key that the person has rebound to its new name. */
export const KeyNamesContext = createContext<ReadonlyMap<string, string>>(new Map());
