import type { Operation } from '../base/operations/operation.ts';
import type { System } from '../base/system.ts';
import { SYSTEMS } from './systems.ts';

// Finds operations while loading as few systems as it can.

/** This system holds the commands that belong to no group, and those that join two systems. */
const WORKSPACE: System = {
  name: 'workspace',
  addsTo: ['ia', 'kb', 'fault'],
  operations: async () => Object.values(await import('./operations/index.ts')),
};

/** Returns the systems that have commands which start with this word, with the group's own system first. */
export function systemsFor(word: string): System[] {
  const owner = SYSTEMS.find(({ group }) => word === group?.name || word === group?.alias);
  if (!owner?.group) return [WORKSPACE];
  const { name } = owner.group;
  return [owner, ...[...SYSTEMS, WORKSPACE].filter(({ addsTo }) => addsTo?.includes(name))];
}

export const ALL_SYSTEMS: System[] = [...SYSTEMS, WORKSPACE];

export async function allOperations(): Promise<Operation[]> {
  return (await Promise.all(ALL_SYSTEMS.map((system) => system.operations()))).flat();
}
