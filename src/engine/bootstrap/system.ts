import type { System } from '../../base/system.ts';

/** Its inbox items and its checks come with those of the agents, whose audit shares its screen. */
export const contextSystem: System = {
  name: 'context',
  group: {
    name: 'context',
    summary: 'Keep the files in .opencode/ that tell agents what this repository is',
    example: 'tend context bootstrap',
    screen: 'context',
  },
  operations: async () => Object.values(await import('./operations.ts')),
};
