import { join } from 'node:path';
import { namesIn, stampOf, stampOfTrees, statOf } from '../base/files.ts';
import type { Repo } from '../base/git/repo.ts';
import { AGENT_FOLDERS, CONFIG_FILES, SKILL_FOLDERS } from '../engine/agents/places.ts';
import { ENTRY, LAYER_FILES, META, RECORD } from '../engine/bootstrap/layer.ts';
import { SAMPLE, URL_VARIABLE } from '../engine/factory/places.ts';
import { HOME } from '../engine/planning/places.ts';
import { LOGS, STATE } from '../fault/places.ts';
import { CONFIG, DRAFTS, PUBLISHED } from '../ia/files/places.ts';
import { DEFAULT_VAULT, RAW } from '../kb/places.ts';
import type { ArtifactsReading } from './artifacts.ts';
import type { ContextReading } from './context.ts';
import type { FactoryReading } from './factory.ts';
import type { FaultsReading } from './faults.ts';
import type { InboxItem } from './inbox.ts';
import type { KbReading } from './kb.ts';
import type { PlanReading } from './plan.ts';

const RELOOK_MS = 10_000;
const FORGE_MS = 15_000;

export interface SystemReading {
  items: InboxItem[];
}

/** A system that lives in a few files and folders. Its code is loaded only once it is read. */
export interface System<Reading extends SystemReading> {
  paths(repo: Repo): string[];
  /** Changes whenever a new reading may differ, and is empty while none of the paths exists. */
  stamp(paths: string[], repo: Repo): string;
  read(repo: Repo, previous?: Reading): Promise<Reading>;
}

export const ARTIFACTS: System<ArtifactsReading> = {
  paths: ({ root }) => [PUBLISHED, DRAFTS, CONFIG].map((path) => join(root, path)),
  stamp: (paths) => stampOfTrees(paths),
  read: async ({ root }, previous) => (await import('./artifacts.ts')).readArtifacts(root, previous),
};

export const kbIn = (folder = DEFAULT_VAULT): System<KbReading> => ({
  paths: ({ root }) => ['.', RAW].map((path) => join(root, folder, path)),
  stamp: (paths) => stampOfTrees(paths),
  read: async ({ root }, previous) => (await import('./kb.ts')).readKb({ root, folder }, previous),
});

export const FAULTS: System<FaultsReading> = {
  paths: ({ root, stateDir }) => [join(root, LOGS), join(stateDir, STATE)],
  // A request expires, and a runner dies, with no file changing.
  stamp: (paths) => (paths.some((path) => statOf(path)) ? String(performance.now()) : ''),
  read: async (repo, previous) => (await import('./faults.ts')).readFaults(repo, previous),
};

export const CONTEXT: System<ContextReading> = {
  paths: ({ root }) =>
    [META, ENTRY, ...AGENT_FOLDERS, ...SKILL_FOLDERS, ...CONFIG_FILES].map((path) => join(root, path)),
  stamp(paths, { root, gitDir }) {
    if (!paths.some((path) => statOf(path))) return '';
    const files = [
      ...LAYER_FILES.map(({ path }) => path),
      META,
      RECORD,
      ...namesIn(root).filter((name) => name !== '.git'),
    ];
    // A claim can be about any file, and looking at them all is too much for every poll.
    return (
      stampOfTrees(AGENT_FOLDERS.map((folder) => join(root, folder))) +
      stampOf([...files.map((file) => join(root, file)), join(gitDir, 'index')]) +
      Math.floor(Date.now() / RELOOK_MS)
    );
  },
  read: async ({ root }) => (await import('./context.ts')).readContext(root),
};

export const PLAN: System<PlanReading> = {
  paths: ({ root }) => [HOME, '.planning', '.ci/config.json'].map((path) => join(root, path)),
  stamp(paths, { gitDir }) {
    const files = stampOfTrees(paths);
    return files && files + stampOf(['HEAD', 'logs/HEAD', 'COMMIT_EDITMSG'].map((name) => join(gitDir, name)));
  },
  read: async ({ root }) => (await import('./plan.ts')).readPlan(root),
};

/** It lives on the forge. `named` is the repository there, if the origin does not tell. */
export const factoryOf = (named?: string, covers?: 'open'): System<FactoryReading> => ({
  paths: ({ stateDir }) => [join(stateDir, SAMPLE)],
  stamp: (paths) => (process.env[URL_VARIABLE] ? String(Math.floor(Date.now() / FORGE_MS)) : stampOfTrees(paths)),
  read: async (repo, previous) => (await import('./factory.ts')).readFactory({ repo, named }, previous, covers),
});

/** Of the systems that this repository has. */
export async function readSystemItems(repo: Repo): Promise<InboxItem[]> {
  const present = [FAULTS, CONTEXT, ARTIFACTS, kbIn(), PLAN].filter(({ paths }) =>
    paths(repo).some((path) => statOf(path)),
  );
  const factory = factoryOf(undefined, 'open');
  const systems = factory.stamp(factory.paths(repo), repo) ? [...present, factory] : present;
  return (await Promise.all(systems.map(({ read }) => read(repo)))).flatMap(({ items }) => items);
}
