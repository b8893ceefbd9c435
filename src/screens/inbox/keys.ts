import { type Binding, motionKeys } from '../../ui/bindings.ts';
import { openInEditor } from '../files.ts';
import { setUpDriver } from '../shell/actions.ts';
import type { InboxContext } from './state.ts';

const needsItem = ({ selected }: InboxContext): string | undefined => (selected ? undefined : 'Nothing needs you');
const isElsewhere = ({ selected }: InboxContext): boolean =>
  selected?.destination.to === 'review' || selected?.destination.to === 'conflicts';

function mend({ workbench, selected }: InboxContext): Promise<void> {
  const destination = selected?.destination;
  return destination?.to === 'file'
    ? openInEditor(workbench, destination.file, destination.line)
    : setUpDriver(workbench);
}

export const inboxKeys: Binding<InboxContext>[] = [
  {
    keys: ['enter'],
    label: 'open the item on its screen',
    hint: 'open',
    whyNot: (inbox) => needsItem(inbox) ?? (isElsewhere(inbox) ? undefined : 'This item has no screen'),
    run: ({ workbench, selected }) => workbench.goTo('review', selected?.destination),
  },
  {
    keys: ['enter', 'e'],
    label: 'mend the item: edit its file, or see its fix',
    hint: 'mend',
    writes: true,
    whyNot: (inbox) => needsItem(inbox) ?? (isElsewhere(inbox) ? 'Enter opens this item' : undefined),
    run: mend,
  },
  {
    keys: ['S'],
    label: "set up the store's merge driver",
    hint: 'set up the merge driver',
    writes: true,
    run: ({ workbench }) => setUpDriver(workbench),
  },
  { keys: ['tab', 'shift+tab'], label: 'go to the other pane', moves: true, run: (inbox) => inbox.switchPane() },
  ...motionKeys<InboxContext>((inbox, motion) => inbox.move(motion)),
];
