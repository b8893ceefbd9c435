import type { Operation } from '../../base/operations/operation.ts';
import { systemsFor } from '../../workspace/catalog.ts';
import type { TextEntry, TextOutput } from './shared.ts';

/** Maps each system's name to the module that prints its text output. */
const MODULES: Record<string, () => Promise<{ TEXT: TextEntry[] }>> = {
  annotations: () => import('./annotations.ts'),
  context: () => import('./context.ts'),
  agents: () => import('./agents.ts'),
  artifacts: () => import('./artifacts.ts'),
  kb: () => import('./kb.ts'),
  faults: () => import('./faults.ts'),
  plan: () => import('./plan.ts'),
  factory: () => import('./factory.ts'),
  workspace: () => import('./workspace.ts'),
};

export async function textOutputOf(operation: Operation): Promise<TextOutput | undefined> {
  for (const system of systemsFor(operation.command?.split(' ')[0] ?? '')) {
    if ((await system.operations()).includes(operation))
      return new Map((await MODULES[system.name]?.())?.TEXT).get(operation);
  }
  return undefined;
}
