import type { System } from '../../base/system.ts';

export const annotationsSystem: System = {
  name: 'annotations',
  group: {
    name: 'annotations',
    alias: 'notes',
    summary: 'Read, write, merge and validate the annotations on modules',
    example: 'tend annotations queue --limit 10',
    screen: 'annotations',
  },
  operations: async () => Object.values(await import('./operations/index.ts')),
  settings: async () => (await import('./settings.ts')).ANNOTATION_SETTINGS,
  check: async (context) => (await import('./check-all.ts')).checkAnnotations(context),
  diagnose: async (repo) => (await import('./check-all.ts')).diagnoseAnnotations(repo),
};
