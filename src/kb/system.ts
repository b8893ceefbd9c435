import { join } from 'node:path';
import { withCache } from '../base/cache.ts';
import { stampOfTrees } from '../base/file-trees.ts';
import { stampOf } from '../base/files.ts';
import { SETTINGS_FILE } from '../base/places.ts';
import type { System, Watch } from '../base/system.ts';
import type { KbSnapshot } from './inbox.ts';
import { DEFAULT_VAULT } from './places.ts';

export const kbWatch = (folder = DEFAULT_VAULT): Watch<KbSnapshot> => ({
  paths: ({ root }) => [join(root, folder)],
  stamp(paths, { root }) {
    const files = stampOfTrees(paths);
    return files && files + stampOf([join(root, SETTINGS_FILE)]);
  },
  read: async ({ root }, previous) => (await import('./inbox.ts')).readKb({ root, folder }, previous),
  readSummary(access) {
    const { root } = access.repo;
    const read = async () => {
      const { items, needingWork, vault } = await (await import('./inbox.ts')).readKb({ root, folder });
      return { items, needingWork, isRepeatable: !vault.hasLinkToSettings };
    };
    const paths = [folder, SETTINGS_FILE].map((path) => join(root, path));
    return withCache(access, 'kb', (cache) => cache.get(folder, { paths }, read, ({ isRepeatable }) => isRepeatable));
  },
});

export const kbSystem: System = {
  name: 'kb',
  group: {
    name: 'kb',
    summary: 'Search, lint and curate an Obsidian vault',
    example: 'tend kb lint --vault ~/notes',
    screen: 'kb',
    flag: { usage: '--vault <dir>', description: "any Obsidian vault; by default, the repository's kb/" },
  },
  operations: async () => Object.values(await import('./operations/index.ts')),
  settings: async () => (await import('./settings.ts')).KB_SETTINGS,
  watch: kbWatch(),
  check: async (context) => (await import('./inbox.ts')).checkKb((await context.repo()).root),
};
