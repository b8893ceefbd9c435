import { join } from 'node:path';
import { statOf } from '../base/files.ts';
import type { System, Watch } from '../base/system.ts';
import type { FaultsSnapshot } from './inbox.ts';
import { LOGS, STATE } from './places.ts';

export const faultsWatch: Watch<FaultsSnapshot> = {
  paths: ({ root, stateDir }) => [join(root, LOGS), join(stateDir, STATE)],
  // The stamp always differs, because a request can expire and a runner can die without any file changing.
  stamp: (paths) => (paths.some((path) => statOf(path)) ? String(performance.now()) : ''),
  read: async (repo, previous) => (await import('./inbox.ts')).readFaults(repo, previous),
  alsoDependsOn: 'time',
};

export const faultSystem: System = {
  name: 'faults',
  group: {
    name: 'fault',
    summary: 'Run live repairs, follow them, and approve their commands',
    example: 'tend fault list',
    screen: 'faults',
    subgroups: [
      {
        name: 'device',
        summary: 'Manage the device inventory in tend.config.yml',
        example: 'tend fault device add edge-1 --host 192.0.2.1 --user netops --platform frr',
      },
    ],
  },
  operations: async () => Object.values(await import('./operations/index.ts')),
  settings: async () => (await import('./settings.ts')).FAULT_SETTINGS,
  watch: faultsWatch,
  diagnose: async (repo) => [
    ...(await import('./relay/diagnose.ts')).diagnoseRelays(repo),
    ...(await (await import('./devices/inventory.ts')).checkLogins(repo.root)),
  ],
};
