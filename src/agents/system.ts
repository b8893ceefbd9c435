import { join } from 'node:path';
import { stampOfTrees } from '../base/file-trees.ts';
import { namesIn, stampOf, statOf } from '../base/files.ts';
import type { System, Watch } from '../base/system.ts';
import { CONTEXT_FILES, META, RECORD } from '../engine/bootstrap/context-files.ts';
import { INSTRUCTION_PLACES } from '../engine/bootstrap/instructions/places.ts';
import { AGENT_FOLDERS, CONFIG_FILES, SKILL_FOLDERS } from '../engine/clients/paths.ts';
import type { ContextSnapshot } from './inbox.ts';

export const contextWatch: Watch<ContextSnapshot> = {
  paths: ({ root }) =>
    [META, ...INSTRUCTION_PLACES, ...AGENT_FOLDERS, ...SKILL_FOLDERS, ...CONFIG_FILES].map((path) => join(root, path)),
  stamp(paths, { root, gitDir }) {
    if (!paths.some((path) => statOf(path, false))) return '';
    const files = [
      ...CONTEXT_FILES.map(({ path }) => path),
      META,
      RECORD,
      ...namesIn(root).filter((name) => name !== '.git'),
    ];
    return (
      stampOfTrees(AGENT_FOLDERS.map((folder) => join(root, folder))) +
      stampOf([...files.map((file) => join(root, file)), join(gitDir, 'index')])
    );
  },
  read: async ({ root }) => (await import('./inbox.ts')).readContext(root),
  // A claim can be about any file.
  alsoDependsOn: 'work-tree',
};

export const agentsSystem: System = {
  name: 'agents',
  group: {
    name: 'agents',
    summary: "Install opencode agents with enforced limits, and audit any repository's",
    example: 'tend agents audit',
  },
  addsTo: ['context', 'ia'],
  operations: async () => Object.values(await import('./operations.ts')),
  settings: async () => (await import('./settings.ts')).AGENT_SETTINGS,
  watch: contextWatch,
  async check(context) {
    const { findings, audit } = await contextWatch.read(await context.repo());
    return [...findings, ...audit.findings];
  },
};
