import type { ReactElement } from 'react';
import type { Binding } from '../ui/input/bindings.ts';
import type { ScreenStore } from './screen-store.ts';
import type { Workbench } from './workbench.ts';

/** A screen is a store, a key table that acts on the store, and a component that shows it. */
export interface Screen<Of extends ScreenStore = ScreenStore> {
  createStore(workbench: Workbench): Of | Promise<Of>;
  keys: Binding<Of>[];
  View(props: { store: Of }): ReactElement;
}

/** Checks that the three parts fit each other. The shell only ever gives the keys and the component their own store. */
export const defineScreen = <Of extends ScreenStore>(screen: Screen<Of>): Screen => screen as unknown as Screen;
