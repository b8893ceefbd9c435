import type { System } from '../../base/system.ts';

/** The agents system supplies this system's inbox items and checks, because their audit shares its screen. */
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
