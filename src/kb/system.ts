import { join } from 'node:path';
import { stampOfTrees } from '../base/files.ts';
import type { System, Watch } from '../base/system.ts';
import type { KbSnapshot } from './inbox.ts';
import { DEFAULT_VAULT, RAW } from './places.ts';

export const kbWatch = (folder = DEFAULT_VAULT): Watch<KbSnapshot> => ({
  paths: ({ root }) => ['.', RAW].map((path) => join(root, folder, path)),
  stamp: (paths) => stampOfTrees(paths),
  read: async ({ root }, previous) => (await import('./inbox.ts')).readKb({ root, folder }, previous),
  async readItems({ root }, cache) {
    const { SETTINGS_FILE } = await import('../base/settings.ts');
    const paths = [folder, SETTINGS_FILE].map((path) => join(root, path));
    return cache.get('kb', { paths }, async () => (await (await import('./inbox.ts')).readKb({ root, folder })).items);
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
