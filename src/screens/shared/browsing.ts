import type { Tab } from '../../ui/components/tabs.tsx';
import type { Binding } from '../../ui/input/bindings.ts';
import type { PaneStore } from '../../ui/stores/pane-store.ts';
import { type Line, span } from '../../ui/text/line.ts';
import type { ScreenStore } from '../screen-store.ts';

// These belong to a screen that has a list beside a pane about its selection, and perhaps several views of either.

type Browsing = ScreenStore<'list' | 'detail'> & { readonly list: PaneStore };

export function viewTab(name: string, isCurrent: boolean, badge: Line = []): Tab {
  const label = isCurrent ? span(` [${name}]${badge.length > 0 ? ' ' : ''}`, 'title') : span(`  ${name} `, 'dim');
  return { id: name, isCurrent, label: [label, ...badge] };
}

export function viewKeys<Of>(whyNot: Binding<Of>['whyNot'], turn: (store: Of, step: 1 | -1) => void): Binding<Of>[] {
  return [
    {
      name: 'next-view',
      keys: ['l', 'right'],
      label: 'go to the next view',
      hint: 'next view',
      moves: true,
      whyNot,
      run: (store) => turn(store, 1),
    },
    {
      name: 'previous-view',
      keys: ['h', 'left'],
      label: 'go to the view before',
      moves: true,
      whyNot,
      run: (store) => turn(store, -1),
    },
  ];
}

export const browsingKeys: Binding<Browsing>[] = [
  { name: 'open', keys: ['enter'], label: 'go to the other pane', moves: true, run: (store) => store.focusNext(1) },
  {
    name: 'back',
    keys: ['escape'],
    label: 'go back to the list, or clear the filter',
    moves: true,
    run: (store) => (store.focus === 'list' ? store.list.setQuery('') : store.setFocus('list')),
  },
];
