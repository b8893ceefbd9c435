import type { Workbench } from '../screen.ts';
import { LazyScreen } from './lazy-screen.ts';

/** The screens after the first three, in the order of their tabs. */
export function lazyScreens(workbench: Workbench): LazyScreen[] {
  const { context, artifacts, kb, faults, plan, factory } = workbench.disk;
  return [
    new LazyScreen(
      'Context',
      () => context.reading?.items.length ?? 0,
      async () => (await import('../context/screen.ts')).openContext(workbench),
    ),
    new LazyScreen(
      'Artifacts',
      () => artifacts.reading?.needingWork ?? 0,
      async () => (await import('../artifacts/screen.ts')).openArtifacts(workbench),
    ),
    new LazyScreen(
      'KB',
      () => kb.reading?.needingWork ?? 0,
      async () => (await import('../kb/screen.ts')).openKb(workbench),
    ),
    new LazyScreen(
      'Faults',
      () => faults.reading?.needingPerson ?? 0,
      async () => (await import('../faults/screen.ts')).openFaults(workbench),
      () => Boolean(faults.reading?.requests.size),
    ),
    new LazyScreen(
      'Plan',
      () => plan.reading?.pending ?? 0,
      async () => (await import('../plan/screen.ts')).openPlan(workbench),
    ),
    new LazyScreen(
      'Factory',
      () => factory.reading?.waiting ?? 0,
      async () => (await import('../factory/screen.ts')).openFactory(workbench),
    ),
  ];
}
