import { type Binding, unless } from '../../ui/input/bindings.ts';
import { editFile } from '../../ui/terminal/editor.ts';
import { setUp } from '../shared/changes.ts';
import { openInEditor } from '../shared/editing.ts';
import { offerRecovery } from '../shared/recovery.ts';
import { type InboxStore, SETTINGS_ITEM } from './store.ts';

const needsItem = ({ list, focus }: InboxStore): string | undefined =>
  unless(list.selected && focus !== 'commits', 'No item is selected');
const isInterruption = ({ list }: InboxStore): boolean => list.selected?.destination.to === 'recovery';
const screenOf = ({ list, workbench }: InboxStore): string | undefined =>
  list.selected && workbench.screenFor(list.selected.destination);
const canOpen = (store: InboxStore): boolean => screenOf(store) !== undefined || isInterruption(store);

function open(store: InboxStore): unknown {
  if (isInterruption(store)) return offerRecovery(store.workbench);
  return store.workbench.goTo(screenOf(store) ?? 'inbox', store.list.selected?.destination);
}

function fix({ workbench, list }: InboxStore): Promise<void> {
  const { system, destination } = list.selected ?? {};
  if (destination?.to !== 'file') return setUp(workbench, 'driver');
  // The personal settings are the one file outside the repository that an item may name.
  if (system === SETTINGS_ITEM) return workbench.handOff(() => editFile(destination.file, destination.line));
  return openInEditor(workbench, destination.file, destination.line);
}

export const inboxKeys: Binding<InboxStore>[] = [
  {
    name: 'open',
    keys: ['enter'],
    label: 'open the item on its screen',
    hint: 'open',
    whyNot: (store) => needsItem(store) ?? unless(canOpen(store), 'This item has no screen'),
    run: open,
  },
  {
    name: 'fix',
    keys: ['enter', 'e'],
    label: 'fix the item: edit its file, or see its diff',
    hint: 'fix',
    writes: true,
    whyNot: (store) => needsItem(store) ?? unless(!canOpen(store), 'Press `Enter` to open this item.'),
    run: fix,
  },
  {
    name: 'recover',
    keys: ['r'],
    label: 'recover from an interrupted change: finish it, roll it back or keep it',
    hint: 'recover',
    writes: true,
    recovers: true,
    whyNot: ({ workbench }) =>
      unless(
        workbench.disk.inbox?.some(({ destination }) => destination.to === 'recovery'),
        'No change was interrupted',
      ),
    run: ({ workbench }) => offerRecovery(workbench),
  },
  {
    name: 'set-up',
    keys: ['S'],
    label: 'set up the merge driver and the MCP server',
    hint: 'set up',
    writes: true,
    run: ({ workbench }) => setUp(workbench),
  },
  {
    name: 'back',
    keys: ['escape'],
    label: 'go back to the items, or clear the filter',
    moves: true,
    run: (store) => (store.focus === 'items' ? store.list.setQuery('') : store.setFocus('items')),
  },
];
