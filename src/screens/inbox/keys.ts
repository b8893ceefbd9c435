import { type Binding, motionKeys, unless } from '../../ui/bindings.ts';
import { openInEditor } from '../files.ts';
import { setUp } from '../shell/actions.ts';
import { offerRecovery } from '../shell/recovery.ts';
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

function open(inbox: InboxContext): unknown {
  if (isInterruption(inbox)) return offerRecovery(inbox.workbench);
  return inbox.workbench.goTo(screenOf(inbox) ?? 'inbox', inbox.selected?.destination);
}

function mend({ workbench, selected }: InboxContext): Promise<void> {
  const destination = selected?.destination;
  return destination?.to === 'file'
    ? openInEditor(workbench, destination.file, destination.line)
    : setUp(workbench, 'driver');
}

const isInterruption = ({ selected }: InboxContext): boolean => selected?.destination.to === 'recovery';

export const inboxKeys: Binding<InboxContext>[] = [
  {
    keys: ['enter'],
    label: 'open the item on its screen',
    hint: 'open',
    whyNot: (inbox) => needsItem(inbox) ?? unless(screenOf(inbox) || isInterruption(inbox), 'This item has no screen'),
    run: open,
  },
  {
    keys: ['enter', 'e'],
    label: 'mend the item: edit its file, or see its fix',
    hint: 'mend',
    writes: true,
    whyNot: (inbox) =>
      needsItem(inbox) ?? (screenOf(inbox) || isInterruption(inbox) ? 'Enter opens this item' : undefined),
    run: mend,
  },
  {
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
    keys: ['S'],
    label: 'set up the merge driver and the MCP server',
    hint: 'set up',
    writes: true,
    run: ({ workbench }) => setUp(workbench),
  },
  { keys: ['tab', 'shift+tab'], label: 'go to the other pane', moves: true, run: (inbox) => inbox.switchPane() },
  ...motionKeys<InboxContext>((inbox, motion) => inbox.move(motion)),
];
