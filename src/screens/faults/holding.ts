import { localUser } from '../../fault/state/answers.ts';
import { describeHold, newHold, placeHold, releaseHolds } from '../../fault/state/holds.ts';
import { span } from '../../ui/text/line.ts';
import type { FaultsStore } from './store.ts';

export async function holdDevice({ workbench, snapshot, session }: FaultsStore): Promise<void> {
  const { store } = snapshot.sessionIndex;
  const hold = await workbench.fill({
    title: 'Put a device on hold',
    text: 'It takes no approval and gets no change until the hold ends. Reads go on.',
    fields: [
      { label: 'Reason' },
      { label: 'For', value: '2h', isSuggestion: true },
      { label: 'Device', value: session?.device, isSuggestion: true },
    ],
    read: ([reason = '', duration = '', device = '']) =>
      newHold(store, { device, duration, reason }, localUser(), Date.now()),
  });
  if (!hold) return;
  placeHold(store, hold);
  await workbench.disk.faults.refresh();
  workbench.notify(describeHold(hold, Date.now()), 'good');
}

export async function releaseDevice({ workbench, snapshot }: FaultsStore): Promise<void> {
  const { holds, sessionIndex } = snapshot;
  const devices = [...new Set(holds.map(({ device }) => device))];
  const choice = await workbench.choose({
    title: 'End a hold?',
    text: [span(holds.map((hold) => describeHold(hold, Date.now())).join('\n'))],
    choices: ['Keep it', ...devices.map((device) => `Release ${device}`)],
  });
  const device = devices[choice - 1];
  if (device === undefined) return;
  releaseHolds(sessionIndex.store, device, Date.now());
  await workbench.disk.faults.refresh();
  workbench.notify(`Released ${device}`, 'good');
}
