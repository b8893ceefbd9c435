import { join } from 'node:path';
import { withCache } from '../base/cache.ts';
import { stampOfTrees } from '../base/file-trees.ts';
import type { System, Watch } from '../base/system.ts';
import { CONFIG, DRAFTS, PUBLISHED } from './files/places.ts';
import type { ArtifactsSnapshot } from './inbox.ts';

export const artifactsWatch: Watch<ArtifactsSnapshot> = {
  paths: ({ root }) => [PUBLISHED, DRAFTS, CONFIG].map((path) => join(root, path)),
  stamp: (paths) => stampOfTrees(paths),
  read: async ({ root }, previous) => (await import('./inbox.ts')).readArtifacts(root, previous),
  readSummary: (access) =>
    withCache(access, 'artifacts', async (cache) =>
      (await import('./inbox.ts')).readArtifactsSummary(access.repo.root, cache),
    ),
};

export const artifactsSystem: System = {
  name: 'artifacts',
  group: {
    name: 'ia',
    alias: 'artifacts',
    summary: 'Check, test, match, draft and publish fault signatures, repair workflows and guides',
    example: 'tend ia list',
    screen: 'artifacts',
  },
  operations: async (wanted) =>
    Object.values(await (wanted === 'ia scan' ? import('./operations/scanning.ts') : import('./operations/index.ts'))),
  watch: artifactsWatch,
  check: async (context) => (await import('./inbox.ts')).checkPublished((await context.repo()).root),
};
