import { type Binding, motionKeys } from '../../ui/bindings.ts';
import { openInEditor } from '../files.ts';
import { setUp } from '../shell/actions.ts';
import type { InboxContext } from './state.ts';

const needsItem = ({ selected }: InboxContext): string | undefined => (selected ? undefined : 'Nothing needs you');
const SCREENS: Record<string, string> = {
  review: 'review',
  conflicts: 'review',
  queue: 'annotations',
  orphans: 'annotations',
  artifacts: 'artifacts',
  kb: 'kb',
  faults: 'faults',
  context: 'context',
  plan: 'plan',
  factory: 'factory',
};
const screenOf = ({ selected }: InboxContext): string | undefined => SCREENS[selected?.destination.to ?? ''];

function mend({ workbench, selected }: InboxContext): Promise<void> {
  const destination = selected?.destination;
  return destination?.to === 'file'
    ? openInEditor(workbench, destination.file, destination.line)
    : setUp(workbench, 'driver');
}

export const inboxKeys: Binding<InboxContext>[] = [
  {
    keys: ['enter'],
    label: 'open the item on its screen',
    hint: 'open',
    whyNot: (inbox) => needsItem(inbox) ?? (screenOf(inbox) ? undefined : 'This item has no screen'),
    run: (inbox) => inbox.workbench.goTo(screenOf(inbox) ?? 'inbox', inbox.selected?.destination),
  },
  {
    keys: ['enter', 'e'],
    label: 'mend the item: edit its file, or see its fix',
    hint: 'mend',
    writes: true,
    whyNot: (inbox) => needsItem(inbox) ?? (screenOf(inbox) ? 'Enter opens this item' : undefined),
    run: mend,
  },
  {
    keys: ['S'],
    label: 'set up the merge driver and the MCP server',
    hint: 'set up',
    writes: true,
    run: ({ workbench }) => setUp(workbench),
  },
  { keys: ['tab', 'shift+tab'], label: 'go to the other pane', moves: true, run: (inbox) => inbox.switchPane() },
  ...motionKeys<InboxContext>((inbox, motion) => inbox.move(motion)),
];
