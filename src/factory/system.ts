import { join } from 'node:path';
import { stampOfTrees } from '../base/file-trees.ts';
import { host } from '../base/host.ts';
import type { System, Watch } from '../base/system.ts';
import type { FactorySnapshot } from './inbox.ts';
import { REPO_FLAG, SAMPLE, URL_VARIABLE } from './places.ts';

const FORGE_MS = 15_000;

/** Watches the factory on the forge. `named` is the repository there, if the origin does not show it. */
export const factoryWatch = (named?: string, covers?: 'open'): Watch<FactorySnapshot> => ({
  paths: ({ stateDir }) => [join(stateDir, SAMPLE)],
  stamp: (paths) => (host().env[URL_VARIABLE] ? String(Math.floor(Date.now() / FORGE_MS)) : stampOfTrees(paths)),
  read: async (repo, previous) => (await import('./inbox.ts')).readFactory({ repo, named }, previous, covers),
  alsoDependsOn: 'time',
});

export const factorySystem: System = {
  name: 'factory',
  group: {
    name: 'factory',
    summary: 'Agree on a spec in a forge issue, and get a pull request',
    example: 'tend factory watch --allow-host',
    screen: 'factory',
    flag: REPO_FLAG,
  },
  operations: async () => Object.values(await import('./operations/index.ts')),
  settings: async () => (await import('./settings-schema.ts')).FACTORY_SETTINGS,
  watch: factoryWatch(undefined, 'open'),
  diagnose: async (repo, named) => (await import('./setup/doctor.ts')).diagnoseFactory({ repo, named }),
};
